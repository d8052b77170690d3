//! The winner's turn: several moves may win, and the proof needs only the cheapest.

use std::ops::Range;

use super::prover::{LEAST_SHARED, MOST_FOR_FINISHER, Prover, Task};
use super::{Cost, Estimate, Pass, Solvable};
use crate::eval::Evaluator;
use crate::game::{Move, MoveKey};
use crate::search::control::Stopped;

/// Below this cost, the net is asked only about the moves whose reach is within the margin of the least.
const LEAST_THOROUGH: Cost = Cost::doublings(14);
const REACH_MARGIN: u64 = 30;
/// The moves that were passed over get their turn when the best turns out this much dearer than it looked.
const DISAPPOINTMENT: Cost = Cost::doublings(1);
/// A claim that this pass has been through, or that a thread is busy with, is in the proof anyway.
const IN_PROOF_BONUS: Cost = Cost::doublings(3);
/// A claim keeps the work until it looks this much dearer than the next, so that they do not keep changing places.
const PATIENCE: Cost = Cost::of_steps(6);
const LEAST_PATIENCE: Cost = Cost::of_steps(10);
const LOYALTY: Cost = Cost::of_steps(16);
/// Claims within this of the best are kept a few passes behind it. One may be far cheaper than the net thinks.
const RIVAL_MARGIN: Cost = Cost::doublings(2);
const RIVAL_LAG: u8 = 2;
/// Above every cost, for a claim that the net has not been asked about.
const UNPRICED: Estimate = Estimate { cost: Cost::of_steps(1 << 16), pass: Pass::ROUGHEST };

/// That the side to move in a position loses.
#[derive(Clone, Copy)]
pub struct Claim<G> {
    pub position: G,
    pub key: u128,
    /// The move that led to it.
    pub mv: Move,
    mv_key: MoveKey,
    pub estimate: Estimate,
    /// Taken off the cost when claims are compared.
    bonus: Cost,
}

impl<G: Solvable> Claim<G> {
    #[inline(always)]
    fn new(position: G, mv: Move, mv_key: MoveKey) -> Self {
        Self { position, key: position.key(), mv, mv_key, estimate: UNPRICED, bonus: Cost::NOTHING }
    }
}

/// Some claims on the prover's list, of which one is to be proved.
#[derive(Clone, Copy)]
pub struct Choice {
    first: usize,
    pub end: usize,
    /// The move that they answer.
    pub mv: Move,
    last_move: MoveKey,
    /// That of the cheapest, when they were priced.
    pub cost: Cost,
}

impl Choice {
    #[inline(always)]
    pub fn claims(&self) -> Range<usize> {
        self.first..self.end
    }
}

