//! The exact solver, for games that have no draws.
//!
//! A proof is made of claims that the side to move loses. One holds if every move has an answer that leads to a
//! claim that holds. A net guesses the size of each claim's proof, and the work goes to the cheapest answer. Rough
//! passes correct the guesses near the top first. The last follows every line to the end of the game.

mod certify;
mod checkpoint;
mod choice;
mod cost;
mod finisher;
mod handover;
mod job;
mod konane;
mod line;
mod outlook;
mod proofs;
mod prover;
mod replies;
mod root;
mod share;
mod verdict;

use std::sync::OnceLock;

pub use checkpoint::{is_checkpoint, merge};
pub use cost::Cost;
use cost::{Estimate, Pass};
pub use handover::try_to_prove;
pub use job::Job;
pub use outlook::Outlook;
pub use proofs::Proofs;
use prover::{Prover, Task};
use root::Finding;
use verdict::Verdict;

use super::control::Monitor;
use super::{Line, Report, Searchable};
use crate::eval::Score;
use crate::game::{AnyGame, Outcome};
use crate::shard::Shard;

/// A game that always ends, with a loss for the side that cannot move.
pub trait Solvable: Searchable + Into<AnyGame> {
    /// Tells positions apart so surely that a proof can rest on it. Equivalent ones may share a key.
    fn key(&self) -> u128;

    /// A key that is quicker to make, and that no other position shares.
    fn own_key(&self) -> u128;

    /// A guess at the plies that are left.
    fn length(&self) -> i32;

    /// How much the side to move could do if it were left alone. The less, the smaller a proof that it loses.
    /// It is 0 if there is no move, and only then.
    fn reach(&self) -> u64;
}

/// As `with_game!`, for a game that is [`Solvable`]. It gives `None` for draughts.
macro_rules! with_solvable {
    ($any:expr, $name:ident => $body:expr) => {
        $crate::game::match_family!($any, Draughts(_) => None, Konane($name) => Some($body))
    };
}
pub(crate) use with_solvable;

/// What to prove of a position.
#[derive(Clone, Copy)]
pub enum Goal {
    Result,
    /// Only some of the positions that its proof is expected to need.
    Share(Shard),
}

/// The result and a move that keeps it, unless the search is stopped first.
pub fn solve<G: Solvable>(position: &G, goal: Goal, proofs: &Proofs, monitor: &Monitor) -> Report {
    let proof = match goal {
        Goal::Result => prove(position, Cost::MOST, proofs, monitor),
        Goal::Share(shard) => {
            let parts = share::parts(position, shard, proofs, monitor).unwrap_or_default();
            let _is_done = parts.iter().all(|part| prove(part, Cost::MOST, proofs, monitor).is_some());
            None
        }
    };
    report(position, proof, proofs, monitor)
}

/// What the net and the table make of a position, with no search.
fn glance<G: Solvable>(position: &G, proofs: &Proofs, monitor: &Monitor) -> Option<Finding> {
    let task = Task { pass: Pass::ROUGHEST, limit: Cost::MOST };
    Prover::new(position, proofs, monitor).find(position, task).ok()
}

/// Works on every thread until there is a proof, the search is stopped, or the proof looks dearer than `limit`.
fn prove<G: Solvable>(position: &G, limit: Cost, proofs: &Proofs, monitor: &Monitor) -> Option<Finding> {
    let found = OnceLock::new();
    let work = |_| {
        if let Ok(finding) =
            Prover::new(position, proofs, monitor).find(position, Task { pass: Pass::EXACT, limit })
            && finding.estimate.is_proved()
        {
            found.get_or_init(|| finding);
            monitor.finish();
        }
    };
    monitor.with_helpers(&work, &mut || work(0));
    let finding = found.into_inner()?;
    proofs.note(position, Verdict::proven(finding.winning_move.is_some()));
    if let Some(mv) = finding.winning_move {
        proofs.note(&position.play(mv), Verdict::proven(false));
    }
    Some(finding)
}

fn report<G: Solvable>(position: &G, proof: Option<Finding>, proofs: &Proofs, monitor: &Monitor) -> Report {
    let line = |Finding { winning_move, .. }| {
        let outcome = if winning_move.is_some() { Outcome::Win } else { Outcome::Loss };
        let moves = line::remembered(position, winning_move, proofs);
        Line { score: Score::of_table(outcome, 0), moves }
    };
    let lines: Vec<Line> = proof.map(line).into_iter().collect();
    let proven = lines.first().and_then(|line| line.score.decided());
    monitor.report(0, lines, proven)
}
