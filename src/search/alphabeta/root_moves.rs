//! What iterative deepening needs of a thread. The root is visited too seldom to be compiled for each game.

use super::node::{Node, Worker};
use crate::eval::Score;
use crate::game::Move;
use crate::search::Searchable;
use crate::search::control::{NodeCounter, Stopped};
use crate::search::valuation::Valuation;

pub trait RootMoves<'a> {
    fn search(&mut self, mv: Move, is_first: bool, node: Node) -> Result<Valuation, Stopped>;

    /// The principal variation that begins with the move just searched.
    fn principal_variation(&self, mv: Move) -> Vec<Move>;

    fn static_evaluation(&mut self) -> Score;

    /// Turns off reductions and pruning, which could hide a shorter win.
    fn search_at_full_width(&mut self);

    fn nodes(&mut self) -> &mut NodeCounter<'a>;
}

impl<'a, G: Searchable> RootMoves<'a> for Worker<'a, G> {
    fn search(&mut self, mv: Move, is_first: bool, node: Node) -> Result<Valuation, Stopped> {
        self.path.enter(0, self.root.hash());
        self.search_move::<false>(&self.root.play(mv), is_first, 0, node)
    }

    fn principal_variation(&self, mv: Move) -> Vec<Move> {
        self.variations.beginning_with(mv)
    }

    fn static_evaluation(&mut self) -> Score {
        self.thread.evaluate(&self.root).score()
    }

    fn search_at_full_width(&mut self) {
        self.full_width = true;
    }

    fn nodes(&mut self) -> &mut NodeCounter<'a> {
        &mut self.thread.nodes
    }
}
