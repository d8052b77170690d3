//! What a search asks of the tables.

use super::distance::outcome;
use super::tables::Tables;
use crate::game::catalogue::Typed;
use crate::game::draughts::{Draughts, Rules};
use crate::game::konane::{Cells, Konane};
use crate::game::{AnyGame, Game, Move, Outcome, with_game};

/// A game as the tables know it. The defaults are for one that has none.
pub trait Probe: Game {
    /// Whether it has few enough pieces.
    #[inline(always)]
    fn may_be_in(&self, _tables: &Tables) -> bool {
        false
    }

    /// The result under the move limits. `scratch` is working space, and is left as it was found.
    fn table_outcome(&self, _tables: &Tables, _scratch: &mut Vec<Move>) -> Option<Outcome> {
        None
    }

    /// Whether so many pieces have yet to come off that few lines into the tables can matter.
    fn is_far_from(&self, _tables: &Tables) -> bool {
        false
    }
}

impl<C: Cells> Probe for Konane<C> {}

impl AnyGame {
    pub(crate) fn table_outcome(&self, tables: &Tables, scratch: &mut Vec<Move>) -> Option<Outcome> {
        with_game!(self, game => game.table_outcome(tables, scratch))
    }
}

impl<R: Rules> Probe for Draughts<R>
where
    Self: Into<Typed>,
{
    #[inline(always)]
    fn may_be_in(&self, tables: &Tables) -> bool {
        self.position.occupied().count_ones() <= tables.pieces()
    }

    fn table_outcome(&self, tables: &Tables, scratch: &mut Vec<Move>) -> Option<Outcome> {
        self.may_be_in(tables).then(|| outcome(&(*self).into(), tables, scratch))?
    }

    fn is_far_from(&self, tables: &Tables) -> bool {
        const FAR_PIECES: u32 = 14;
        self.position.occupied().count_ones() >= tables.pieces() + FAR_PIECES
    }
}
