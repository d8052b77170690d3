//! How an unfinished proof stands.

use super::proofs::BEGUN;
use super::{Cost, Estimate, Proofs, Solvable};
use crate::eval::Evaluator;

/// Below this, a claim that is being worked on counts as not begun.
const LEAST_FOLLOWED: Cost = Cost::doublings(16);

/// The result that looks cheapest to prove for the side to move, and what is left of that proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outlook {
    pub wins: bool,
    pub left: Cost,
}

impl Outlook {
    /// There is none until a pass has been through some claim.
    pub fn of<G: Solvable>(position: &G, proofs: &Proofs) -> Option<Self> {
        let wins = position.legal_moves().into_iter().map(|mv| (position.play(mv), true));
        let priced = |(claim, wins): (G, bool)| Some((cost_left(&claim, proofs)?, wins));
        let (left, wins) = wins.chain([(*position, false)]).filter_map(priced).min()?;
        (left < Cost::REFUTED).then_some(Self { wins, left })
    }
}

/// The table has a claim's cost from before the work on it began, so that of a busy one is summed afresh.
fn cost_left<G: Solvable>(claim: &G, proofs: &Proofs) -> Option<Cost> {
    let known = proofs.probe(claim.key())?;
    if known.is_proved() {
        return Some(Cost::NOTHING);
    }
    match (known == BEGUN, proofs.is_busy(claim.key())) {
        (true, true) => Some(sum_of_answers(claim, proofs)),
        (true, false) => Some(guess(claim, proofs)),
        (false, true) if known.cost >= LEAST_FOLLOWED => Some(sum_of_answers(claim, proofs)),
        (false, _) => Some(known.cost),
    }
}

/// A resumed proof skips the rough passes, so the table may know no answer to a move.
fn sum_of_answers<G: Solvable>(claim: &G, proofs: &Proofs) -> Cost {
    let cheapest_answer = |reply: G| {
        let answers: Vec<G> = reply.legal_moves().into_iter().map(|mv| reply.play(mv)).collect();
        let known = answers.iter().filter_map(|answer| cost_left(answer, proofs)).min();
        let guessed = || answers.iter().map(|answer| guess(answer, proofs)).min();
        known.filter(|&cost| cost < Cost::REFUTED).or_else(guessed)
    };
    let replies = claim.legal_moves().into_iter().filter_map(|mv| cheapest_answer(claim.play(mv)));
    Cost::of_size(replies.map(Cost::size).sum())
}

fn guess<G: Solvable>(claim: &G, proofs: &Proofs) -> Cost {
    Estimate::of_net(claim.evaluator(proofs.cost_net().weights()).evaluate(claim)).cost
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::konane::CostNet;
    use crate::game::konane::{Konane, Small};
    use crate::game::{Game, Notation};
    use crate::search::solver::Verdict;

    #[test]
    fn it_follows_the_cheapest_claim_that_stands() {
        let start = Konane::<Small>::start("konane-6x6").unwrap();
        let opened = start.play(start.legal_moves()[0]);
        let proofs = Proofs::new(1 << 16, CostNet::built_in().unwrap()).unwrap();
        let after = |claim: Konane<Small>, estimate| {
            proofs.store(claim.key(), estimate, 1);
            Outlook::of(&start, &proofs).map(|it| (it.wins, it.left.steps() / Cost::STEPS_PER_DOUBLING))
        };
        assert_eq!(Outlook::of(&start, &proofs), None);
        assert_eq!(after(start, Estimate::guess(Cost::doublings(20))), Some((false, 20)));
        assert_eq!(after(opened, Estimate::guess(Cost::doublings(18))), Some((true, 18)));
        assert_eq!(after(opened, Estimate::REFUTED), Some((false, 20)));
    }

    #[test]
    fn a_resumed_proof_of_8x8_has_millions_of_positions_to_go() {
        let start = Konane::<Small>::start("konane-8x8").unwrap();
        let next = |position: Konane<Small>| position.play(position.legal_moves()[0]);
        let opened = next(next(start));
        let proofs = Proofs::new(1 << 16, CostNet::built_in().unwrap()).unwrap();
        let left = || Outlook::of(&opened, &proofs).unwrap().left;
        for claim in [opened, next(next(opened))] {
            proofs.restore(&claim, Verdict::LIKELY_LOSS);
            assert!(left() > Cost::doublings(24), "{:?}", left());
            proofs.set_busy(claim.key(), true);
            assert!(left() > Cost::doublings(24), "{:?}", left());
        }
    }
}
