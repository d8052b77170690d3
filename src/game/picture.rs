//! A position as something to draw and point at, the same for every game.

use super::any::by_family;
use super::{AnyGame, Error, Move, Notation, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub owner: Player,
    pub is_king: bool,
}

/// A place where a piece can stand. Columns run from the left and rows from the top.
#[derive(Clone, Debug)]
pub struct Place {
    pub name: String,
    pub column: u32,
    pub row: u32,
    pub piece: Option<Piece>,
    /// The only side whose pieces can stand here, if there is one.
    pub reserved_for: Option<Player>,
}

pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub places: Vec<Place>,
}

impl Picture {
    /// Whether play is on the dark squares of a chequered board, rather than on every cell.
    pub fn is_chequered(&self) -> bool {
        self.places.len() < (self.width * self.height) as usize
    }

    /// Gives the board half a turn.
    pub fn flip(&mut self) {
        for place in &mut self.places {
            (place.column, place.row) = (self.width - 1 - place.column, self.height - 1 - place.row);
        }
    }
}

/// How a move looks. The numbers are indices into the picture's places.
pub struct Gesture {
    /// The ways to make it, each from its start through every stop. A removal has only a start.
    pub routes: Vec<Vec<usize>>,
    pub taken: Vec<usize>,
}

pub trait Pictured: Notation {
    fn picture(&self) -> Picture;

    fn gesture(&self, mv: Move) -> Gesture;

    /// The position of this game that has these pieces, one for each place of the picture.
    fn arranged(&self, pieces: &[Option<Piece>], turn: Player) -> Result<Self, Error>;
}

impl Pictured for AnyGame {
    fn picture(&self) -> Picture {
        by_family!(self, position => position.picture())
    }

    fn gesture(&self, mv: Move) -> Gesture {
        by_family!(self, position => position.gesture(mv))
    }

    #[allow(clippy::useless_conversion)] // Only a `View` gives an `AnyGame` already.
    fn arranged(&self, pieces: &[Option<Piece>], turn: Player) -> Result<Self, Error> {
        by_family!(self, position => position.arranged(pieces, turn).map(Into::into))
    }
}
