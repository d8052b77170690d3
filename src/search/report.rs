//! What a search has found.

use std::time::Duration;

use crate::eval::Score;
use crate::game::{Move, Outcome};

/// A sequence of best moves, and its worth to the side that begins it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The worth of the first move.
    pub score: Score,
    /// The moves, which are none only if the game is over.
    pub moves: Vec<Move>,
}

/// A search's findings so far.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The last depth that was finished.
    pub depth: u32,
    /// Positions visited by all threads, quiescence included.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// The best lines, best first.
    pub lines: Vec<Line>,
    /// The result for the side to move, if the search has proved it.
    pub proven: Option<Outcome>,
}

impl Report {
    pub(super) fn game_over(outcome: Outcome) -> Self {
        let lines = vec![Line { score: Score::of_outcome(outcome, 0), moves: Vec::new() }];
        Self { depth: 0, nodes: 0, elapsed: Duration::ZERO, lines, proven: Some(outcome) }
    }

    /// The moves of the best line.
    pub fn principal_variation(&self) -> &[Move] {
        self.lines.first().map_or(&[], |line| &line.moves)
    }

    /// The move to play, unless there is no legal one.
    pub fn best(&self) -> Option<Move> {
        self.principal_variation().first().copied()
    }

    /// The worth of the position to the side to move.
    pub fn score(&self) -> Score {
        self.lines.first().map_or(Score::DRAW, |line| line.score)
    }

    /// The speed of the search.
    pub fn nodes_per_second(&self) -> f64 {
        self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)
    }
}
