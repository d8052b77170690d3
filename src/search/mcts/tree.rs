//! The tree's memory: two halves of a fixed arena. The tree grows in one. When that is full, or
//! the game moves on, the part worth keeping is copied to the other. Nodes may share their children.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use super::copy::{Copier, Unfinished};
use super::node::Node;
use super::transpositions::Transpositions;
use crate::game::{Game, Move};
use crate::search::control::Stopped;
use crate::search::memory::LargeArray;
use crate::search::root::Root;

/// How far below the last root a new one is looked for.
const PLIES_TO_NEW_ROOT: usize = 2;
/// One byte in this many goes to finding transpositions.
const TRANSPOSITIONS_SHARE: usize = 32;
const FEWEST_ALLOCATIONS: usize = 1024;
/// Visits are halved before they can overflow.
pub const MOST_VISITS: u32 = 1 << 31;

pub struct Tree {
    arena: LargeArray<Node>,
    pub transpositions: Transpositions,
    /// Where the half in use begins.
    half: usize,
    next_free: CachePadded<AtomicUsize>,
    root: usize,
}

impl Tree {
    pub fn new(bytes: usize) -> io::Result<Self> {
        let addressable = (u32::MAX as usize - 1).saturating_mul(size_of::<Node>());
        let transpositions = Transpositions::new(bytes / TRANSPOSITIONS_SHARE)?;
        let arena = LargeArray::new((bytes - bytes / TRANSPOSITIONS_SHARE).min(addressable))?;
        Ok(Self { arena, transpositions, half: 0, next_free: AtomicUsize::new(1).into(), root: 0 })
    }

    #[inline]
    pub fn root(&self) -> &Node {
        &self.arena[self.root]
    }

    #[inline]
    pub fn children(&self, node: &Node) -> &[Node] {
        &self.arena[node.children()]
    }

    fn capacity(&self) -> usize {
        self.arena.len() / 2
    }

    /// Room for `needed` nodes, and up to `wanted` if the tree is large, unless the half in use is full.
    pub fn allocate(&self, needed: usize, wanted: usize) -> Option<Range<usize>> {
        let count = needed.max(wanted.min(self.capacity() / FEWEST_ALLOCATIONS));
        let first = self.next_free.fetch_add(count, Relaxed);
        (first + count <= self.half + self.capacity()).then_some(first..first + count)
    }

    #[inline]
    pub fn nodes(&self, range: Range<usize>) -> &[Node] {
        &self.arena[range]
    }

    pub fn needs_pruning(&self) -> bool {
        self.next_free.load(Relaxed) > self.half + self.capacity() || self.root().visits() >= MOST_VISITS
    }

    /// Moves the root to `new_root`, keeping its subtree if the tree that grew from `old_root` has one.
    pub fn set_root<G: Game>(&mut self, old_root: Option<&Root<G>>, new_root: &Root<G>) {
        match old_root.and_then(|old_root| self.find(self.root, old_root, new_root, PLIES_TO_NEW_ROOT)) {
            Some(index) if !self.arena[index].children().is_empty() => self.root = index,
            _ => {
                (self.half, self.root, self.next_free) = (0, 0, AtomicUsize::new(1).into());
                self.transpositions.clear();
                self.root().reset(Move::default(), 0.5, 1.0, None);
            }
        }
    }

    fn find<G: Game>(&self, index: usize, here: &Root<G>, wanted: &Root<G>, plies: usize) -> Option<usize> {
        if here == wanted {
            return Some(index);
        }
        let plies = plies.checked_sub(1)?;
        let mut expanded =
            self.arena[index].children().filter(|&child| !self.arena[child].children().is_empty());
        expanded.find_map(|child| self.find(child, &here.after(self.arena[child].mv()), wanted, plies))
    }

    /// Copies the most visited part of the tree to the other half, leaving most of that free.
    /// If it is stopped on the way, the tree stays as it was.
    pub fn prune(&mut self, is_graph: bool, must_stop: &(dyn Fn() -> bool + Sync)) -> Result<(), Stopped> {
        let other = self.capacity() - self.half;
        let room = other..other + (self.capacity() / 2).max(1 + self.root().children().len());
        let mut fewest_visits = 4;
        let end = loop {
            match Copier::new(&self.arena, room.clone(), fewest_visits, is_graph).run(self.root, must_stop) {
                Ok(end) => break end,
                Err(Unfinished::Stopped) => return Err(Stopped),
                Err(Unfinished::OutOfRoom) => {
                    fewest_visits = fewest_visits.saturating_mul(4).max(self.likely_threshold());
                }
            }
        };
        (self.half, self.root, self.next_free) = (other, other, AtomicUsize::new(end).into());
        self.transpositions.clear();
        if self.root().visits() >= MOST_VISITS {
            self.arena[other..end].iter().for_each(Node::halve);
        }
        Ok(())
    }

    fn likely_threshold(&self) -> u32 {
        (u64::from(self.root().visits()) * 64 / self.capacity() as u64).try_into().unwrap_or(u32::MAX)
    }
}
