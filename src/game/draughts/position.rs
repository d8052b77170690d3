//! Where the pieces stand, and what a move does to them.

use super::board::{ALL_SQUARES, Bitboard, Square, row, turned};
use crate::game::{Move, Player};

pub const WHITE: Player = Player::First;
pub const BLACK: Player = Player::Second;

/// The pieces and the side to move: the part of a position that every rule set shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The men and kings of the side to move.
    pub own: Bitboard,
    pub enemy: Bitboard,
    /// The kings of both sides.
    pub kings: Bitboard,
    pub turn: Player,
}

/// A draughts [`Move`] is the set of its start, its end and the pieces that it takes. The position
/// tells them apart, and two paths that are one move by the rules are one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveParts {
    pub from: Square,
    pub to: Square,
    pub taken: Bitboard,
}

/// The row where `player`'s men are crowned.
#[inline(always)]
pub fn far_row(player: Player) -> Bitboard {
    if player == WHITE { row(0) } else { row(9) }
}

impl Position {
    /// Each side's men on its `rows` back rows, and White to move.
    pub fn start(rows: u32) -> Self {
        let black = (0..rows).fold(0, |men, index| men | row(index));
        Self { own: turned(black), enemy: black, kings: 0, turn: WHITE }
    }

    pub fn from_colours(white: Bitboard, black: Bitboard, kings: Bitboard, turn: Player) -> Self {
        let (own, enemy) = if turn == WHITE { (white, black) } else { (black, white) };
        Self { own, enemy, kings, turn }
    }

    #[inline(always)]
    pub fn pieces(&self, player: Player) -> Bitboard {
        if player == self.turn { self.own } else { self.enemy }
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.own | self.enemy
    }

    #[inline(always)]
    pub fn empty(&self) -> Bitboard {
        ALL_SQUARES & !self.occupied()
    }

    #[inline(always)]
    pub fn own_men(&self) -> Bitboard {
        self.own & !self.kings
    }

    #[inline(always)]
    pub fn own_kings(&self) -> Bitboard {
        self.own & self.kings
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self { own: self.enemy, enemy: self.own, kings: self.kings, turn: self.turn.opponent() }
    }

    #[inline(always)]
    fn ends(&self, mv: Move) -> (Bitboard, Bitboard) {
        let from = mv.0 & self.own;
        let to = mv.0 & !self.occupied();
        // A capture that comes full circle has no square of its own to end on.
        (from, if to == 0 { from } else { to })
    }

    #[inline(always)]
    pub fn parts(&self, mv: Move) -> MoveParts {
        let (from, to) = self.ends(mv);
        MoveParts { from: Square::first_of(from), to: Square::first_of(to), taken: mv.0 & self.enemy }
    }

    #[inline(always)]
    pub fn play(&self, mv: Move) -> Self {
        let (from, to) = self.ends(mv);
        let crowned_on = if from & self.kings != 0 { ALL_SQUARES } else { far_row(self.turn) };
        Self {
            own: self.enemy & !mv.0,
            enemy: self.own ^ from ^ to,
            kings: self.kings & !mv.0 | to & crowned_on,
            turn: self.turn.opponent(),
        }
    }
}
