//! The settings of the searches that differ from game to game. Each was chosen by matches.

use super::{Algorithm, Heuristic};
use crate::game::draughts::{Draughts, Rules};
use crate::game::konane::{Cells, Konane};

pub trait Tuned {
    const TUNING: Tuning;
}

/// Margins are in hundredths of a man.
pub struct Tuning {
    /// The search that plays better on a clock.
    pub strongest: Algorithm,
    /// How far each side of the last score an iteration first looks.
    pub aspiration_margin: i32,
    /// The least depth at which a shallow search is tried first.
    pub probcut_min_depth: i16,
    /// By how much a shallow search must clear beta, for each ply of the search that it replaces.
    pub probcut_margin: i32,
    /// Whether the shallow search's best move is tried first, when the table has none.
    pub follows_probcut: bool,
    /// Whether deep searches, and moves that are rarely best, get more than the plain reduction.
    pub reduces_further: bool,
    pub futility: Option<Futility>,
    /// How strongly PUCT favours moves that have had few visits.
    pub exploration: f32,
    /// The lead that multiplies a result's odds by e. The larger, the better the tree tells moves apart
    /// when one side is far ahead.
    pub result_scale: f32,
    /// How much of a move's worth in the tree is its minimax value. The rest is its mean result.
    pub minimax_share: f32,
    /// The move played has the highest logarithm of visits plus this times its minimax value.
    pub minimax_in_choice: f32,
    /// Whether a position has one set of children however it is reached. That is unsound if the
    /// way to it can make it a draw.
    pub joins_transpositions: bool,
}

/// When an estimate stands in for a search. The margins are for each ply that it replaces.
#[derive(Clone, Copy)]
pub struct Futility {
    /// The deepest search that is replaced.
    pub depth: i16,
    /// How far above the window the estimate must be.
    pub above: i32,
    /// How far below it, if an estimate there cuts too.
    pub below: Option<i32>,
}

const DRAUGHTS: Tuning = Tuning {
    strongest: Algorithm::AlphaBeta,
    aspiration_margin: 20,
    probcut_min_depth: 5,
    probcut_margin: 6,
    follows_probcut: false,
    reduces_further: true,
    futility: Some(Futility { depth: 3, above: 30, below: None }),
    exploration: 0.6,
    result_scale: 100.0,
    minimax_share: 0.0,
    minimax_in_choice: 0.0,
    joins_transpositions: false,
};

/// The same, with less trust in the evaluation.
const CAUTIOUS: Tuning = Tuning { probcut_margin: 10, follows_probcut: true, futility: None, ..DRAUGHTS };

impl<R: Rules> Tuned for Draughts<R> {
    /// Where a capture may be declined, these settings play better.
    const TUNING: Tuning = if R::CAPTURE_IS_FREE { CAUTIOUS } else { DRAUGHTS };
}

/// Nothing is known of such a game's evaluation.
impl<G: Heuristic> Tuned for G {
    const TUNING: Tuning = CAUTIOUS;
}

impl<C: Cells> Tuned for Konane<C> {
    const TUNING: Tuning = Tuning {
        strongest: Algorithm::Mcts,
        aspiration_margin: 24,
        probcut_min_depth: 3,
        probcut_margin: 6,
        follows_probcut: true,
        reduces_further: false,
        futility: Some(Futility { depth: 2, above: 25, below: Some(37) }),
        exploration: 0.25,
        result_scale: 150.0,
        minimax_share: 0.6,
        minimax_in_choice: 10.0,
        joins_transpositions: true,
    };
}
