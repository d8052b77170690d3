//! The last few plies of a proof, where the net and the shared table cost more than they save.

use super::Solvable;
use crate::cpu::vectorised;
use crate::game::Move;

/// Few enough to stay in the processor's second cache.
const SLOTS: usize = 1 << 15;
/// Moves are weighed this many at a time, which the compiler does in one vector.
const LANES: usize = 4;
/// With less reach than this, a move is searched sooner than the others are looked up.
const LEAST_REACH_TO_LOOK_UP: u64 = 50;
/// A position that takes more was not as easy as it looked.
pub const MOST_NODES: u32 = 1 << 12;

pub struct Finisher {
    /// Keys, with whether the side to move wins in place of the lowest bit.
    known: Box<[u128; SLOTS]>,
    /// The moves of every position on the current path, one list after another.
    moves: Vec<Move>,
    /// For each of those, the reach that it leaves the other side, above its own index.
    ranks: Vec<u64>,
    nodes_left: u32,
}

impl Finisher {
    pub fn new() -> Self {
        Self { known: bytemuck::zeroed_box(), moves: Vec::new(), ranks: Vec::new(), nodes_left: 0 }
    }

    /// Whether the side to move wins, unless that takes over [`MOST_NODES`], and the nodes that it took.
    #[inline(always)]
    pub fn run<G: Solvable>(&mut self, position: &G) -> (Option<bool>, u32) {
        self.nodes_left = MOST_NODES;
        (self.wins(position), MOST_NODES - self.nodes_left)
    }

    #[inline(always)]
    fn wins<G: Solvable>(&mut self, position: &G) -> Option<bool> {
        let key = position.own_key();
        if let Some(wins) = self.look_up(key) {
            return Some(wins);
        }
        self.nodes_left = self.nodes_left.checked_sub(1)?;
        let wins = vectorised(
            &mut *self,
            position,
            #[inline(always)]
            |finisher, position| {
                let first = finisher.moves.len();
                let wins = finisher.try_moves(position, first);
                finisher.moves.truncate(first);
                finisher.ranks.truncate(first);
                wins
            },
        )?;
        self.known[slot(key)] = key & !1 | u128::from(wins);
        Some(wins)
    }

    #[inline(always)]
    fn look_up(&self, key: u128) -> Option<bool> {
        let known = self.known[slot(key)];
        (known | 1 == key | 1).then_some(known & 1 == 1)
    }

    /// Those that leave the other side least reach go first.
    #[inline(always)]
    fn try_moves<G: Solvable>(&mut self, position: &G, first: usize) -> Option<bool> {
        position.generate(&mut self.moves);
        let end = self.moves.len();
        if end == first {
            return Some(false);
        }
        let mut best = self.rank(position, first, end);
        let reach = best >> u32::BITS;
        if reach == 0 || reach >= LEAST_REACH_TO_LOOK_UP && self.has_known_win(position, first, end) {
            return Some(true);
        }
        while best != u64::MAX {
            let index = best as u32 as usize;
            if !self.wins(&position.play(self.moves[index]))? {
                return Some(true);
            }
            (self.ranks[index], best) = (u64::MAX, u64::MAX);
            for &rank in &self.ranks[first..end] {
                best = best.min(rank);
            }
        }
        Some(false)
    }

    /// Returns the least rank. The last vector is filled up with copies of the first move.
    #[inline(always)]
    fn rank<G: Solvable>(&mut self, position: &G, first: usize, end: usize) -> u64 {
        self.moves.extend_from_slice(&[self.moves[first]; LANES]);
        let mut best = u64::MAX;
        let mut at = first;
        while at < end {
            let moves = &self.moves[at..at + LANES];
            let mut ranks = [0; LANES];
            for lane in 0..LANES {
                ranks[lane] = position.play(moves[lane]).reach() << u32::BITS | (at + lane) as u64;
                best = best.min(ranks[lane]);
            }
            self.ranks.extend_from_slice(&ranks);
            at += LANES;
        }
        self.moves.truncate(at);
        best
    }

    #[inline(always)]
    fn has_known_win<G: Solvable>(&self, position: &G, first: usize, end: usize) -> bool {
        let mut is_known = false;
        for &mv in &self.moves[first..end] {
            is_known |= self.look_up(position.play(mv).own_key()) == Some(false);
        }
        is_known
    }
}

#[inline(always)]
fn slot(key: u128) -> usize {
    (key >> u64::BITS) as usize % SLOTS
}
