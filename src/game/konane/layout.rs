//! How Kōnane's cells map to bits.
//!
//! Number the cells row by row, with an odd number of columns that includes a spare one. Black's
//! cells are then the even numbers and White's the odd. A stone never leaves its colour of cell,
//! so each side needs only every second number, and a 10×10 board takes one `u64` a side.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use ethnum::U256;

use crate::game::hash::mix;

/// A set of one side's cells. Bit `n` is cell number `2n` for Black, and `2n + 1` for White.
pub trait Cells:
    Copy
    + Debug
    + Eq
    + Hash
    + Send
    + Sync
    + 'static
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Sub<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const NONE: Self;
    const ONE: Self;
    /// The longest side of a board that fits.
    const MAX_SIDE: u32;
    /// Cell numbers from one row to the next, and so bits from a cell to the one two rows down.
    const STRIDE: u32 = Self::MAX_SIDE + 1;
    /// Every `STRIDE`-th bit: where a stone on bit 0 can get to by jumping down.
    const COLUMN: Self;

    fn count(self) -> u32;
    fn lowest(self) -> u32;
    fn mixed_into(self, hash: u64) -> u64;

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::ONE << index
    }

    #[inline(always)]
    fn indices(self) -> Indices<Self> {
        Indices(self)
    }
}

pub struct Indices<C>(C);

impl<C: Cells> Iterator for Indices<C> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0 == C::NONE {
            return None;
        }
        let index = self.0.lowest();
        self.0 = self.0 & (self.0 - C::ONE);
        Some(index)
    }
}

/// Boards up to 10×10.
pub type Small = u64;
/// Boards up to 20×20.
pub type Large = U256;

impl Cells for Small {
    const NONE: Self = 0;
    const ONE: Self = 1;
    const MAX_SIDE: u32 = 10;
    const COLUMN: Self = every_nth_bit(0, Self::STRIDE) as u64;

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn mixed_into(self, hash: u64) -> u64 {
        mix(hash, self)
    }
}

impl Cells for Large {
    const NONE: Self = U256::ZERO;
    const ONE: Self = U256::ONE;
    const MAX_SIDE: u32 = 20;
    const COLUMN: Self = U256::from_words(
        every_nth_bit(Self::STRIDE - 128 % Self::STRIDE, Self::STRIDE),
        every_nth_bit(0, Self::STRIDE),
    );

    #[inline(always)]
    fn count(self) -> u32 {
        self.count_ones()
    }

    #[inline(always)]
    fn lowest(self) -> u32 {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn mixed_into(self, hash: u64) -> u64 {
        let with = |hash, half: u128| mix(mix(hash, half as u64), (half >> 64) as u64);
        with(with(hash, self.0[0]), self.0[1])
    }
}

const fn every_nth_bit(first: u32, step: u32) -> u128 {
    if first < 128 { 1 << first | every_nth_bit(first + step, step) } else { 0 }
}

/// A cell, by its column from the left and its row from the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub column: u32,
    pub row: u32,
}

impl Cell {
    /// 0 for the colour of the top left cell, which this file calls Black, and 1 for the other.
    pub fn colour(self) -> usize {
        (self.column + self.row) as usize % 2
    }

    /// The cell's bit in the set of its colour.
    pub fn index<C: Cells>(self) -> u32 {
        (self.row * C::STRIDE + self.column) / 2
    }

    #[inline(always)]
    pub fn from_index<C: Cells>(index: u32, colour: usize) -> Self {
        let number = 2 * index + colour as u32;
        Self { column: number % C::STRIDE, row: number / C::STRIDE }
    }
}

/// A board's width and height, each from 1 to 20, with a stone to spare after the opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    pub const USUAL: Self = Self { width: 10, height: 10 };

    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        let sides = 1..=Large::MAX_SIDE as usize;
        if sides.contains(&width) && sides.contains(&height) && width * height > 2 {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(format!(
                "a board of {width}x{height} is out of range (a side is 1 to 20 cells, and a board 3 or more)"
            ))
        }
    }

    #[inline(always)]
    pub fn width(self) -> u32 {
        self.width.into()
    }

    #[inline(always)]
    pub fn height(self) -> u32 {
        self.height.into()
    }

    pub fn fits<C: Cells>(self) -> bool {
        self.width().max(self.height()) <= C::MAX_SIDE
    }

    /// Every cell, row by row from the top left.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.height()).flat_map(move |row| (0..self.width()).map(move |column| Cell { column, row }))
    }

    /// The cells of one colour that pass `test`.
    pub fn select<C: Cells>(self, colour: usize, test: impl Fn(Cell) -> bool) -> C {
        let chosen = self.cells().filter(|&cell| cell.colour() == colour && test(cell));
        chosen.fold(C::NONE, |set, cell| set | C::bit(cell.index::<C>()))
    }

    /// How many of the board's edges the cell touches: 2 for a corner.
    pub fn edges_at(self, cell: Cell) -> u32 {
        let is_end = |place: u32, side: u32| u32::from(place == 0 || place == side - 1);
        is_end(cell.column, self.width()) + is_end(cell.row, self.height())
    }

    /// Whether it is in a corner or in the centre.
    pub fn may_be_first_hole(self, cell: Cell) -> bool {
        let is_middle = |place: u32, side: u32| place == side / 2 || place == (side - 1) / 2;
        self.edges_at(cell) == 2 || is_middle(cell.column, self.width()) && is_middle(cell.row, self.height())
    }
}
