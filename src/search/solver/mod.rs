//! The exact solver, for games that have no draws: a depth-first proof of who wins.
//!
//! The evaluation only orders the moves. Every line of a proof is followed to the end of the game.

mod checkpoint;
mod handover;
mod job;
mod konane;
mod proofs;
mod prover;
mod share;

use std::sync::OnceLock;

pub use checkpoint::{is_checkpoint, merge};
pub use handover::try_to_win;
pub use job::Job;
pub use proofs::Proofs;
use prover::Prover;

use super::alphabeta::Table;
use super::control::Monitor;
use super::{Line, Report, Searchable};
use crate::eval::Score;
use crate::game::{AnyGame, Move, Outcome};
use crate::shard::Shard;

/// A game that always ends, with a loss for the side that cannot move.
pub trait Solvable: Searchable + Into<AnyGame> {
    /// Tells positions apart so surely that a proof can rest on it. Equivalent ones may share a key.
    fn key(&self) -> u128;

    /// A guess at the binary logarithm of the size of a proof. It steers effort, and nothing more.
    fn difficulty(&self) -> i32;
}

/// As `with_game!`, for a game that is [`Solvable`]. It gives `None` for any other.
macro_rules! with_solvable {
    ($any:expr, $name:ident => $body:expr) => {
        match $any.0 {
            $crate::game::Variant::Konane($name) => Some($body),
            $crate::game::Variant::LargeKonane($name) => Some($body),
            _ => None,
        }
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

/// The result and a move that keeps it, unless the search is stopped first. `table` serves the
/// searches that order the moves.
pub fn solve<G: Solvable>(
    position: &G,
    goal: Goal,
    proofs: &Proofs,
    table: &mut Table,
    monitor: &Monitor,
) -> Report {
    table.begin_search(monitor.request.threads);
    let prover = |thread| Prover::new(position, proofs, table.view(thread), monitor);
    let prove = |position: &G| {
        if proofs.probe(position.key()) == Some(false) {
            return Some(None);
        }
        let found = OnceLock::new();
        let work = |thread| {
            if let Ok(winning_move) = prover(thread).winning_move(position) {
                found.get_or_init(|| winning_move);
                monitor.finish();
            }
        };
        monitor.with_helpers(work, || work(0));
        let winning_move = found.into_inner()?;
        proofs.record(position, winning_move.is_some());
        if let Some(mv) = winning_move {
            proofs.record(&position.play(mv), false);
        }
        Some(winning_move)
    };
    let proof = match goal {
        Goal::Result => prove(position),
        Goal::Share(shard) => {
            let parts = share::parts(&mut prover(0), position, shard).unwrap_or_default();
            let _stopped = parts.iter().try_for_each(|part| prove(part).map(|_| ()));
            None
        }
    };
    let line = |winning_move: Option<Move>| {
        let outcome = if winning_move.is_some() { Outcome::Win } else { Outcome::Loss };
        let moves = winning_move.into_iter().chain(position.legal_moves()).take(1).collect();
        Line { score: Score::of_table(outcome, 0), moves }
    };
    let lines: Vec<Line> = proof.map(line).into_iter().collect();
    let proven = lines.first().and_then(|line| line.score.decided());
    monitor.report(0, lines, proven)
}
