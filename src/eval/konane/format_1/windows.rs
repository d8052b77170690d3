//! The 4×4 windows of a board, and the pattern of stones in each.
//!
//! A window is read turned or mirrored so that an edge that it touches is at its top, and a second one
//! at its left. So three tables serve every window of every board. A cell's place fixes its stone's
//! colour, and a pattern needs only one bit a cell.

use crate::game::Player;
use crate::game::konane::{Cell, Cells, Konane, Size};
use crate::sorting::sort_by_key;

pub const SIDE: u32 = 4;
pub const PATTERNS: usize = 1 << (SIDE * SIDE);
/// A table for windows that touch no edge, one edge and two.
pub const ENTRIES: usize = 3 * PATTERNS;
/// Windows are updated this many at a time, in a few vector registers. A 10×10 board has 49.
const GROUP: usize = 64;

pub fn fit(size: Size) -> bool {
    size.width().min(size.height()) >= SIDE
}

#[derive(Clone, Copy)]
pub struct Window {
    /// The cell of each bit of the pattern, row by row.
    pub cells: [Cell; 16],
    /// Where its table starts.
    pub table: u32,
}

impl Window {
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let (last_left, last_top) = (size.width() - SIDE, size.height() - SIDE);
        (0..=last_top).flat_map(move |top| {
            (0..=last_left).map(move |left| {
                let (at_side, at_end) = (left == 0 || left == last_left, top == 0 || top == last_top);
                let along = |first: u32, is_at_edge: bool, step: u32| {
                    first + if is_at_edge && first > 0 { SIDE - 1 - step } else { step }
                };
                let cells = std::array::from_fn(|bit| {
                    let (across, down) = (bit as u32 % SIDE, bit as u32 / SIDE);
                    let (across, down) = if at_side && !at_end { (down, across) } else { (across, down) };
                    Cell { column: along(left, at_side, across), row: along(top, at_end, down) }
                });
                Self { cells, table: (u32::from(at_side) + u32::from(at_end)) * PATTERNS as u32 }
            })
        })
    }

    /// The side whose point of view its entry takes.
    pub fn colour(&self) -> usize {
        self.cells[0].colour()
    }

    #[cfg(test)]
    fn entry(&self, has_stone: impl Fn(Cell) -> bool) -> u32 {
        self.cells
            .iter()
            .enumerate()
            .fold(self.table, |entry, (bit, &cell)| entry | u32::from(has_stone(cell)) << bit)
    }
}

/// The entry of every window, for the last position that it was shown.
pub struct Patterns<C> {
    stones: [C; 2],
    /// Black's windows, then White's.
    entries: Vec<[u32; GROUP]>,
    windows: [usize; 2],
    /// By group and cell number, the cell's bit in each window.
    bits: Vec<Vec<Row>>,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([u16; GROUP]);

impl<C: Cells> Patterns<C> {
    pub fn new(size: Size) -> Self {
        let mut windows: Vec<Window> = Window::all(size).collect();
        sort_by_key(&mut windows, Window::colour);
        let groups = windows.len().div_ceil(GROUP);
        let black = windows.partition_point(|window| window.colour() == 0);
        let mut entries = vec![[0; GROUP]; groups];
        let mut bits = vec![vec![Row([0; GROUP]); (size.height() * C::STRIDE) as usize]; groups];
        for (at, window) in windows.iter().enumerate() {
            entries[at / GROUP][at % GROUP] = window.table;
            for (bit, cell) in window.cells.iter().enumerate() {
                let number = 2 * cell.index::<C>() as usize + cell.colour();
                bits[at / GROUP][number].0[at % GROUP] = 1 << bit;
            }
        }
        Self { stones: [C::NONE; 2], entries, windows: [black, windows.len()], bits }
    }

    #[inline(always)]
    pub fn update(&mut self, position: &Konane<C>) {
        let now = position.stones();
        let before = std::mem::replace(&mut self.stones, now);
        for (entries, bits) in self.entries.iter_mut().zip(&self.bits) {
            let mut flips = [0; GROUP];
            for colour in 0..2 {
                for index in (now[colour] ^ before[colour]).indices() {
                    for (flip, bit) in flips.iter_mut().zip(&bits[2 * index as usize + colour].0) {
                        *flip ^= bit;
                    }
                }
            }
            for (entry, &flip) in entries.iter_mut().zip(&flips) {
                *entry ^= u32::from(flip);
            }
        }
    }

    /// The entries that take `player`'s point of view, and the others.
    #[inline(always)]
    pub fn by_colour(&self, player: Player) -> [&[u32]; 2] {
        let (black, white) = self.entries.as_flattened()[..self.windows[1]].split_at(self.windows[0]);
        if player == Player::First { [black, white] } else { [white, black] }
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::game::konane::{Large, Small};
    use crate::game::{Game, Notation};

    fn check<C: Cells>(name: &str) {
        let mut rng = SmallRng::seed_from_u64(1);
        let start = Konane::<C>::start(name).unwrap();
        let mut patterns = Patterns::new(start.size());
        for _ in 0..5 {
            let next = |game: &Konane<C>| game.legal_moves().choose(&mut rng).map(|&mv| game.play(mv));
            for position in std::iter::successors(Some(start), next) {
                patterns.update(&position);
                let plain = |colour| -> Vec<u32> {
                    let windows = Window::all(start.size()).filter(|window| window.colour() == colour);
                    windows.map(|window| window.entry(|cell| position.has_stone(cell))).collect()
                };
                assert_eq!(patterns.by_colour(Player::First), [plain(0), plain(1)], "{name}");
            }
        }
    }

    #[test]
    fn updated_patterns_are_those_read_cell_by_cell() {
        ["konane-4x4", "konane-7x5", "konane-8x9", "konane"].into_iter().for_each(check::<Small>);
        ["konane-11x4", "konane-20x20"].into_iter().for_each(check::<Large>);
    }
}
