//! Counting the leaves of the move tree: the test and the benchmark of a move generator.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{AnyGame, Game, Move, hash::mix, with_game};
use crate::cpu::{call_with_best_isa, with_best_isa};

/// Counts the move sequences of a given length. Draw rules play no part.
///
/// ```
/// use damier::game::{AnyGame, Notation, Perft};
///
/// assert_eq!(Perft::default().count(&AnyGame::start("international")?, 5), 27_117);
/// # Ok::<(), damier::game::Error>(())
/// ```
#[derive(Default)]
pub struct Perft {
    /// Each slot holds `key ^ count` and `count`, so a torn write matches no key.
    cache: Vec<[AtomicU64; 2]>,
}

/// Below this depth, counting again is cheaper than a look-up or a task.
const DEPTH_WORTH_CACHING: u8 = 4;
const DEPTH_WORTH_SPLITTING: u8 = 7;
/// Positions two plies from the leaves are gathered, and counted this many at a time.
const BATCH: usize = 512;

impl Perft {
    /// A counter that remembers subtrees, in `bytes` of memory. It serves one game only.
    /// There is none if the system will not give the memory.
    pub(crate) fn with_cache(bytes: usize) -> Option<Self> {
        Some(Self { cache: bytemuck::try_zeroed_vec(bytes / size_of::<[AtomicU64; 2]>()).ok()? })
    }

    /// The number of leaves `depth` plies down, counted on this thread. It saturates at `u64::MAX`.
    pub fn count(&self, position: &AnyGame, depth: u8) -> u64 {
        match depth {
            0 => return 1,
            1 => return position.count_moves(&mut Vec::new()) as u64,
            _ => {}
        }
        with_game!(position, position => Walk { perft: self, stack: Vec::new(), batch: Vec::new() }.count(&position, depth))
    }

    /// As [`count`](Self::count), on the current rayon pool.
    pub(crate) fn count_in_parallel(&self, position: &AnyGame, depth: u8) -> u64 {
        if depth < DEPTH_WORTH_SPLITTING {
            return self.count(position, depth);
        }
        self.cached(position, depth, || {
            let moves = position.legal_moves().into_par_iter();
            moves
                .map(|mv| self.count_in_parallel(&position.play(mv), depth - 1))
                .reduce(|| 0, u64::saturating_add)
        })
    }

    #[inline(always)]
    fn cached<G: Game>(&self, position: &G, depth: u8, count: impl FnOnce() -> u64) -> u64 {
        let slot = (!self.cache.is_empty()).then(|| {
            let key = mix(position.hash(), depth.into());
            (key, &self.cache[key as usize % self.cache.len()])
        });
        if let Some((key, [check, stored])) = slot {
            let known = stored.load(Relaxed);
            if check.load(Relaxed) ^ known == key {
                return known;
            }
        }
        let leaves = count();
        if let Some((key, [check, stored])) = slot {
            check.store(key ^ leaves, Relaxed);
            stored.store(leaves, Relaxed);
        }
        leaves
    }
}

/// One thread's way through the tree.
struct Walk<'a, G> {
    perft: &'a Perft,
    /// The moves of every position on the current path, one list after another.
    stack: Vec<Move>,
    /// Positions two plies from the leaves that have yet to be counted.
    batch: Vec<G>,
}

impl<G: Game> Walk<'_, G> {
    /// The exact count two or more plies below `position`. The batch must be empty, and is left so.
    fn count(&mut self, position: &G, depth: u8) -> u64 {
        match depth {
            2 => count_batch(&mut vec![*position], &mut self.stack),
            _ => self.perft.cached(position, depth, || {
                let counted = self.descend(position, depth);
                counted.saturating_add(count_batch(&mut self.batch, &mut self.stack))
            }),
        }
    }

    /// Returns the leaves counted on the way, which leaves out those still in the batch and takes
    /// in some that were there before.
    #[inline(always)]
    fn descend(&mut self, position: &G, depth: u8) -> u64 {
        call_with_best_isa!(Self::visit_children, self, position, depth)
    }

    #[inline(always)]
    fn visit_children(&mut self, position: &G, depth: u8) -> u64 {
        let first = self.stack.len();
        position.generate(&mut self.stack);
        let mut leaves = 0u64;
        if depth == 3 {
            for &mv in &self.stack[first..] {
                self.batch.push(position.play(mv));
            }
            if self.batch.len() >= BATCH {
                leaves = count_batch(&mut self.batch, &mut self.stack);
            }
        } else {
            let is_cached = depth > DEPTH_WORTH_CACHING && !self.perft.cache.is_empty();
            for index in first..self.stack.len() {
                let child = position.play(self.stack[index]);
                let below =
                    if is_cached { self.count(&child, depth - 1) } else { self.descend(&child, depth - 1) };
                leaves = leaves.saturating_add(below);
            }
        }
        self.stack.truncate(first);
        leaves
    }
}

#[inline(always)]
fn count_batch<G: Game>(batch: &mut Vec<G>, stack: &mut Vec<Move>) -> u64 {
    let leaves = with_best_isa(
        &**batch,
        stack,
        (),
        #[inline(always)]
        |batch, stack, ()| G::count_two_plies(batch, stack),
    );
    batch.clear();
    leaves
}
