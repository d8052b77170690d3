//! One thread of a proof, and its positions where every move must be answered. `choice.rs` has the answers.
//!
//! The threads walk the same tree, and each leaves for last the moves that another is busy with (ABDADA).

use super::choice::{Choice, Claim};
use super::finisher::{self, Finisher};
use super::replies::Replies;
use super::{Cost, Estimate, Pass, Proofs, Solvable, Verdict};
use crate::cpu::call_with_best_isa;
use crate::game::Move;
use crate::search::control::{Monitor, NodeCounter, Stopped};

pub const MOST_FOR_FINISHER: Cost = Cost::doublings(6);
/// From here up, threads tell each other what they are busy with.
pub const LEAST_SHARED: Cost = Cost::doublings(10);
/// A claim that costs this much, or has taken as many nodes, goes into the checkpoint. Only the nodes count for a
/// false one, which looks dear however small it is.
const MILESTONE: Cost = Cost::doublings(22);

pub struct Prover<'a, G: Solvable> {
    pub(super) net: G::Evaluator,
    pub(super) proofs: &'a Proofs,
    pub(super) replies: Replies,
    /// Those of every position on the current path, one list after another.
    pub(super) claims: Vec<Claim<G>>,
    choices: Vec<Choice>,
    /// The moves of a position that is claimed to be lost, and the answers to one of them.
    moves: Vec<Move>,
    pub(super) answers: Vec<Move>,
    pub(super) reaches: Vec<u64>,
    finisher: Finisher,
    counter: NodeCounter<'a>,
    nodes: u64,
}

/// What to do with a claim.
#[derive(Clone, Copy)]
pub struct Task {
    pub pass: Pass,
    /// Once the claim looks dearer than this, another deserves the work.
    pub limit: Cost,
}

impl<'a, G: Solvable> Prover<'a, G> {
    pub fn new(position: &G, proofs: &'a Proofs, monitor: &'a Monitor<'a>) -> Self {
        Self {
            net: position.evaluator(proofs.cost_net().weights()),
            proofs,
            replies: Replies::new(),
            claims: Vec::new(),
            choices: Vec::new(),
            moves: Vec::new(),
            answers: Vec::new(),
            reaches: Vec::new(),
            finisher: Finisher::new(),
            counter: NodeCounter::new(monitor),
            nodes: 0,
        }
    }

    /// Takes a claim a step towards the task's pass. Its estimate comes back with a later pass or a higher cost.
    #[inline(always)]
    pub(super) fn refine(&mut self, index: usize, task: Task) -> Result<Estimate, Stopped> {
        call_with_best_isa!(Self::refine_here, self, index, task)
    }

    #[inline(always)]
    fn refine_here(&mut self, index: usize, task: Task) -> Result<Estimate, Stopped> {
        let Claim { position, key, estimate: known, .. } = self.claims[index];
        if task.pass.trusts(known.cost) {
            return Ok(Estimate { pass: task.pass, ..known });
        }
        let nodes = self.nodes;
        let mut is_noted = false;
        let found = if known.cost <= MOST_FOR_FINISHER {
            self.finish(&position, known.cost)?
        } else {
            let task = Task { pass: known.next_pass(task.pass), ..task };
            is_noted = task.pass == Pass::EXACT && known.cost >= MILESTONE;
            if is_noted {
                self.proofs.note(&position, Verdict::LIKELY_LOSS);
            }
            self.open(&position, key, known, task)?
        };
        let nodes = self.nodes - nodes;
        self.proofs.store(key, found, nodes);
        if let Some(wins) = found.mover_wins()
            && (!wins && known.cost >= MILESTONE || Cost::of_size(nodes as f32) >= MILESTONE)
        {
            self.proofs.note(&position, Verdict::proven(wins));
        } else if is_noted {
            self.proofs.withdraw(key);
        }
        Ok(found)
    }

