//! Keeping many threads off the same cache lines. Every playout passes the top of the tree and takes
//! new nodes, so on their own those two would hold the search to about twenty threads.

use std::ops::Range;

use super::node::Node;
use super::tree::Tree;

/// However many threads there are, they write to a busy line about as often as this many would.
const UNHINDERED_THREADS: usize = 4;
/// A node is busy once a sample would change its visits by less than one in this many.
const SAMPLES_WHEN_BUSY: u32 = 64;

/// One thread's share of the writing.
pub struct Traffic {
    /// One playout in this many is a sample, which counts for all of them at the busy nodes.
    stride: u32,
    until_sample: u32,
    spare_nodes: Range<usize>,
}

impl Traffic {
    pub fn new(threads: usize) -> Self {
        Self { stride: (threads / UNHINDERED_THREADS).max(1) as u32, until_sample: 0, spare_nodes: 0..0 }
    }

    #[inline(always)]
    pub fn begin_playout(&mut self) {
        self.until_sample = self.until_sample.checked_sub(1).unwrap_or(self.stride - 1);
    }

    /// The visits that this playout counts for at `node`.
    #[inline(always)]
    pub fn weight(&self, node: &Node) -> u32 {
        if node.visits() < SAMPLES_WHEN_BUSY * self.stride {
            1
        } else if self.until_sample == 0 {
            self.stride
        } else {
            0
        }
    }

    /// Room for `count` siblings, unless the tree is full.
    #[inline(always)]
    pub fn allocate(&mut self, tree: &Tree, count: usize) -> Option<Range<usize>> {
        if self.spare_nodes.len() < count {
            self.spare_nodes = tree.allocate(count, count * self.stride as usize)?;
        }
        self.spare_nodes.start += count;
        Some(self.spare_nodes.start - count..self.spare_nodes.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixty_four_threads_count_every_visit_in_a_sixteenth_of_the_writes() {
        let mut traffic = Traffic::new(64);
        let node: Node = bytemuck::Zeroable::zeroed();
        let mut writes = 0;
        for _ in 0..160_000 {
            traffic.begin_playout();
            writes += u32::from(traffic.weight(&node) > 0);
            node.begin_visits(traffic.weight(&node));
        }
        assert_eq!((node.visits(), writes), (160_000, 1024 + (160_000 - 1024) / 16));
    }
}
