//! Kōnane, as the solver sees it.

use super::Solvable;
use crate::game::AnyGame;
use crate::game::hash::mix;
use crate::game::konane::{Cells, Konane};

/// With more holes than this, two positions of one proof are hardly ever reflections of each other.
const MOST_HOLES_FOR_SYMMETRY: u32 = 9;

// What makes up reach. The weights are those that best picked the move with the smallest proof.
const PER_MOVABLE_STONE: u64 = 10;
const PER_LANDING_CELL: u64 = 14;
const PER_VICTIM_OF_TWO_JUMPS: u64 = 12;
const PER_VICTIM_OF_A_THIRD: u64 = 6;
const PER_STONE_MOVABLE_AFTER_ONE: u64 = 5;

impl<C: Cells> Solvable for Konane<C>
where
    Self: Into<AnyGame>,
{
    #[inline(always)]
    fn key(&self) -> u128 {
        if holes(self) <= MOST_HOLES_FOR_SYMMETRY { least_key(self) } else { self.own_key() }
    }

    /// Two hashes that take the stones in opposite orders, from different seeds.
    #[inline(always)]
    fn own_key(&self) -> u128 {
        let [black, white] = self.stones();
        let size = self.size();
        let frame = u64::from(size.width() << 16 | size.height() << 8 | self.usual_turn() as u32);
        let halves = [
            white.mixed_into(black.mixed_into(mix(1 << 32, frame))),
            black.mixed_into(white.mixed_into(mix(2 << 32, frame))),
        ];
        u128::from(halves[0]) << 64 | u128::from(halves[1])
    }

    fn length(&self) -> i32 {
        // A game ends with about two fifths of the board still covered.
        (cells(self) * 3 / 5) as i32 - holes(self) as i32
    }

    #[inline(always)]
    fn reach(&self) -> u64 {
        let [first, second, third] = self.jumps_in_a_row();
        let count = |cells: C| u64::from(cells.count());
        let player = self.usual_turn();
        PER_MOVABLE_STONE * count(first.movable())
            + PER_LANDING_CELL * count(first.landings())
            + PER_VICTIM_OF_TWO_JUMPS * count(first.victims(player) | second.victims(player))
            + PER_VICTIM_OF_A_THIRD * count(third.victims(player))
            + PER_STONE_MOVABLE_AFTER_ONE * count(second.movable() & first.stones)
            + u64::from(self.removals_left())
    }
}

#[inline(always)]
fn cells<C: Cells>(position: &Konane<C>) -> u32 {
    position.size().width() * position.size().height()
}

#[inline(always)]
fn holes<C: Cells>(position: &Konane<C>) -> u32 {
    let [black, white] = position.stones();
    cells(position) - black.count() - white.count()
}

#[cold]
fn least_key<C: Cells>(position: &Konane<C>) -> u128
where
    Konane<C>: Solvable,
{
    position.images().map(|image| image.own_key()).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::game::konane::{Large, Small};
    use crate::game::{Game, Notation};

    fn check<C: Cells>(name: &str)
    where
        Konane<C>: Solvable,
    {
        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..50 {
            let next = |game: &Konane<C>| game.legal_moves().choose(&mut rng).map(|&mv| game.play(mv));
            for position in std::iter::successors(Konane::<C>::start(name).ok(), next) {
                assert_eq!(position.reach() == 0, position.legal_moves().is_empty(), "{position:?}");
            }
        }
    }

    #[test]
    fn only_a_position_with_no_move_has_no_reach() {
        ["konane-1x7", "konane-2x2", "konane-7x5", "konane"].into_iter().for_each(check::<Small>);
        check::<Large>("konane-13x11");
    }
}
