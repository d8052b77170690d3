//! One side's jumps, for all its stones at once.

use super::layout::Cells;
use crate::game::{Move, Player};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Right,
    Down,
    Left,
    Up,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    /// How a stone's bit index changes with one jump.
    #[inline(always)]
    fn offset<C: Cells>(self) -> i32 {
        [1, C::STRIDE as i32, -1, -(C::STRIDE as i32)][self as usize]
    }

    #[inline(always)]
    pub fn jump<C: Cells>(self, set: C) -> C {
        shift(set, self.offset::<C>())
    }

    #[inline(always)]
    pub fn back<C: Cells>(self, set: C) -> C {
        shift(set, -self.offset::<C>())
    }
}

#[inline(always)]
fn shift<C: Cells>(set: C, offset: i32) -> C {
    if offset > 0 { set << offset.unsigned_abs() } else { set >> offset.unsigned_abs() }
}

/// A Kōnane move by the bit indices of its ends. A removal starts and ends on the same cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ends {
    pub from: u32,
    pub to: u32,
}

impl Ends {
    #[inline(always)]
    pub fn of(mv: Move) -> Self {
        Self { from: u32::from(mv.0 as u8), to: u32::from((mv.0 >> 8) as u8) }
    }

    #[inline(always)]
    pub fn pack(self) -> Move {
        Move(u64::from(self.from | self.to << 8))
    }

    /// The enemy stones that this jump by `player` passes over.
    #[inline(always)]
    pub fn victims<C: Cells>(self, player: Player) -> C {
        let (low, high) = (self.from.min(self.to), self.from.max(self.to));
        let span = C::bit(high) - C::bit(low);
        let along_column = (span & C::COLUMN << low) << (C::STRIDE / 2);
        std::hint::select_unpredictable(high - low < C::STRIDE, span, along_column) << player as u32
    }
}

/// The stones of one side, and where they could jump from.
pub struct Jumps<C> {
    pub stones: C,
    /// By direction, the cells with an enemy stone next to them and an empty cell behind it.
    take_offs: [C; 4],
}

impl<C: Cells> Jumps<C> {
    #[inline(always)]
    pub fn new(stones: C, holes: C, enemy: C, player: Player) -> Self {
        // With this, the neighbour to the right has the same index for both colours. The bit that
        // White loses is a corner, which cannot be jumped.
        let right = enemy >> player as u32;
        // With a loop here, the compiler would not put several positions in one vector.
        let take_offs = [
            right & Direction::Right.back(holes),
            right >> (C::STRIDE / 2) & Direction::Down.back(holes),
            right << 1 & Direction::Left.back(holes),
            right << (C::STRIDE / 2 + 1) & Direction::Up.back(holes),
        ];
        Self { stones, take_offs }
    }

    /// Those of `stones` that can jump in `direction`.
    #[inline(always)]
    pub fn able(&self, stones: C, direction: Direction) -> C {
        stones & self.take_offs[direction as usize]
    }

    /// The stones that can jump.
    #[inline(always)]
    pub fn movable(&self) -> C {
        self.stones & (self.take_offs[0] | self.take_offs[1] | self.take_offs[2] | self.take_offs[3])
    }

    /// The cells where a single jump can end.
    #[inline(always)]
    pub fn landings(&self) -> C {
        let [right, down, left, up] = self.take_offs;
        Direction::Right.jump(self.stones & right)
            | Direction::Down.jump(self.stones & down)
            | Direction::Left.jump(self.stones & left)
            | Direction::Up.jump(self.stones & up)
    }

    /// The enemy stones that a single jump can take. `player` is the side that jumps.
    #[inline(always)]
    pub fn victims(&self, player: Player) -> C {
        let [right, down, left, up] = self.take_offs;
        let stones = self.stones;
        let half_row = C::STRIDE / 2;
        (stones & right
            | (stones & down) << half_row
            | (stones & left) >> 1
            | (stones & up) >> (half_row + 1))
            << player as u32
    }

    #[inline(always)]
    pub fn generate(&self, moves: &mut Vec<Move>) {
        self.for_each(
            #[inline(always)]
            |ends| moves.push(ends.pack()),
        );
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Ends)) {
        for direction in Direction::ALL {
            let mut landings = direction.jump(self.able(self.stones, direction));
            let mut offset = direction.offset::<C>();
            while landings != C::NONE {
                for to in landings.indices() {
                    visit(Ends { from: to.wrapping_add_signed(-offset), to });
                }
                landings = direction.jump(self.able(landings, direction));
                offset += direction.offset::<C>();
            }
        }
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        let mut jumpers = self.take_offs;
        let mut count = 0;
        for direction in Direction::ALL {
            jumpers[direction as usize] = self.able(self.stones, direction);
        }
        // Two jumps a round: triple jumps are rare enough for the branch to be well predicted.
        loop {
            for direction in Direction::ALL {
                let jumpers = &mut jumpers[direction as usize];
                for _ in 0..2 {
                    count += jumpers.count();
                    *jumpers = self.able(direction.jump(*jumpers), direction);
                }
            }
            if jumpers[0] | jumpers[1] | jumpers[2] | jumpers[3] == C::NONE {
                return count;
            }
        }
    }
}
