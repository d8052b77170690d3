//! The positions of a slice that have the same men: a row for each placement of the mover's kings, and a column
//! for each of the enemy's.
//!
//! A king's move leads from a row of one grid to a column of its mirror. So each grid keeps the other's values turned
//! round, and a move is tried for a whole band of columns at once, in vectors of bytes.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use super::layers::Men;
use super::side::{LANES, Side, Step, WALL};
use crate::cpu::call_with_best_isa;
use crate::endgame::slice::Slice;
use crate::endgame::value::Value;
use crate::game::Move;
use crate::game::draughts::board::{Bitboard, Square, squares};

/// Runs a block for each lane, in a loop that the compiler turns into vector instructions.
macro_rules! each_lane {
    ($lane:ident < $count:ident => $body:expr) => {{
        let mut $lane = 0;
        while $lane < $count {
            $body;
            $lane += 1;
        }
    }};
}

/// What the positions with a choice of quiet moves start as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// A draw, unless a move that leaves the grid wins.
    Unsolved,
    AsStored,
}

/// Each list of bytes goes by band, row and lane. Where two pieces would share a square, the value is `ANY`.
#[derive(Default)]
pub struct Grid<'a> {
    men: Men,
    occupied: Bitboard,
    rows: usize,
    columns: usize,
    width: usize,
    values: Vec<u8>,
    /// The best of the moves that leave the grid: captures and men's moves.
    exits: Vec<u8>,
    /// All ones where a king's move may be played, and could be better.
    open: Vec<u8>,
    /// The value of a king's move to this row, by the mirror.
    arrivals: Vec<u8>,
    /// The bands whose arrivals have changed since they were swept.
    stale: Vec<bool>,
    steps: Vec<Step<'a>>,
    scratch: Vec<Move>,
}

/// A value that a sweep has changed.
#[derive(Clone, Copy)]
pub struct Change {
    pub row: usize,
    pub column: usize,
    pub old: Value,
    pub new: Value,
}

impl<'a> Grid<'a> {
    pub fn memory_for(slice: Slice) -> u64 {
        let groups = slice.groups();
        4 * groups[2].ranks() * groups[3].ranks().next_multiple_of(Side::width_for(slice) as u64)
    }

    /// `occupied` is the squares of these men.
    pub fn load(&mut self, side: &'a Side, (men, occupied): (Men, Bitboard), start: Start) {
        (self.men, self.occupied, self.width) = (men, occupied, side.width);
        (self.rows, self.columns) = (side.placements.count(2), side.placements.count(3));
        let bands = self.columns.div_ceil(self.width);
        for list in [&mut self.values, &mut self.exits, &mut self.open, &mut self.arrivals] {
            list.resize(bands * self.rows * self.width, 0);
        }
        self.stale.clear();
        self.stale.resize(bands, true);
        match self.width {
            1 => call_with_best_isa!(Self::load_bands::<1>, self, side, start),
            _ => call_with_best_isa!(Self::load_bands::<LANES>, self, side, start),
        }
    }

