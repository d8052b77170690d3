//! Copying the most visited part of a tree, a ply at a time. Every thread takes part: on one, this
//! would hold the search to about twenty.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::DashMap;
use rayon::prelude::*;

use super::node::Node;

const PARENTS_PER_TASK: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub enum Unfinished {
    Stopped,
    OutOfRoom,
}

/// A node that has been copied, but not yet its children.
#[derive(Clone, Copy)]
struct Parent {
    original: usize,
    copy: usize,
}

#[derive(Default)]
struct Task {
    next_ply: Vec<Parent>,
    /// Copies whose children another has taken, each with that other.
    twins: Vec<(usize, usize)>,
}

pub struct Copier<'a> {
    arena: &'a [Node],
    room: Range<usize>,
    next_free: AtomicUsize,
    fewest_visits: u32,
    /// Where nodes may share children: by the original of a first child, the copy that has taken them.
    owners: Option<DashMap<usize, usize>>,
}

impl<'a> Copier<'a> {
    /// It will keep the children of the root, and of each kept node with `fewest_visits` or more.
    pub fn new(arena: &'a [Node], room: Range<usize>, fewest_visits: u32, is_graph: bool) -> Self {
        let next_free = AtomicUsize::new(room.start + 1);
        Self { arena, room, next_free, fewest_visits, owners: is_graph.then(DashMap::new) }
    }

    /// Copies `root` to the start of the room, and returns where the whole copy ends.
    pub fn run(self, root: usize, must_stop: &(dyn Fn() -> bool + Sync)) -> Result<usize, Unfinished> {
        self.arena[self.room.start].copy_from(&self.arena[root]);
        let mut ply = vec![Parent { original: root, copy: self.room.start }];
        while !ply.is_empty() {
            let work =
                |parents| if must_stop() { Err(Unfinished::Stopped) } else { self.copy_children(parents) };
            let tasks: Vec<Task> = ply.par_chunks(PARENTS_PER_TASK).map(work).collect::<Result<_, _>>()?;
            tasks.par_iter().flat_map_iter(|task| &task.twins).for_each(|&(twin, owner)| {
                self.arena[twin].set_children(self.arena[owner].children());
            });
            ply = tasks.into_iter().flat_map(|task| task.next_ply).collect();
        }
        Ok(self.next_free.into_inner())
    }

    fn copy_children(&self, parents: &[Parent]) -> Result<Task, Unfinished> {
        let mut task = Task::default();
        let mut families = Vec::with_capacity(parents.len());
        for &Parent { original, copy } in parents {
            let children = self.arena[original].children();
            match self.owners.as_ref().map(|owners| *owners.entry(children.start).or_insert(copy)) {
                Some(owner) if owner != copy => task.twins.push((copy, owner)),
                _ => families.push((copy, children)),
            }
        }
        let count = families.iter().map(|(_, children)| children.len()).sum();
        let mut next = self.next_free.fetch_add(count, Relaxed);
        if next + count > self.room.end {
            return Err(Unfinished::OutOfRoom);
        }
        for (parent, children) in families {
            let copies = next..next + children.len();
            self.arena[parent].set_children(copies.clone());
            next = copies.end;
            for (original, copy) in children.zip(copies) {
                let child = &self.arena[original];
                self.arena[copy].copy_from(child);
                if child.visits() >= self.fewest_visits && !child.children().is_empty() {
                    task.next_ply.push(Parent { original, copy });
                }
            }
        }
        Ok(task)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::prelude::*;

    use super::*;
    use crate::game::Move;

    const FAMILY: usize = 4;
    const NODES: usize = 1 + 10_000 * FAMILY;
    const FEWEST_VISITS: u32 = 3;

    /// A tree in the first half of an arena. Each node's move is its index.
    fn random_tree(rng: &mut SmallRng, is_graph: bool) -> Box<[Node]> {
        let arena: Box<[Node]> = bytemuck::zeroed_slice_box(2 * NODES);
        for (index, node) in arena[..NODES].iter().enumerate() {
            node.reset(Move(index as u64), rng.random(), rng.random(), None);
            node.begin_visits(rng.random_range(0..30));
            let family = index + if is_graph { rng.random_range(0..3) } else { 0 };
            if (family + 1) * FAMILY < NODES {
                node.set_children(1 + family * FAMILY..1 + (family + 1) * FAMILY);
            }
        }
        arena
    }

    /// Walks both trees plainly. `places` gathers where each family was copied to.
    fn compare(arena: &[Node], original: usize, copy: usize, places: &mut HashMap<usize, usize>) {
        let facts = |node: &Node| (node.mv(), node.visits(), node.mean_result(), node.prior());
        assert_eq!(facts(&arena[original]), facts(&arena[copy]));
        let is_kept = original == 0 || arena[original].visits() >= FEWEST_VISITS;
        let (children, copies) = (arena[original].children(), arena[copy].children());
        assert_eq!(copies.len(), if is_kept { children.len() } else { 0 });
        if !copies.is_empty() {
            match places.insert(children.start, copies.start) {
                Some(earlier) => assert_eq!(earlier, copies.start),
                None => children.zip(copies).for_each(|(child, copy)| compare(arena, child, copy, places)),
            }
        }
    }

    #[test]
    fn a_copy_on_many_threads_has_what_a_plain_walk_finds_and_no_more() {
        let mut rng = SmallRng::seed_from_u64(1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
        for is_graph in [false, true].repeat(5) {
            let arena = random_tree(&mut rng, is_graph);
            let mut places = HashMap::new();
            let copy = |end, must_stop| {
                pool.install(|| {
                    Copier::new(&arena, NODES..end, FEWEST_VISITS, is_graph).run(0, &|| must_stop)
                })
            };
            let end = copy(2 * NODES, false).unwrap();
            compare(&arena, 0, NODES, &mut places);
            assert_eq!(end, NODES + 1 + places.len() * FAMILY);
            assert!(places.len() > PARENTS_PER_TASK);
            assert_eq!(copy(end - 1, false), Err(Unfinished::OutOfRoom));
            assert_eq!(copy(end, true), Err(Unfinished::Stopped));
        }
    }
}
