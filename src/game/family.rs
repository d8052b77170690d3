//! What generic code may ask of a game that could be one of Damier's own, or one that a program added.

use std::any::Any;

use super::draughts::Position;
use super::{AnyGame, Notation, Player, with_draughts};

pub trait Family: Notation {
    /// The position, if its game is in the list of Damier's own.
    fn listed(&self) -> Option<&AnyGame> {
        (self as &dyn Any).downcast_ref()
    }

    /// The pieces, if this is a game of draughts.
    fn draughts(&self) -> Option<Position> {
        with_draughts!(self.listed()?, game => game.position)
    }

    /// Whether this is the side with the light pieces.
    fn is_white(&self, player: Player) -> bool {
        self.player_name(player) == "White"
    }
}

impl<G: Notation> Family for G {}
