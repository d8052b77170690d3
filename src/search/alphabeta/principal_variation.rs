//! The triangular table of principal variations.

use crate::game::Move;

/// By ply, the best line from the position there, last move first.
pub struct PrincipalVariations(Vec<Vec<Move>>);

impl PrincipalVariations {
    pub fn new(most_plies: usize) -> Self {
        Self(vec![Vec::new(); most_plies + 2])
    }

    #[inline(always)]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes the line at `ply` begin with `mv`, and go on as the one just found below it.
    #[inline(always)]
    pub fn extend(&mut self, ply: usize, mv: Move) {
        self.0.swap(ply, ply + 1);
        self.0[ply].push(mv);
        self.clear(ply + 1);
    }

    /// The whole line of the root move just searched.
    pub fn beginning_with(&self, mv: Move) -> Vec<Move> {
        std::iter::once(mv).chain(self.0[1].iter().rev().copied()).collect()
    }
}
