//! Frisian's limit on a king's moves in a row.

use super::board::{Bitboard, Square};
use super::position::Position;
use crate::game::Move;

/// One side's latest moves, if they were all by one king and took nothing: their number in the top two
/// bits, and the king's place in a bitboard below. A side with no men has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run(u8);

impl Run {
    pub const NONE: Self = Self(0);
    pub const LONGEST: u8 = 3;

    /// `moves` is from 1 to [`LONGEST`](Self::LONGEST).
    #[inline(always)]
    pub fn new(king: Square, moves: u8) -> Self {
        Self(moves << 6 | king.index() as u8)
    }

    #[inline(always)]
    pub fn moves(self) -> u8 {
        self.0 >> 6
    }

    /// The king, as a set that is empty if there is no run.
    #[inline(always)]
    pub fn king(self) -> Bitboard {
        Bitboard::from(self != Self::NONE) << (self.0 % 64)
    }

    /// The king, if it may now move only to capture.
    #[inline(always)]
    pub fn spent_king(self) -> Bitboard {
        if self.moves() == Self::LONGEST { self.king() } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KingRuns {
    pub own: Run,
    pub enemy: Run,
}

impl KingRuns {
    /// The runs once `mv` has led from `position` to `next`.
    #[inline(always)]
    pub fn after(self, position: &Position, mv: Move, next: &Position) -> Self {
        let parts = position.parts(mv);
        let counts = parts.taken == 0 && position.kings & parts.from.bit() != 0 && position.own_men() != 0;
        let earlier = if self.own.king() == parts.from.bit() { self.own.moves() } else { 0 };
        let survives = self.enemy.king() & next.own != 0 && next.own_men() != 0;
        Self {
            own: if survives { self.enemy } else { Run::NONE },
            enemy: if counts { Run::new(parts.to, earlier + 1) } else { Run::NONE },
        }
    }

    #[inline(always)]
    pub fn bits(self) -> u64 {
        u16::from_le_bytes([self.own.0, self.enemy.0]).into()
    }
}
