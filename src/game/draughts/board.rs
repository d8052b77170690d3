//! The geometry of the 50 dark squares in one `u64`.
//!
//! Two rows take 13 bits, three of them unused, so that every diagonal step is a shift by 6 or 7
//! and a step off the board lands on an unused bit:
//!
//! ```text
//!    0   1   2   3   4      squares  1- 5
//!  6   7   8   9  10        squares  6-10
//!   13  14  15  16  17      squares 11-15
//! 19  20  21  22  23        and so on, to bit 62
//! ```
//!
//! `size.rs` puts the 8×8 board inside it.

/// A set of squares.
pub type Bitboard = u64;

/// The five squares of a row, counted from 0 at the top.
#[inline(always)]
pub const fn row(index: u32) -> Bitboard {
    0b11111 << (index / 2 * 13 + index % 2 * 6)
}

pub const ALL_SQUARES: Bitboard = {
    let mut all = 0;
    let mut index = 0;
    while index < 10 {
        all |= row(index);
        index += 1;
    }
    all
};

/// One of the 50 squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The first square of a set that is not empty.
    #[inline(always)]
    pub fn first_of(set: Bitboard) -> Self {
        Self(set.trailing_zeros() as u8 % 64)
    }

    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        1 << self.0
    }

    /// The square's place in a bitboard, below 64.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % 64
    }

    /// Where a king here can slide in `direction`, and the piece that stops it, if any.
    #[inline(always)]
    pub fn slide(self, direction: Direction, occupied: Bitboard) -> Slide {
        let ray = RAYS[self.index()][direction as usize];
        let pieces = ray & occupied;
        let (before_blocker, blocker) = if direction.shift() > 0 {
            (pieces.wrapping_sub(1) & !pieces, pieces & pieces.wrapping_neg())
        } else {
            // The extra bit makes "no blocker" need no branch: bit 0 can only be a ray's last square.
            let nearest = 1 << (pieces | 1).ilog2();
            (u64::wrapping_neg(nearest) & !pieces, nearest & pieces)
        };
        Slide { reach: ray & before_blocker, blocker }
    }
}

#[derive(Clone, Copy)]
pub struct Slide {
    pub reach: Bitboard,
    pub blocker: Bitboard,
}

/// The squares of a set, from the top left.
#[inline(always)]
pub fn squares(set: Bitboard) -> Squares {
    Squares(Bits(set))
}

/// The members of a set, each as a set of one.
#[inline(always)]
pub fn bits(set: Bitboard) -> Bits {
    Bits(set)
}

pub struct Bits(Bitboard);

impl Iterator for Bits {
    type Item = Bitboard;

    #[inline(always)]
    fn next(&mut self) -> Option<Bitboard> {
        let lowest = self.0 & self.0.wrapping_neg();
        self.0 ^= lowest;
        if lowest == 0 { None } else { Some(lowest) }
    }
}

pub struct Squares(Bits);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        Some(Square::first_of(self.0.next()?))
    }
}

/// The board given half a turn, as the other player sees it.
#[inline(always)]
pub const fn turned(set: Bitboard) -> Bitboard {
    set.reverse_bits() >> 1
}

/// A direction, as White sees the board. Along a row or a column, a step is to the next dark square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    UpLeft,
    UpRight,
    DownLeft,
    DownRight,
    Up,
    Left,
    Right,
    Down,
}

impl Direction {
    /// The diagonals come first.
    pub const ALL: [Self; 8] = [
        Self::UpLeft,
        Self::UpRight,
        Self::DownLeft,
        Self::DownRight,
        Self::Up,
        Self::Left,
        Self::Right,
        Self::Down,
    ];

    #[inline(always)]
    const fn shift(self) -> i32 {
        match self {
            Self::UpLeft => -7,
            Self::UpRight => -6,
            Self::DownLeft => 6,
            Self::DownRight => 7,
            Self::Up => -13,
            Self::Left => -1,
            Self::Right => 1,
            Self::Down => 13,
        }
    }

    /// Moves every square of a set one step. The result may include unused bits.
    #[inline(always)]
    pub const fn step(self, set: Bitboard) -> Bitboard {
        self.steps(set, 1)
    }

    /// Shifts a set by `distance` steps. Squares that leave the board may come back onto it.
    #[inline(always)]
    pub const fn steps(self, set: Bitboard, distance: i32) -> Bitboard {
        let shift = self.shift() * distance;
        if shift > 0 { set << shift } else { set >> -shift }
    }

    #[inline(always)]
    pub const fn opposite(self) -> Self {
        Self::ALL[3 ^ self as usize]
    }

    /// The squares from which one step leads into `set`. The result may include unused bits.
    #[inline(always)]
    pub const fn back(self, set: Bitboard) -> Bitboard {
        self.opposite().step(set)
    }

    /// The two directions at right angles.
    #[inline(always)]
    pub const fn turns(self) -> [Self; 2] {
        match self {
            Self::UpLeft | Self::DownRight => [Self::UpRight, Self::DownLeft],
            Self::UpRight | Self::DownLeft => [Self::UpLeft, Self::DownRight],
            Self::Up | Self::Down => [Self::Left, Self::Right],
            Self::Left | Self::Right => [Self::Up, Self::Down],
        }
    }
}

/// Repeats a block for each diagonal, or for each direction in which some rules let a piece capture.
/// Unlike a loop, this is sure to make every shift a constant.
macro_rules! each_direction {
    ($name:ident capturing in $rules:ty => $body:block) => {{
        each_direction!($name => $body);
        if <$rules>::CAPTURES_STRAIGHT {
            each_direction!($name in Up Left Right Down => $body);
        }
    }};
    ($name:ident => $body:block) => {
        each_direction!($name in UpLeft UpRight DownLeft DownRight => $body)
    };
    ($name:ident in $($direction:ident)+ => $body:block) => {{
        $({
            let $name = $crate::game::draughts::board::Direction::$direction;
            $body
        })+
    }};
}
pub(crate) use each_direction;

/// For each square and direction, the squares from there to the edge.
static RAYS: [[Bitboard; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let origin = entry / 8;
        let direction = Direction::ALL[entry % 8];
        let mut square = 1 << origin;
        while square != 0 {
            square = direction.step(square) & ALL_SQUARES;
            rays[origin][direction as usize] |= square;
        }
        entry += 1;
    }
    rays
};
