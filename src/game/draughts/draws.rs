//! The draws by counting moves.
//!
//! One counter serves all of a game's rules. The endings with a lone king begin with a capture or a
//! crowning and end sooner than the FMJD's 25 moves would, so only one limit ever binds.

use super::position::Position;
use super::rules::Rules;
use crate::game::{DrawCounter, Move};

/// In plies: 25 moves each of kings only.
const KING_MOVES_LIMIT: u8 = 50;
const LONE_KING_AGAINST_THREE: u8 = 32;
const LONE_KING_AGAINST_TWO: u8 = 10;
const FRISIAN_TWO_KINGS_AGAINST_ONE: u8 = 14;
const FRISIAN_KING_AGAINST_KING: u8 = 4;

/// How a game can be drawn, other than by having no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draws {
    /// By repetition, and by the limits of 25, 16 and 5 moves.
    Fmjd,
    /// By the limits of 7 and 2 moves on a lone king against two kings or one.
    Frisian,
    Repetition,
    Never,
}

impl Position {
    /// The plies that the material on the board allows before a draw.
    #[inline(always)]
    pub fn draw_limit<R: Rules>(&self) -> u8 {
        match R::SET.draws {
            Draws::Fmjd => self.fmjd_limit(),
            Draws::Frisian if self.kings == self.occupied() => match self.kings.count_ones() {
                2 => FRISIAN_KING_AGAINST_KING,
                3 => FRISIAN_TWO_KINGS_AGAINST_ONE,
                _ => DrawCounter::NO_LIMIT,
            },
            _ => DrawCounter::NO_LIMIT,
        }
    }

    #[inline(always)]
    fn fmjd_limit(&self) -> u8 {
        if self.own & self.kings == 0 || self.enemy & self.kings == 0 {
            return KING_MOVES_LIMIT;
        }
        let (own, enemy) = (self.own.count_ones(), self.enemy.count_ones());
        match (own.min(enemy), own.max(enemy)) {
            (1, 1 | 2) => LONE_KING_AGAINST_TWO,
            (1, 3) => LONE_KING_AGAINST_THREE,
            _ => KING_MOVES_LIMIT,
        }
    }

    /// Whether the count towards a draw starts again with `mv`, which leads to `next`.
    #[inline(always)]
    pub fn restarts_count<R: Rules>(&self, mv: Move, next: &Self) -> bool {
        if self.kings == 0 {
            return true;
        }
        match self.draw_limit::<R>() {
            limit if R::SET.draws == Draws::Fmjd && limit != KING_MOVES_LIMIT => {
                next.draw_limit::<R>() != limit
            }
            _ => mv.0 & (self.enemy | self.own_men()) != 0,
        }
    }
}
