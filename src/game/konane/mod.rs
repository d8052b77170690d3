//! Kōnane, on boards from 2×2 to 20×20.

mod jumps;
mod layout;
mod notation;
mod picture;
mod symmetry;

use jumps::Ends;
pub use jumps::Jumps;
pub use layout::{Cell, Cells, Large, Size, Small};
pub use notation::{size_named, size_of_position};

use super::{Game, Move, MoveKey, Player};

const BLACK: Player = Player::First;
const WHITE: Player = Player::Second;

/// A position whose board fits the set type `C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Konane<C> {
    own: Side<C>,
    enemy: Side<C>,
    size: Size,
    turn: Player,
    /// How many of the two opening removals are still to be made.
    removals_left: u8,
}

/// The cells of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Side<C> {
    stones: C,
    holes: C,
}

impl<C: Cells> Konane<C> {
    /// The initial position.
    pub fn full(size: Size) -> Self {
        Self::new(size, BLACK, |_| true)
    }

    /// The position with stones wherever `has_stone` says.
    fn new(size: Size, turn: Player, has_stone: impl Fn(Cell) -> bool) -> Self {
        let side = |player: Player| Side::<C> {
            stones: size.select(player.index(), &has_stone),
            holes: size.select(player.index(), |cell| !has_stone(cell)),
        };
        let (own, enemy) = (side(turn), side(turn.opponent()));
        let removals_left = 2u32.saturating_sub(own.holes.count() + enemy.holes.count()) as u8;
        Self { own, enemy, size, turn, removals_left }
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    pub fn own_jumps(&self) -> Jumps<C> {
        Jumps::new(self.own.stones, self.own.holes, self.enemy.stones, self.turn)
    }

    /// The jumps that the other side would have if it were to move.
    #[inline(always)]
    pub fn enemy_jumps(&self) -> Jumps<C> {
        Jumps::new(self.enemy.stones, self.enemy.holes, self.own.stones, self.turn.opponent())
    }

    /// Black's stones, and White's.
    #[inline(always)]
    pub fn stones(&self) -> [C; 2] {
        let (own, enemy) = (self.own.stones, self.enemy.stones);
        if self.turn == BLACK { [own, enemy] } else { [enemy, own] }
    }

    pub fn has_stone(&self, cell: Cell) -> bool {
        let side = if cell.colour() == self.turn.index() { self.own } else { self.enemy };
        side.stones & C::bit(cell.index::<C>()) != C::NONE
    }

    /// The moves are played as they are found, with no list of them.
    #[inline(always)]
    fn count_replies_to_jumps(&self) -> u64 {
        let mut count = 0;
        self.own_jumps().for_each(
            #[inline(always)]
            |ends| count += u64::from(self.play(ends.pack()).own_jumps().count()),
        );
        count
    }

    #[cold]
    fn count_two_plies_of_opening(&self, scratch: &mut Vec<Move>) -> u64 {
        super::count_two_plies_in_turn(&[*self], scratch)
    }

    #[inline(always)]
    fn removable(&self) -> C {
        removable(self.size, self.turn, self.enemy.holes)
    }
}

/// The stones that may be removed, during the opening. Given the whole position, it would keep every position
/// out of the registers.
#[cold]
fn removable<C: Cells>(size: Size, turn: Player, enemy_holes: C) -> C {
    if turn == BLACK {
        return size.select(BLACK.index(), |cell| size.edges_at(cell) == 2 || size.is_central(cell));
    }
    let hole = Cell::from_index::<C>(enemy_holes.lowest(), BLACK.index());
    size.select(WHITE.index(), |cell| cell.column.abs_diff(hole.column) + cell.row.abs_diff(hole.row) == 1)
}

impl<C: Cells> Game for Konane<C> {
    #[inline(always)]
    fn turn(&self) -> Player {
        self.turn
    }

    #[inline(always)]
    fn generate(&self, moves: &mut Vec<Move>) {
        if self.removals_left > 0 {
            for cell in self.removable().indices() {
                moves.push(Ends { from: cell, to: cell }.pack());
            }
        } else {
            self.own_jumps().generate(moves);
        }
    }

    #[inline(always)]
    fn play(&self, mv: Move) -> Self {
        let ends = Ends::of(mv);
        let changed = C::bit(ends.from) | C::bit(ends.to);
        let victims = ends.victims::<C>(self.turn);
        Self {
            own: Side { stones: self.enemy.stones ^ victims, holes: self.enemy.holes ^ victims },
            enemy: Side { stones: self.own.stones ^ changed, holes: self.own.holes ^ changed },
            size: self.size,
            turn: self.turn.opponent(),
            removals_left: self.removals_left.saturating_sub(1),
        }
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let frame = self.size.width() << 16 | self.size.height() << 8 | self.turn as u32;
        self.enemy.stones.mixed_into(self.own.stones.mixed_into(super::hash::mix(0, frame.into())))
    }

    #[inline(always)]
    fn move_key(&self, mv: Move) -> MoveKey {
        // Every move of a small board has a key of its own. The odd factor scatters a large one's.
        let ends = Ends::of(mv);
        MoveKey::new((ends.from * 67 + ends.to) as usize)
    }

    #[inline(always)]
    fn count_moves(&self, _scratch: &mut Vec<Move>) -> usize {
        (if self.removals_left > 0 { self.removable().count() } else { self.own_jumps().count() }) as usize
    }

    #[inline(always)]
    fn count_two_plies(positions: &[Self], scratch: &mut Vec<Move>) -> u64 {
        let mut count = 0;
        for position in positions {
            if position.removals_left > 0 {
                count += position.count_two_plies_of_opening(scratch);
            } else {
                count += position.count_replies_to_jumps();
            }
        }
        count
    }

    #[inline(always)]
    fn has_moves(&self) -> bool {
        self.removals_left > 0 || self.own_jumps().movable() != C::NONE
    }
}