impl<G: Solvable> Prover<'_, G> {
    /// Lists a claim for each move, unless one of them ends the game.
    #[inline(always)]
    pub(super) fn list_claims(&mut self, position: &G, mv: Move, last_move: MoveKey) -> Result<Choice, Move> {
        let first = self.claims.len();
        self.answers.clear();
        position.generate(&mut self.answers);
        for &mv in &self.answers {
            if !position.play(mv).has_moves() {
                return Err(mv);
            }
        }
        for &mv in &self.answers {
            let claim = Claim::new(position.play(mv), mv, position.move_key(mv));
            self.proofs.prefetch(claim.key);
            self.claims.push(claim);
        }
        Ok(Choice { first, end: self.claims.len(), mv, last_move, cost: Cost::NOTHING })
    }

    /// Brings the claims up to date from the table, and returns the cheapest that is proved.
    #[inline(always)]
    pub(super) fn look_up(&mut self, choice: &Choice) -> Option<(usize, Estimate)> {
        let mut proved: Option<(usize, Estimate)> = None;
        for index in choice.claims() {
            let claim = &mut self.claims[index];
            claim.estimate = self.proofs.probe(claim.key).unwrap_or(claim.estimate);
            if claim.estimate.is_proved() && proved.is_none_or(|(_, other)| claim.estimate.cost < other.cost)
            {
                proved = Some((index, claim.estimate));
            }
        }
        proved
    }

    /// The least cost, unless every claim is refuted. `whole` is that of the proof which the choice is part of.
    #[inline(always)]
    pub(super) fn price(&mut self, choice: &Choice, whole: Cost, pass: Pass) -> Option<Cost> {
        let is_thorough = whole >= LEAST_THOROUGH;
        // A claim that the table knows is likely to be the one that an earlier pass chose.
        if self.least_cost(choice) >= whole || is_thorough && pass != Pass::EXACT {
            self.ask_net(choice, is_thorough);
        }
        if self.least_cost(choice) >= Cost::REFUTED {
            self.ask_net(choice, true);
        }
        Some(self.least_cost(choice)).filter(|&cost| cost < Cost::REFUTED)
    }

    #[inline(always)]
    fn least_cost(&self, choice: &Choice) -> Cost {
        let mut least = Cost::REFUTED;
        for claim in &self.claims[choice.claims()] {
            least = least.min(claim.estimate.cost);
        }
        least
    }

    #[inline(always)]
    pub(super) fn ask_net(&mut self, choice: &Choice, is_thorough: bool) {
        let claims = &mut self.claims[choice.claims()];
        let mut least_reach = u64::MAX;
        self.reaches.clear();
        for claim in claims.iter() {
            let reach = if is_thorough { 0 } else { claim.position.reach() };
            least_reach = least_reach.min(reach);
            self.reaches.push(reach);
        }
        for (index, claim) in claims.iter_mut().enumerate() {
            if claim.estimate == UNPRICED && self.reaches[index] <= least_reach + REACH_MARGIN {
                claim.estimate = Estimate::of_net(self.net.evaluate(&claim.position));
            }
        }
    }

    /// Whether another thread is at work on it.
    #[inline(always)]
    pub(super) fn is_taken(&self, choice: &Choice) -> bool {
        let mut is_taken = false;
        if choice.cost >= LEAST_SHARED {
            for claim in &self.claims[choice.claims()] {
                is_taken |= self.proofs.is_busy(claim.key);
            }
        }
        is_taken
    }

    /// Works on the cheapest claim until one is through the pass, all are refuted, or all are over the limit.
    /// Returns the best and its estimate, which in the last case has an earlier pass.
    /// `before` is the position that the choice's move is made in. The root has none, and lists its own counterclaim.
    #[inline(always)]
    pub(super) fn choose(
        &mut self,
        choice: &Choice,
        before: Option<&G>,
        task: Task,
    ) -> Result<(usize, Estimate), Stopped> {
        if let Some(proved) = self.look_up(choice) {
            return Ok(proved);
        }
        self.give_bonuses(choice, task.pass);
        let mut is_thorough = false;
        let mut counter = None;
        loop {
            let (best, lead) = self.leader(choice);
            let known = self.claims[best].estimate;
            if !is_thorough && known.cost > choice.cost + DISAPPOINTMENT {
                self.ask_net(choice, true);
                is_thorough = true;
                continue;
            }
            if known.pass <= task.pass {
                self.reward(choice, best);
                return Ok((best, known));
            }
            let least = self.least_cost(choice);
            if least > task.limit {
                return Ok((best, Estimate::guess(least)));
            }
            if let Some(before) = before
                && task.pass == Pass::EXACT
                && known.cost > MOST_FOR_FINISHER
            {
                let counter = match counter {
                    Some(listed) => listed,
                    None => *counter.insert(self.list_counterclaim(before.play(choice.mv))),
                };
                if self.claims[counter].estimate.is_proved() {
                    return Ok((best, Estimate::REFUTED));
                }
                if self.claims[counter].estimate.cost < known.cost {
                    let limit = known.cost + LOYALTY;
                    self.claims[counter].estimate = self.refine(counter, Task { limit, ..task })?;
                    continue;
                }
            }
            let (index, next) = self.rival(choice, best, task.pass).unwrap_or({
                let lead = if is_thorough { lead } else { lead.min(DISAPPOINTMENT) };
                let limit = (known.cost + lead).min(task.limit) + PATIENCE;
                (best, Task { limit: limit.max(known.cost + LEAST_PATIENCE), ..task })
            });
            let found = self.refine(index, next)?;
            let claim = &mut self.claims[index];
            claim.estimate = found;
            if found.is_proved() {
                self.reward(choice, index);
                return Ok((index, found));
            }
            if found.pass <= task.pass {
                claim.bonus = claim.bonus + LOYALTY;
            }
        }
    }

    /// Lists the claim that no move of `position` wins, and returns its place. Where that is so, it is far
    /// cheaper to prove than the claims of the moves are to refute one by one.
    #[inline(always)]
    pub(super) fn list_counterclaim(&mut self, position: G) -> usize {
        let mut claim = Claim::new(position, Move::default(), MoveKey::new(0));
        claim.estimate = match self.proofs.probe(claim.key) {
            Some(known) => known,
            None => Estimate::of_net(self.net.evaluate(&position)),
        };
        self.claims.push(claim);
        self.claims.len() - 1
    }

    #[inline(always)]
    fn give_bonuses(&mut self, choice: &Choice, pass: Pass) {
        for claim in &mut self.claims[choice.claims()] {
            let is_in_proof =
                claim.estimate.pass <= pass || choice.cost >= LEAST_SHARED && self.proofs.is_busy(claim.key);
            claim.bonus = self.replies.bonus(choice.last_move, claim.mv_key)
                + if is_in_proof { IN_PROOF_BONUS } else { Cost::NOTHING };
        }
    }

    /// The most promising claim, and by how much.
    #[inline(always)]
    fn leader(&self, choice: &Choice) -> (usize, Cost) {
        let (mut best, mut least, mut second) = (choice.first, UNPRICED.cost, UNPRICED.cost);
        for index in choice.claims() {
            let claim = &self.claims[index];
            let rank = claim.estimate.cost - claim.bonus;
            if rank < least {
                (best, least, second) = (index, rank, least);
            } else {
                second = second.min(rank);
            }
        }
        (best, second - least)
    }

    /// A claim that is close to the best, and has fallen too many passes behind.
    #[inline(always)]
    fn rival(&self, choice: &Choice, best: usize, pass: Pass) -> Option<(usize, Task)> {
        let cost = self.claims[best].estimate.cost;
        let task = Task { pass: pass.earlier(RIVAL_LAG), limit: cost + RIVAL_MARGIN + LOYALTY };
        if pass == Pass::EXACT || task.pass.trusts(cost) {
            return None;
        }
        for index in choice.claims() {
            let other = self.claims[index].estimate;
            let is_behind = other.pass > task.pass && !task.pass.trusts(other.cost);
            if index != best && is_behind && other.cost < cost + RIVAL_MARGIN {
                return Some((index, task));
            }
        }
        None
    }

    #[inline(always)]
    fn reward(&mut self, choice: &Choice, best: usize) {
        if let claims @ [_, _, ..] = &self.claims[choice.claims()] {
            let rivals = claims.iter().map(|claim| claim.mv_key);
            self.replies.reward(choice.last_move, self.claims[best].mv_key, rivals);
        }
    }
}
