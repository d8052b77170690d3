//! How an unfinished proof stands.

use std::fmt;

use super::{Cost, Proofs, Solvable};

/// The result that looks cheapest to prove for the side to move, and its cost in whole doublings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook {
    wins: bool,
    doublings: i32,
}

impl Outlook {
    /// There is none until a pass has been through some claim.
    pub fn of<G: Solvable>(position: &G, proofs: &Proofs) -> Option<Self> {
        let wins = position.legal_moves().into_iter().map(|mv| (position.play(mv), true));
        let priced = |(claim, wins): (G, bool)| Some((proofs.probe(claim.key())?.cost, wins));
        let (cost, wins) = wins.chain([(*position, false)]).filter_map(priced).min()?;
        (cost < Cost::REFUTED).then_some(Self { wins, doublings: cost.steps() / Cost::STEPS_PER_DOUBLING })
    }
}

impl fmt::Display for Outlook {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let result = if self.wins { "win" } else { "loss" };
        write!(out, "it looks like a {result}, with a proof of about 2^{} positions", self.doublings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::konane::CostNet;
    use crate::game::konane::{Konane, Small};
    use crate::game::{Game, Notation};
    use crate::search::solver::Estimate;

    #[test]
    fn it_follows_the_cheapest_claim_that_stands() {
        let start = Konane::<Small>::start("konane-6x6").unwrap();
        let opened = start.play(start.legal_moves()[0]);
        let proofs = Proofs::new(1 << 16, CostNet::built_in().unwrap()).unwrap();
        let after = |claim: Konane<Small>, estimate| {
            proofs.store(claim.key(), estimate, 1);
            Outlook::of(&start, &proofs).map(|it| (it.wins, it.doublings))
        };
        assert_eq!(Outlook::of(&start, &proofs), None);
        assert_eq!(after(start, Estimate::guess(Cost::doublings(20))), Some((false, 20)));
        assert_eq!(after(opened, Estimate::guess(Cost::doublings(18))), Some((true, 18)));
        assert_eq!(after(opened, Estimate::REFUTED), Some((false, 20)));
    }
}
