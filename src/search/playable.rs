//! The games that an engine can be given: Damier's own, and those that a program adds.

use super::control::Monitor;
use super::root::Root;
use super::{Memory, Report};
use crate::endgame::Probe;
use crate::eval::{Evaluated, Evaluator, Score, Weights};
use crate::game::{AnyGame, Move, Notation, with_game};

/// An evaluation written by hand. With it, a game of your own is [`Playable`].
///
/// `examples/clobber.rs` is a whole game.
pub trait Heuristic: Notation {
    /// The worth of a position that has a legal move, to the side to move. A lead of
    /// [`Score::estimate(100)`](Score::estimate) should win about three games in four.
    fn estimate(&self) -> Score;
}

/// A game that the engine can search: [`AnyGame`], or one that has a [`Heuristic`].
pub trait Playable: Notation + Dispatch {}

impl<G: Notation + Dispatch> Playable for G {}

/// Picks the copy of the search that is compiled for a game. No other crate can name it.
pub trait Dispatch: Sized {
    #[doc(hidden)]
    fn search(
        root: Root<Self>,
        memory: &mut Memory,
        moves: &[Move],
        monitor: &Monitor,
        progress: &mut dyn FnMut(Report),
    ) -> Report;

    /// The evaluation of one position, at the cost of a new evaluator.
    #[doc(hidden)]
    fn evaluate_once(&self, weights: &Weights) -> Score;
}

impl Dispatch for AnyGame {
    fn search(
        root: Root<Self>,
        memory: &mut Memory,
        moves: &[Move],
        monitor: &Monitor,
        progress: &mut dyn FnMut(Report),
    ) -> Report {
        let Root { position: any, earlier } = root;
        with_game!(any, position => memory.search(Root { position, earlier }, moves, monitor, progress))
    }

    fn evaluate_once(&self, weights: &Weights) -> Score {
        with_game!(self, position => position.evaluator(weights).evaluate(&position))
    }
}

impl<G: Heuristic> Dispatch for G {
    fn search(
        root: Root<Self>,
        memory: &mut Memory,
        moves: &[Move],
        monitor: &Monitor,
        progress: &mut dyn FnMut(Report),
    ) -> Report {
        memory.search(root, moves, monitor, progress)
    }

    fn evaluate_once(&self, _: &Weights) -> Score {
        self.estimate()
    }
}

impl<G: Heuristic> Probe for G {}

pub struct ByHand;

impl<G: Heuristic> Evaluated for G {
    type Evaluator = ByHand;

    fn evaluator(&self, _: &Weights) -> ByHand {
        ByHand
    }
}

impl<G: Heuristic> Evaluator<G> for ByHand {
    #[inline(always)]
    fn evaluate(&mut self, position: &G) -> Score {
        position.estimate()
    }
}
