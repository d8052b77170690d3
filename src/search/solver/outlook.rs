//! How an unfinished proof stands.

use std::fmt;

use super::{Confidence, Proofs, Solvable, Verdict};

/// What the passes so far expect for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook(Verdict);

impl Outlook {
    /// That of the surest winning move, or else of the least surely lost, once every move has had a pass.
    pub fn of<G: Solvable>(position: &G, proofs: &Proofs) -> Option<Self> {
        let verdict = |mv| proofs.probe(position.play(mv).key()).map(|verdict| -verdict);
        let verdicts: Vec<_> = position.legal_moves().into_iter().map(verdict).collect();
        let wins = verdicts.iter().flatten().filter(|verdict| verdict.wins);
        let surest_win = wins.max_by_key(|verdict| verdict.confidence).copied();
        let loss = || verdicts.iter().min_by_key(|verdict| verdict.map(|verdict| verdict.confidence));
        surest_win.or_else(|| *loss()?).map(Self)
    }
}

impl fmt::Display for Outlook {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (pass, passes) = (self.0.confidence.number(), Confidence::PROVEN.number());
        write!(out, "pass {pass} of {passes} found a {}", if self.0.wins { "win" } else { "loss" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{AnyGame, Notation};
    use crate::search::solver::with_solvable;

    fn outlook_after(verdicts: &[(usize, bool, usize)]) -> Option<String> {
        fn judge<G: Solvable>(position: &G, verdicts: &[(usize, bool, usize)]) -> Option<Outlook> {
            let proofs = Proofs::new(1 << 16).unwrap();
            let mut keys = Vec::new();
            keys.extend(position.legal_moves().into_iter().map(|mv| position.play(mv).key()));
            keys.sort_unstable();
            keys.dedup();
            assert_eq!(keys.len(), 2);
            for &(opening, wins, pass) in verdicts {
                let confidence = Confidence::passes().nth(pass - 1).unwrap();
                proofs.store(keys[opening], -Verdict { wins, confidence }, 1);
            }
            Outlook::of(position, &proofs)
        }
        let start = AnyGame::start("konane-6x6").unwrap();
        with_solvable!(start, start => judge(&start, verdicts)).unwrap().map(|outlook| outlook.to_string())
    }

    #[test]
    fn a_win_needs_one_move_and_a_loss_needs_them_all() {
        assert_eq!(outlook_after(&[]), None);
        assert_eq!(outlook_after(&[(0, false, 4)]), None);
        assert_eq!(outlook_after(&[(0, false, 4), (1, false, 2)]).unwrap(), "pass 2 of 7 found a loss");
        assert_eq!(outlook_after(&[(0, false, 4), (1, true, 1)]).unwrap(), "pass 1 of 7 found a win");
        assert_eq!(outlook_after(&[(0, true, 3), (1, true, 1)]).unwrap(), "pass 3 of 7 found a win");
    }
}