    #[inline(always)]
    fn load_bands<const N: usize>(&mut self, side: &'a Side, start: Start) {
        side.find_steps(self.men, self.occupied, &mut self.steps);
        let entries = side.tables.of(side.slice);
        for band in 0..self.stale.len() {
            let free = free_lanes::<N>(side, band);
            let lanes = self.lanes_in::<N>(band);
            for row in 0..self.rows {
                let kings = side.placements.set(2, row);
                let mut real = [if kings & self.occupied == 0 { u8::MAX } else { 0 }; N];
                for square in squares(if N == 1 { 0 } else { kings | self.occupied }) {
                    each_lane!(lane < N => real[lane] &= free[square.index()][lane]);
                }
                let first = side.placements.index([self.men[0], self.men[1], row, band * N]);
                let (mut values, mut open) = ([0; N], [0; N]);
                let stored = &entries.values[first..first + lanes];
                each_lane!(lane < lanes => values[lane] = stored[lane].load(Relaxed));
                let forced = entries.forced_from(first);
                each_lane!(lane < N => open[lane] = real[lane] & ((forced >> lane) as u8 & 1).wrapping_sub(1));
                let mut exits = if open == [0; N] { open } else { self.best_exits(side, [band, row], &open) };
                // With no king, nothing is left to find out.
                let least = if side.has_kings() { Value::DRAW } else { Value::ANY };
                each_lane!(lane < N => {
                    let unsolved = or_else(exits[lane].max(least.0), side.rules.blocked.0);
                    let is_quiet = open[lane] != 0;
                    let starts_afresh = is_quiet && start == Start::Unsolved;
                    values[lane] = real[lane] & if starts_afresh { unsolved } else { values[lane] };
                    exits[lane] = if is_quiet { exits[lane] } else { values[lane] };
                    open[lane] = if exits[lane] < Value::win(1).0 { open[lane] } else { 0 }
                });
                let at = band * self.rows + row;
                self.values.as_chunks_mut().0[at] = values;
                self.exits.as_chunks_mut().0[at] = exits;
                self.open.as_chunks_mut().0[at] = open;
            }
        }
    }

    #[inline(always)]
    fn best_exits<const N: usize>(
        &mut self,
        side: &Side,
        [band, row]: [usize; 2],
        open: &[u8; N],
    ) -> [u8; N] {
        let kings = side.placements.set(2, row);
        let lanes = self.lanes_in::<N>(band);
        let mut best = [0; N];
        for step in &self.steps {
            if step.to & kings != 0 {
                continue;
            }
            let first = step.first + band * N * step.stride + step.rank_of_kings(kings, row);
            let mut values = [0; N];
            each_lane!(lane < lanes => {
                let reply = step.entries.values.get(first + lane * step.stride).map_or(0, |reply| reply.load(Relaxed));
                values[lane] = step.before[usize::from(reply)]
            });
            let free = &free_lanes::<N>(side, band)[Square::first_of(step.to).index()];
            each_lane!(lane < N => best[lane] = best[lane].max(values[lane] & free[lane]));
        }
        if let Some(best_capture) = side.rules.best_free_capture {
            each_lane!(lane < lanes => if open[lane] != 0
                && let Some(position) = side.placements.position([self.men[0], self.men[1], row, band * N + lane])
            {
                best[lane] = best[lane].max(best_capture(position, side.tables, &mut self.scratch).0);
            });
        }
        best
    }

    #[inline(always)]
    fn lanes_in<const N: usize>(&self, band: usize) -> usize {
        if N == 1 { 1 } else { N.min(self.columns - band * N) }
    }

    /// Takes all the arrivals from the mirror's values.
    pub fn face(&mut self, side: &Side, mirror: &Self) {
        if !side.has_kings() {
            return;
        }
        let before = &side.rules.before_king_move;
        for (band, arrivals) in self.arrivals.chunks_exact_mut(self.rows * self.width).enumerate() {
            let columns = band * self.width..self.columns.min((band + 1) * self.width);
            let tiles =
                arrivals.chunks_mut(LANES * self.width).zip(mirror.values.chunks_exact(self.columns * LANES));
            for (arrivals, replies) in tiles {
                let replies = &replies.as_chunks::<LANES>().0[columns.clone()];
                for (row, arrivals) in (0..LANES).zip(arrivals.chunks_exact_mut(self.width)) {
                    for (arrival, replies) in arrivals.iter_mut().zip(replies) {
                        *arrival = before[usize::from(replies[row])];
                    }
                }
            }
        }
    }

    /// Takes a change in the mirror.
    #[inline(always)]
    pub fn learn(&mut self, side: &Side, change: Change) {
        let (band, lane) = if self.width == 1 { (0, 0) } else { (change.row / LANES, change.row % LANES) };
        self.arrivals[(band * self.rows + change.column) * self.width + lane] =
            side.rules.before_king_move[usize::from(change.new.0)];
        self.stale[band] = true;
    }

