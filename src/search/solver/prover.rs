//! One thread of a proof. The threads walk the same tree, and each leaves for last the moves that
//! another is busy with (ABDADA).

use super::{Proofs, Solvable};
use crate::cpu::call_tuned;
use crate::eval::Score;
use crate::game::Move;
use crate::search::alphabeta::{View, Worker};
use crate::search::control::{Monitor, Stopped};
use crate::search::root::Root;

/// The difficulties up to which a position gets no table or order, no evaluation of its children, and
/// no search of them.
const MOST_UNAIDED: i32 = 3;
const MOST_UNWEIGHED: i32 = 6;
const MOST_UNSEARCHED: i32 = 24;
/// The least difficulty at which threads keep out of each other's way.
const LEAST_SHARED: i32 = 12;
/// In the order of moves, each reply counts as this many hundredths of score.
const REPLY_WEIGHT: i32 = 60;
/// A result that took this many nodes goes into the checkpoint.
const MILESTONE_NODES: u64 = 1 << 22;

#[derive(Clone, Copy)]
struct Child<G> {
    position: G,
    key: u128,
    mv: Move,
    /// The lowest is tried first.
    rank: i32,
}

pub struct Prover<'a, G: Solvable> {
    worker: Worker<'a, G>,
    proofs: &'a Proofs,
    /// The children of every position on the current path, one list after another.
    children: Vec<Child<G>>,
    nodes: u64,
}

impl<'a, G: Solvable> Prover<'a, G> {
    pub fn new(&position: &G, proofs: &'a Proofs, table: View<'a>, monitor: &'a Monitor<'a>) -> Self {
        let worker = Worker::new(table, &Root { position, earlier: Vec::new() }, monitor);
        Self { worker, proofs, children: Vec::new(), nodes: 0 }
    }

    /// `None` if every move loses.
    pub fn winning_move(&mut self, position: &G) -> Result<Option<Move>, Stopped> {
        self.choose(position, None, position.difficulty())
    }

    /// The worth of a position to the side to move, by a heuristic search.
    pub fn foresee(&mut self, position: &G, depth: i16) -> Result<Score, Stopped> {
        self.worker.score(position, depth)
    }

    #[inline(always)]
    fn wins(&mut self, position: &G, key: u128) -> Result<bool, Stopped> {
        let difficulty = position.difficulty();
        if difficulty <= MOST_UNAIDED {
            return self.wins_unaided(position, ());
        }
        if let Some(wins) = self.proofs.probe(key) {
            return Ok(wins);
        }
        let (nodes, is_shared) = (self.nodes, difficulty >= LEAST_SHARED);
        if is_shared {
            self.proofs.set_busy(key, true);
        }
        let found = self.choose(position, Some(key), difficulty);
        if is_shared {
            self.proofs.set_busy(key, false);
        }
        let wins = found?.is_some();
        self.proofs.store(key, wins, self.nodes - nodes);
        if self.nodes - nodes >= MILESTONE_NODES {
            self.proofs.record(position, wins);
        }
        Ok(wins)
    }

    /// With a `key`, a win that another thread finds first may come with the wrong move.
    #[inline(always)]
    fn choose(&mut self, position: &G, key: Option<u128>, difficulty: i32) -> Result<Option<Move>, Stopped> {
        self.visit()?;
        let first = self.children.len();
        let found = match self.expand(position, difficulty)? {
            None => self.try_children(first, key, difficulty >= LEAST_SHARED)?,
            at_once => at_once,
        };
        self.children.truncate(first);
        Ok(found)
    }

    /// Lists the children whose result is open, best first, unless a move is known to win.
    #[inline(always)]
    fn expand(&mut self, position: &G, difficulty: i32) -> Result<Option<Move>, Stopped> {
        let (first, moves) = (self.children.len(), &mut self.worker.leaves.moves);
        moves.clear();
        position.generate(moves);
        for &mv in moves.iter() {
            let child = position.play(mv);
            let (key, replies) = (child.key(), child.count_moves(&mut Vec::new()) as i32);
            if replies == 0 {
                return Ok(Some(mv));
            }
            self.proofs.prefetch(key);
            self.children.push(Child { position: child, key, mv, rank: replies * REPLY_WEIGHT });
        }
        let mut kept = first;
        for index in first..self.children.len() {
            let child = self.children[index];
            match self.proofs.probe(child.key) {
                Some(false) => return Ok(Some(child.mv)),
                Some(true) => {}
                None => {
                    self.children[kept] = child;
                    kept += 1;
                }
            }
        }
        self.children.truncate(kept);
        if difficulty > MOST_UNWEIGHED && kept > first + 1 {
            self.weigh(first, difficulty)?;
        }
        self.children[first..].sort_unstable_by_key(|child| child.rank);
        Ok(None)
    }

    /// Adds each child's worth to its rank. The larger the proof, the deeper it pays to look first.
    #[inline(always)]
    fn weigh(&mut self, first: usize, difficulty: i32) -> Result<(), Stopped> {
        let depth = (difficulty - MOST_UNSEARCHED) as i16;
        for index in first..self.children.len() {
            let child = self.children[index].position;
            let score =
                if depth > 0 { self.foresee(&child, depth)? } else { self.worker.leaves.estimate(&child) };
            self.children[index].rank += score.hundredths();
        }
        Ok(())
    }

    #[inline(always)]
    fn try_children(
        &mut self,
        first: usize,
        key: Option<u128>,
        is_shared: bool,
    ) -> Result<Option<Move>, Stopped> {
        let (listed, mut index) = (self.children.len(), first);
        while let Some(&child) = self.children.get(index) {
            // The first move usually wins, so a thread helps with it rather than go on to the second.
            let may_wait = is_shared && index > first && index < listed;
            index += 1;
            if may_wait && self.proofs.is_busy(child.key) {
                self.children.push(child);
            } else if let Some(wins) = key.filter(|_| is_shared).and_then(|key| self.proofs.probe(key)) {
                return Ok(wins.then_some(child.mv));
            } else if !call_tuned!(Self::wins, &mut *self, &child.position, child.key)? {
                return Ok(Some(child.mv));
            }
        }
        Ok(None)
    }

    /// The last few plies, where a table or an order costs more than it saves.
    #[inline(always)]
    fn wins_unaided(&mut self, position: &G, (): ()) -> Result<bool, Stopped> {
        self.visit()?;
        let first = self.worker.leaves.moves.len();
        position.generate(&mut self.worker.leaves.moves);
        let mut wins = self.worker.leaves.moves[first..].iter().any(|&mv| !position.play(mv).has_moves());
        while !wins && self.worker.leaves.moves.len() > first {
            let child = position.play(self.worker.leaves.moves.pop().unwrap_or_default());
            wins = !call_tuned!(Self::wins_unaided, &mut *self, &child, ())?;
        }
        self.worker.leaves.moves.truncate(first);
        Ok(wins)
    }

    #[inline(always)]
    fn visit(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        self.worker.leaves.nodes.visit()
    }
}