    #[inline(always)]
    fn finish(&mut self, position: &G, cost: Cost) -> Result<Estimate, Stopped> {
        let (wins, nodes) = self.finisher.run(position);
        for _ in 0..nodes {
            self.visit()?;
        }
        Ok(match wins {
            Some(true) => Estimate::REFUTED,
            Some(false) => Estimate::exact(cost),
            None => Estimate::guess(Cost::of_size(finisher::MOST_NODES as f32)),
        })
    }

    #[inline(always)]
    fn open(&mut self, position: &G, key: u128, known: Estimate, task: Task) -> Result<Estimate, Stopped> {
        let (first_claim, first_choice) = (self.claims.len(), self.choices.len());
        let is_shared = known.cost >= LEAST_SHARED;
        if is_shared {
            self.proofs.set_busy(key, true);
        }
        let found = self.answer_every_move(position, known, task);
        if is_shared {
            self.proofs.set_busy(key, false);
        }
        self.claims.truncate(first_claim);
        self.choices.truncate(first_choice);
        found
    }

    #[inline(always)]
    fn answer_every_move(&mut self, position: &G, known: Estimate, task: Task) -> Result<Estimate, Stopped> {
        let first = self.choices.len();
        let ended = self.list_choices(position)?;
        let Some((proved, mut open)) = self.price_choices(first, known.cost, task.pass) else {
            return Ok(Estimate::REFUTED);
        };
        // The dearest is the likeliest to fail, and then the others need no work.
        self.choices[first..].sort_unstable_by_key(|choice| -choice.cost.steps());
        let mut done = 1.0 + ended + proved;
        let mut reached = Pass::EXACT;
        let listed = self.choices.len();
        let mut index = first;
        while let Some(&choice) = self.choices.get(index) {
            index += 1;
            if index < listed && self.is_taken(&choice) {
                self.choices.push(choice);
                continue;
            }
            open -= choice.cost.size();
            // What has been proved is paid for, but what has only been estimated is not.
            let others = open.max(0.0) + if task.pass == Pass::EXACT { 0.0 } else { done };
            let limit =
                if task.limit < Cost::MOST { Cost::of_size(task.limit.size() - others) } else { Cost::MOST };
            let (_, found) = self.choose(&choice, Some(position), Task { limit, ..task })?;
            if found == Estimate::REFUTED {
                return Ok(found);
            }
            if found.pass > task.pass {
                let cost = Cost::of_size(others + found.cost.size()).max(task.limit).in_range();
                return Ok(Estimate { cost, pass: known.pass });
            }
            done += found.cost.size();
            reached = reached.max(found.pass);
        }
        Ok(Estimate { cost: Cost::of_size(done), pass: reached })
    }

    /// Lists one for each move, so that all their entries are fetched at once. Returns how many moves need none,
    /// because an answer ends the game.
    #[inline(always)]
    fn list_choices(&mut self, position: &G) -> Result<f32, Stopped> {
        self.visit()?;
        self.moves.clear();
        position.generate(&mut self.moves);
        let mut ended = 0.0;
        for index in 0..self.moves.len() {
            self.visit()?;
            let mv = self.moves[index];
            match self.list_claims(&position.play(mv), mv, position.move_key(mv)) {
                Ok(choice) => self.choices.push(choice),
                Err(_last_move) => ended += 1.0,
            }
        }
        Ok(ended)
    }

    /// Drops the choices that are proved. Returns the size of their proofs and of the others, unless one is refuted.
    #[inline(always)]
    fn price_choices(&mut self, first: usize, whole: Cost, pass: Pass) -> Option<(f32, f32)> {
        let (mut proved, mut open) = (0.0, 0.0);
        let mut kept = first;
        for index in first..self.choices.len() {
            let mut choice = self.choices[index];
            if let Some((_, found)) = self.look_up(&choice) {
                proved += found.cost.size();
                continue;
            }
            choice.cost = self.price(&choice, whole, pass)?;
            open += choice.cost.size();
            self.choices[kept] = choice;
            kept += 1;
        }
        self.choices.truncate(kept);
        Some((proved, open))
    }

    #[inline(always)]
    fn visit(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        self.counter.visit()
    }
}