    pub fn is_stale(&self) -> bool {
        self.stale.contains(&true)
    }

    /// Gives each position of the stale bands the value of its best move.
    pub fn sweep(&mut self, side: &Side, mut tell: impl FnMut(Change)) {
        match self.width {
            1 => call_with_best_isa!(Self::sweep_bands::<1>, self, side, &mut tell),
            _ => call_with_best_isa!(Self::sweep_bands::<LANES>, self, side, &mut tell),
        }
    }

    #[inline(always)]
    fn sweep_bands<const N: usize>(&mut self, side: &Side, tell: &mut impl FnMut(Change)) {
        for band in 0..self.stale.len() {
            for row in 0..if std::mem::take(&mut self.stale[band]) { self.rows } else { 0 } {
                let at = band * self.rows + row;
                let open: [u8; N] = self.open.as_chunks().0[at];
                let mut new: [u8; N] = self.exits.as_chunks().0[at];
                if open != [0; N] {
                    let best = self.best_king_moves::<N>(side, band, row);
                    each_lane!(lane < N => {
                        new[lane] = or_else(new[lane].max(best[lane] & open[lane]), side.rules.blocked.0 & open[lane])
                    });
                }
                let old = std::mem::replace(&mut self.values.as_chunks_mut().0[at], new);
                if old != new {
                    let mut changed = 0;
                    each_lane!(lane < N => changed |= u64::from(old[lane] != new[lane]) << lane);
                    while changed != 0 {
                        let lane = changed.trailing_zeros() as usize % N;
                        tell(Change {
                            row,
                            column: band * N + lane,
                            old: Value(old[lane]),
                            new: Value(new[lane]),
                        });
                        changed &= changed - 1;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn best_king_moves<const N: usize>(&self, side: &Side, band: usize, row: usize) -> [u8; N] {
        let free = free_lanes::<N>(side, band);
        let arrivals = &self.arrivals.as_chunks::<N>().0[band * self.rows..][..self.rows];
        let (mut best, mut clear) = ([0; N], [0; N]);
        for mv in side.king_moves.from(row) {
            let free = &free[if mv.to.bit() & self.occupied == 0 { mv.to.index() } else { WALL }];
            let (arrival, afresh) = (&arrivals[mv.rank as usize], u8::from(mv.starts_line).wrapping_neg());
            each_lane!(lane < N => {
                clear[lane] = (clear[lane] | afresh) & free[lane];
                best[lane] = best[lane].max(arrival[lane] & clear[lane])
            });
        }
        best
    }

    pub fn store(&self, side: &Side) {
        let first = side.placements.index([self.men[0], self.men[1], 0, 0]);
        let entries = &side.tables.of(side.slice).values[first..][..self.rows * self.columns];
        if self.width == 1 {
            return store_all(entries, &self.values);
        }
        for (at, values) in self.values.as_chunks::<LANES>().0.iter().enumerate() {
            let (band, row) = (at / self.rows, at % self.rows);
            store_all(&entries[row * self.columns + band * LANES..(row + 1) * self.columns], values);
        }
    }
}

#[inline(always)]
fn free_lanes<'a, const N: usize>(side: &'a Side, band: usize) -> &'a [[u8; N]; 64] {
    &side.free.as_chunks().0.as_chunks().0[band]
}

#[inline(always)]
fn store_all(entries: &[AtomicU8], values: &[u8]) {
    let lanes = entries.len().min(values.len());
    each_lane!(lane < lanes => entries[lane].store(values[lane], Relaxed));
}

#[inline(always)]
fn or_else(value: u8, without_moves: u8) -> u8 {
    if value == Value::ANY.0 { without_moves } else { value }
}
