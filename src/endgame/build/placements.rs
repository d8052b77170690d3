//! Where the pieces of each rank stand. A build sees every slice with White to move.

use crate::endgame::slice::Slice;
use crate::game::draughts::board::Bitboard;
use crate::game::draughts::{Draughts, KingRuns, Position, Rules, Run, WHITE};

/// The digits of an index: the ranks of the mover's men, the enemy's men, the mover's kings and the enemy's kings.
pub type Ranks = [usize; 4];

/// For each digit, by rank.
pub struct Placements(pub [Vec<(Bitboard, Run)>; 4]);

impl Placements {
    pub fn new(slice: Slice) -> Self {
        let groups = slice.groups();
        Self([0, 1, 2, 3].map(|digit| {
            (0..groups[digit].ranks()).map(|rank| groups[digit].unrank(rank, digit % 2 == 1)).collect()
        }))
    }

    #[inline(always)]
    pub fn count(&self, digit: usize) -> usize {
        self.0[digit].len()
    }

    #[inline(always)]
    pub fn set(&self, digit: usize, rank: usize) -> Bitboard {
        self.0[digit][rank].0
    }

    #[inline(always)]
    pub fn index(&self, ranks: Ranks) -> usize {
        ((ranks[0] * self.count(1) + ranks[1]) * self.count(2) + ranks[2]) * self.count(3) + ranks[3]
    }

    pub fn ranks(&self, mut index: usize) -> Ranks {
        let mut ranks = [0; 4];
        for digit in (0..4).rev() {
            (index, ranks[digit]) = (index / self.count(digit), index % self.count(digit));
        }
        ranks
    }

    /// There is none if two pieces would share a square.
    #[inline(always)]
    pub fn position(&self, ranks: Ranks) -> Option<Position> {
        let (men, enemy_men) = (self.set(0, ranks[0]), self.set(1, ranks[1]));
        let (kings, enemy_kings) = (self.set(2, ranks[2]), self.set(3, ranks[3]));
        let (own, enemy) = (men | kings, enemy_men | enemy_kings);
        let position = Position { own, enemy, kings: kings | enemy_kings, turn: WHITE };
        (men & kings | enemy_men & enemy_kings | own & enemy == 0).then_some(position)
    }

    #[inline(always)]
    pub fn game<R: Rules>(&self, ranks: Ranks) -> Option<Draughts<R>> {
        let mut game = Draughts::new(self.position(ranks)?);
        game.runs = KingRuns { own: self.0[2][ranks[2]].1, enemy: self.0[3][ranks[3]].1 };
        Some(game)
    }
}
