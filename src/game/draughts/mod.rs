//! Draughts, on the 10×10 board and the 8×8 one.

pub mod board;
mod bulk_counter;
mod capture;
mod count;
mod diagram;
mod draws;
mod fen;
mod jumps;
mod king_runs;
mod move_text;
mod naming;
mod path;
mod picture;
mod position;
mod quiet;
mod rules;
mod size;
mod view;

use std::marker::PhantomData;

use board::Bitboard;
pub use draws::Draws;
pub use king_runs::{KingRuns, Run};
pub use naming::{SquareNames, column_of};
pub use position::{Position, WHITE};
use rules::Fmjd;
pub use rules::{Kings, RuleSet, Rules, TableSet, Variant};
pub use size::Size;
pub use view::View;

use super::hash::mix;
use super::{DrawCounter, Game, Move, MoveKey, Outcome, Player, Tension, count_two_plies_in_turn};

/// A position under the rule set `R`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draughts<R> {
    pub position: Position,
    /// Always none, unless the rules limit them.
    pub runs: KingRuns,
    plies_towards_draw: u8,
    rules: PhantomData<R>,
}

impl<R: Rules> Draughts<R> {
    #[inline(always)]
    pub fn new(position: Position) -> Self {
        Self { position, runs: KingRuns::default(), plies_towards_draw: 0, rules: PhantomData }
    }

    /// Another position under the same rules.
    pub fn set_up(self, position: Position, plies_towards_draw: u8, runs: KingRuns) -> Self {
        Self { position, runs, plies_towards_draw: plies_towards_draw.min(DrawCounter::MOST_PLIES), ..self }
    }

    /// The mover's kings that may make a move that takes nothing.
    #[inline(always)]
    pub fn free_kings(&self) -> Bitboard {
        self.position.own_kings() & !if R::KING_MOVES_ARE_LIMITED { self.runs.own.spent_king() } else { 0 }
    }

    /// Whether a king has ended the game.
    #[inline(always)]
    pub fn is_won_by_crowning(&self) -> bool {
        R::FIRST_KING_WINS && self.position.kings != 0
    }

    #[inline(always)]
    fn has_capture(&self) -> bool {
        !self.is_won_by_crowning() && self.position.has_capture::<R>()
    }

    #[cold]
    #[inline(never)]
    fn has_nothing_but_captures(own: Bitboard, enemy: Bitboard, kings: Bitboard, turn: Player) -> bool {
        Self::new(Position { own, enemy, kings, turn }).has_capture()
    }

    /// `Q` has the same moves.
    #[inline(always)]
    fn count_in_bulk<Q: Rules>(positions: &[Self], scratch: &mut Vec<Move>) -> u64 {
        let Some(any) = positions.first() else { return 0 };
        let mut counter = bulk_counter::BulkCounter::<Q>::new(any.turn().opponent());
        let first = scratch.len();
        for game in positions {
            game.generate(scratch);
            counter.add_children(&game.position, scratch, first);
            scratch.truncate(first);
        }
        counter.total(scratch)
    }

    #[inline(always)]
    fn has_quiet_move(&self) -> bool {
        !self.is_won_by_crowning() && self.position.has_quiet_move::<R>(self.free_kings())
    }
}

impl<R: Rules> Game for Draughts<R> {
    #[inline(always)]
    fn turn(&self) -> Player {
        self.position.turn
    }

    #[inline(always)]
    fn generate(&self, moves: &mut Vec<Move>) {
        if self.is_won_by_crowning() {
            return;
        }
        if R::CAPTURE_IS_FREE {
            if self.has_capture() {
                self.position.follow_captures::<R, true>(moves);
            }
        } else if self.position.generate_best_captures::<R>(moves) {
            return;
        }
        self.position.generate_quiet::<R>(self.free_kings(), moves);
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        let next = self.position.play::<R>(mv);
        let restarts = self.position.restarts_count::<R>(mv, &next);
        let plies_towards_draw = if restarts { 0 } else { self.plies_towards_draw + 1 };
        let runs = if R::KING_MOVES_ARE_LIMITED {
            self.runs.after(&self.position, mv, &next)
        } else {
            KingRuns::default()
        };
        Self { plies_towards_draw: plies_towards_draw.min(DrawCounter::MOST_PLIES), runs, ..Self::new(next) }
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let Position { own, enemy, kings, turn } = self.position;
        // The top bit of a bitboard is unused, so it can carry the turn.
        let hash = mix(mix(mix(0, kings | (turn as u64) << 63), own), enemy);
        if R::KING_MOVES_ARE_LIMITED { mix(hash, self.runs.bits()) } else { hash }
    }

    #[inline(always)]
    fn move_key(&self, mv: Move) -> MoveKey {
        // The top bits of this product are different for any two quiet moves of men.
        const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
        MoveKey::new((mv.0.wrapping_mul(SCATTER) >> (64 - MoveKey::COUNT.ilog2())) as usize)
    }

    #[inline(always)]
    fn outcome_without_moves(&self) -> Outcome {
        match self.position.own {
            own if self.is_won_by_crowning() && self.position.kings & !own == 0 => Outcome::Win,
            0 => R::SET.wiped_out,
            _ => R::SET.blocked,
        }
    }

    fn reason_without_moves(&self) -> &'static str {
        if self.is_won_by_crowning() { "crowning" } else { "no moves" }
    }

    #[inline(always)]
    fn draw_counter(&self) -> Option<DrawCounter> {
        let limit = self.position.draw_limit::<R>();
        (R::SET.draws != Draws::Never).then_some(DrawCounter { plies: self.plies_towards_draw, limit })
    }

    #[inline(always)]
    fn repetition_draws(&self) -> bool {
        !matches!(R::SET.draws, Draws::Frisian | Draws::Never)
    }

    #[inline(always)]
    fn with_fresh_counter(&self) -> Self {
        Self { plies_towards_draw: 0, ..*self }
    }

    #[inline(always)]
    fn tension(&self) -> Tension {
        match (self.has_capture(), R::CAPTURE_IS_FREE) {
            (false, _) => Tension::Calm,
            (true, true) if self.has_quiet_move() => Tension::MayCapture,
            (true, _) => Tension::MustCapture,
        }
    }

    #[inline(always)]
    fn is_threatened(&self) -> bool {
        self.position.passed().has_capture::<R>()
    }

    #[inline(always)]
    fn generate_captures(&self, moves: &mut Vec<Move>) {
        if R::CAPTURE_IS_FREE && !self.has_quiet_move() {
            // With nothing to fall back on, leaving out a shorter capture could fake a loss.
            self.position.follow_captures::<R, true>(moves);
        } else if !self.is_won_by_crowning() {
            self.position.generate_best_captures::<R>(moves);
        }
    }

    #[inline(always)]
    fn count_two_plies(positions: &[Self], scratch: &mut Vec<Move>) -> u64 {
        if !R::COUNTS_IN_BULK {
            count_two_plies_in_turn(positions, scratch)
        } else if R::HAS_USUAL_JUMPS {
            Self::count_in_bulk::<Fmjd>(positions, scratch)
        } else {
            Self::count_in_bulk::<R>(positions, scratch)
        }
    }

    #[inline(always)]
    fn has_moves(&self) -> bool {
        let Position { own, enemy, kings, turn } = self.position;
        self.has_quiet_move() || Self::has_nothing_but_captures(own, enemy, kings, turn)
    }
}
