//! Where a search starts, and the repetitions on the way from there.

use crate::game::{Game, Move};

/// A position, with the hashes of the earlier ones that could come again, oldest first.
#[derive(Clone, PartialEq, Eq)]
pub struct Root<G> {
    pub position: G,
    pub earlier: Vec<u64>,
}

impl<G: Game> Root<G> {
    pub fn after(&self, mv: Move) -> Self {
        let position = self.position.play(mv);
        let mut earlier = [self.earlier.as_slice(), &[self.position.hash()]].concat();
        earlier.drain(..earlier.len().saturating_sub(reversible_plies(&position)));
        Self { position, earlier }
    }
}

#[inline(always)]
fn reversible_plies<G: Game>(position: &G) -> usize {
    position.draw_counter().map_or(0, |counter| counter.plies.into())
}

/// The hashes of the positions that lead to the one being searched.
pub struct Path {
    hashes: Vec<u64>,
    /// How many of them come from the game rather than the search.
    played: usize,
}

impl Path {
    pub fn new<G>(root: &Root<G>) -> Self {
        Self { hashes: root.earlier.clone(), played: root.earlier.len() }
    }

    /// Makes `hash` the position at `ply`, and forgets those beyond it.
    #[inline(always)]
    pub fn enter(&mut self, ply: usize, hash: u64) {
        self.hashes.truncate(self.played + ply);
        self.hashes.push(hash);
    }

    /// How often the position at `ply` has occurred before, and whether once was inside the search.
    #[inline(always)]
    fn occurrences<G: Game>(&self, position: &G, ply: usize) -> (usize, bool) {
        let now = self.played + ply;
        let hash = position.hash();
        let mut count = 0;
        let mut is_inside = false;
        for rounds in 2..reversible_plies(position).min(now) / 2 + 1 {
            let then = now - 2 * rounds;
            if self.hashes[then] == hash {
                count += 1;
                is_inside |= then >= self.played;
            }
        }
        (count, is_inside)
    }

    /// Whether the rules draw the game here by repetition.
    #[inline(always)]
    pub fn is_third_occurrence<G: Game>(&self, position: &G, ply: usize) -> bool {
        position.repetition_draws()
            && reversible_plies(position) >= 8
            && self.occurrences(position, ply).0 >= 2
    }

    /// As [`is_third_occurrence`](Self::is_third_occurrence), but a second one will do if the first
    /// was inside the search: what can be forced once can be forced again. Where the rules have no such
    /// draw, going round for ever wins nothing either.
    #[inline(always)]
    pub fn is_repetition<G: Game>(&self, position: &G, ply: usize) -> bool {
        reversible_plies(position) >= 4 && matches!(self.occurrences(position, ply), (2.., _) | (_, true))
    }
}
