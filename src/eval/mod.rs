//! Judging a position without searching it.

mod cache;
pub mod draughts;
pub mod konane;
mod score;
#[cfg(target_feature = "simd128")]
mod twins;
mod weights;

pub use score::Score;
pub use weights::{Weights, WeightsSource};

use crate::game::{Game, Move};

/// Judges the positions of one game. Each search thread has its own, so it may keep state.
pub trait Evaluator<G>: Send {
    /// The worth of a calm position to the side to move.
    fn evaluate(&mut self, position: &G) -> Score;

    /// Fills `guesses` with a quick guess at the worth of each move to the mover, in hundredths of a man from any
    /// level, or leaves it empty.
    #[inline(always)]
    fn guess_moves(&mut self, _position: &G, _moves: &[Move], _guesses: &mut Vec<i32>) {}
}

/// A game that has an evaluator.
pub trait Evaluated: Game {
    type Evaluator: Evaluator<Self>;

    /// An evaluator for this position and all that follow from it. With another game's weights, it
    /// goes by material.
    fn evaluator(&self, weights: &Weights) -> Self::Evaluator;

    /// Whether a move that takes nothing may yet change the evaluation by a lot.
    #[inline(always)]
    fn nears_promotion(&self, _quiet: Move) -> bool {
        false
    }
}
