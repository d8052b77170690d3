//! Kōnane, on boards from 1×3 to 20×20.

mod grid;
mod jumps;
mod layout;
mod notation;
mod picture;
mod symmetry;

pub use grid::looks_like_rows;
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
    usual_turn: Player,
    /// Whether the top left cell is White's. That changes the sides' names, and nothing in the bits.
    is_inverse: bool,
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
        Self::new(size, BLACK, false, |_| true)
    }

    /// The position with stones wherever `has_stone` says.
    fn new(size: Size, turn: Player, is_inverse: bool, has_stone: impl Fn(Cell) -> bool) -> Self {
        let usual_turn = swapped_if(is_inverse, turn);
        let side = |player: Player| Side::<C> {
            stones: size.select(player.index(), &has_stone),
            holes: size.select(player.index(), |cell| !has_stone(cell)),
        };
        let (own, enemy) = (side(usual_turn), side(usual_turn.opponent()));
        let removals_left = 2u32.saturating_sub(own.holes.count() + enemy.holes.count()) as u8;
        Self { own, enemy, size, usual_turn, is_inverse, removals_left }
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The side to move, if the one with the top left cell is called Black, as in the bits and the nets.
    #[inline(always)]
    pub fn usual_turn(&self) -> Player {
        self.usual_turn
    }

    pub fn owner(&self, cell: Cell) -> Player {
        owner(cell, self.is_inverse)
    }

    #[inline(always)]
    pub fn own_jumps(&self) -> Jumps<C> {
        Jumps::new(self.own.stones, self.own.holes, self.enemy.stones, self.usual_turn)
    }

    /// The jumps that the other side would have if it were to move.
    #[inline(always)]
    pub fn enemy_jumps(&self) -> Jumps<C> {
        Jumps::new(self.enemy.stones, self.enemy.holes, self.own.stones, self.usual_turn.opponent())
    }

    /// The mover's jumps now, those that it might have after any one of them, and after any two. Each set takes
    /// only stones that those before it do not.
    #[inline(always)]
    pub fn jumps_in_a_row(&self) -> [Jumps<C>; 3] {
        let player = self.usual_turn;
        let first = self.own_jumps();
        let (holes, enemy) = (self.own.holes | first.movable(), self.enemy.stones & !first.victims(player));
        let second = Jumps::new(first.stones | first.landings(), holes, enemy, player);
        let (holes, enemy) = (holes | second.movable(), enemy & !second.victims(player));
        let third = Jumps::new(second.stones | second.landings(), holes, enemy, player);
        [first, second, third]
    }

    /// How many of the two opening removals are still to be made.
    #[inline(always)]
    pub fn removals_left(&self) -> u8 {
        self.removals_left
    }

    /// The stones of the top left cell's colour, and the others.
    #[inline(always)]
    pub fn stones(&self) -> [C; 2] {
        let (own, enemy) = (self.own.stones, self.enemy.stones);
        if self.usual_turn == BLACK { [own, enemy] } else { [enemy, own] }
    }

    pub fn has_stone(&self, cell: Cell) -> bool {
        let side = if cell.colour() == self.usual_turn.index() { self.own } else { self.enemy };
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
        removable(self.size, self.usual_turn, self.enemy.holes)
    }
}

fn owner(cell: Cell, is_inverse: bool) -> Player {
    swapped_if(is_inverse, [BLACK, WHITE][cell.colour()])
}

#[inline(always)]
fn swapped_if(is_inverse: bool, player: Player) -> Player {
    if is_inverse { player.opponent() } else { player }
}

/// The stones that may be removed, during the opening. Given the whole position, it would keep every position
/// out of the registers.
#[cold]
fn removable<C: Cells>(size: Size, turn: Player, enemy_holes: C) -> C {
    if enemy_holes == C::NONE {
        return size.select(turn.index(), |cell| size.may_be_first_hole(cell));
    }
    let hole = Cell::from_index::<C>(enemy_holes.lowest(), turn.opponent().index());
    size.select(turn.index(), |cell| cell.column.abs_diff(hole.column) + cell.row.abs_diff(hole.row) == 1)
}

impl<C: Cells> Game for Konane<C> {
    #[inline(always)]
    fn turn(&self) -> Player {
        swapped_if(self.is_inverse, self.usual_turn)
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
        let victims = ends.victims::<C>(self.usual_turn);
        Self {
            own: Side { stones: self.enemy.stones ^ victims, holes: self.enemy.holes ^ victims },
            enemy: Side { stones: self.own.stones ^ changed, holes: self.own.holes ^ changed },
            size: self.size,
            usual_turn: self.usual_turn.opponent(),
            is_inverse: self.is_inverse,
            removals_left: self.removals_left.saturating_sub(1),
        }
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let frame = self.size.width() << 16 | self.size.height() << 8 | self.usual_turn as u32;
        let frame = frame | u32::from(self.is_inverse) << 1;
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
