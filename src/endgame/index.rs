//! Where a position is in its slice.
//!
//! Each of the four groups of like pieces is ranked on its own among its possible placements, as its
//! owner sees the board (the combinatorial number system). The ranks are the digits of the index.
//! Entries where groups overlap are wasted, but they compress to almost nothing, and moving one piece
//! changes only one digit. Where a king's moves in a row are limited, they are part of the kings' rank.

use super::slice::{MOST_PIECES, Slice};
use crate::game::draughts::board::{Bitboard, Square, squares, turned};
use crate::game::draughts::{Draughts, Rules, Run, Size, WHITE};

/// `BINOMIAL[k][n]` is the number of ways to choose k of n.
static BINOMIAL: [[u64; 64]; MOST_PIECES as usize] = {
    let mut table = [[0; 64]; MOST_PIECES as usize];
    table[0] = [1; 64];
    let mut entry = 64;
    while entry < 64 * table.len() {
        let (k, n) = (entry / 64, entry % 64);
        table[k][n] = if n == 0 { 0 } else { table[k][n - 1] + table[k - 1][n - 1] };
        entry += 1;
    }
    table
};

/// Some men, or some kings, of one side.
#[derive(Clone, Copy)]
pub struct Group {
    pub count: usize,
    size: Size,
    /// A man is never on the row where it would be crowned.
    first_place: usize,
    pub has_runs: bool,
}

impl Group {
    #[inline(always)]
    pub fn men(size: Size, count: u8) -> Self {
        Self {
            count: usize::from(count % MOST_PIECES),
            size,
            first_place: size.squares_in_a_row(),
            has_runs: false,
        }
    }

    #[inline(always)]
    pub fn kings(size: Size, count: u8, has_runs: bool) -> Self {
        Self { count: usize::from(count % MOST_PIECES), size, first_place: 0, has_runs }
    }

    /// The squares that one of them may stand on.
    #[inline(always)]
    pub fn place_count(self) -> usize {
        self.size.square_count() - self.first_place
    }

    #[inline(always)]
    pub fn placements(self) -> u64 {
        BINOMIAL[self.count][self.place_count() % 64]
    }

    /// The number of ranks: each placement with no run, and then with each run of each king.
    #[inline(always)]
    pub fn ranks(self) -> u64 {
        self.placements() * if self.has_runs { 1 + self.count as u64 * u64::from(Run::LONGEST) } else { 1 }
    }

    /// What a run of `moves` by `king`, one of `set`, adds to the rank of that placement.
    #[inline(always)]
    pub fn run_rank(self, set: Bitboard, king: Bitboard, moves: u8) -> u64 {
        let kings_before = (set & king.wrapping_sub(1)).count_ones();
        if moves == 0 {
            0
        } else {
            self.placements() * u64::from(kings_before * u32::from(Run::LONGEST) + u32::from(moves))
        }
    }

    /// The pieces and the run that have this rank, seen from their own side or else turned round.
    pub fn unrank(self, rank: u64, is_turned: bool) -> (Bitboard, Run) {
        let set = self.placement(rank % self.placements());
        let longest = u64::from(Run::LONGEST);
        let on_board = |set| if is_turned { turned(set) } else { set };
        let run = (rank / self.placements()).checked_sub(1).and_then(|run| {
            let king = squares(set).nth((run / longest) as usize)?;
            Some(Run::new(Square::first_of(on_board(king.bit())), (run % longest) as u8 + 1))
        });
        (on_board(set), run.unwrap_or_default())
    }

    /// The rank of a placement, as White's pieces.
    #[inline(always)]
    pub fn rank(self, set: Bitboard) -> u64 {
        let mut rank = 0;
        for (before, square) in squares(set).enumerate() {
            let ways = &BINOMIAL[(before + 1) % BINOMIAL.len()];
            rank += ways[self.size.place_of(square).wrapping_sub(self.first_place) % 64];
        }
        rank
    }

    /// The places of a placement's pieces, highest first, counted from the group's first square.
    pub fn places(self, mut rank: u64) -> impl Iterator<Item = usize> {
        (1..=self.count).rev().map(move |k| {
            let place = BINOMIAL[k].partition_point(|&ways| ways <= rank) - 1;
            rank -= BINOMIAL[k][place];
            place
        })
    }

    /// The placement with this rank, as White's pieces.
    fn placement(self, rank: u64) -> Bitboard {
        let squares = self.places(rank).filter_map(|place| self.size.square_at(self.first_place + place));
        squares.fold(0, |set, square| set | square.bit())
    }
}

/// The index whose digits are these ranks.
#[inline(always)]
pub fn combine(groups: &[Group; 4], ranks: [u64; 4]) -> u64 {
    ((ranks[0] * groups[1].ranks() + ranks[1]) * groups[2].ranks() + ranks[2]) * groups[3].ranks() + ranks[3]
}

#[inline(always)]
pub fn locate<R: Rules>(game: &Draughts<R>) -> (Slice, u64) {
    let position = &game.position;
    let slice = Slice::of(position, &R::SET);
    let groups = slice.groups();
    let kings = position.kings;
    let black_kings = turned(position.kings);
    let [(own, own_kings), (enemy, enemy_kings)] = if position.turn == WHITE {
        [(position.own, kings), (turned(position.enemy), black_kings)]
    } else {
        [(turned(position.own), black_kings), (position.enemy, kings)]
    };
    let mut ranks = [
        groups[0].rank(own & !own_kings),
        groups[1].rank(enemy & !enemy_kings),
        groups[2].rank(own & own_kings),
        groups[3].rank(enemy & enemy_kings),
    ];
    if R::KING_MOVES_ARE_LIMITED {
        let runs = [(own & own_kings, game.runs.own), (enemy & enemy_kings, game.runs.enemy)];
        for (side, (set, run)) in runs.into_iter().enumerate() {
            let king = if (side == 0) == (position.turn == WHITE) { run.king() } else { turned(run.king()) };
            ranks[2 + side] += groups[2 + side].run_rank(set, king, run.moves());
        }
    }
    (slice, combine(&groups, ranks))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Layout;
    use crate::game::catalogue::{Frisian, International, Russian};
    use crate::game::draughts::{KingRuns, Position};

    /// The position at an index, unless two pieces would share a square.
    fn position_at<R: Rules>(slice: Slice, mut index: u64, is_black: bool) -> Option<Draughts<R>> {
        let mut digits = [(0, Run::NONE); 4];
        for (place, group) in slice.groups().into_iter().enumerate().rev() {
            digits[place] = group.unrank(index % group.ranks(), (place % 2 == 1) != is_black);
            index /= group.ranks();
        }
        let sets = digits.map(|(set, _)| set);
        let turn = if is_black { WHITE.opponent() } else { WHITE };
        let mut game = Draughts::new(Position {
            own: sets[0] | sets[2],
            enemy: sets[1] | sets[3],
            kings: sets[2] | sets[3],
            turn,
        });
        game.runs = KingRuns { own: digits[2].1, enemy: digits[3].1 };
        (game.position.occupied().count_ones() == u32::from(slice.pieces())).then_some(game)
    }

    fn check_index<R: Rules>() {
        let mut rng = SmallRng::seed_from_u64(1);
        let slices = Slice::up_to(MOST_PIECES, Layout::of(&R::SET));
        assert_eq!(slices.len(), 406);
        for slice in slices {
            let samples =
                (0..300).map(|_| rng.random_range(0..slice.entries())).chain([0, slice.entries() - 1]);
            let found: Vec<_> =
                samples.filter_map(|index| Some((index, position_at::<R>(slice, index, false)?))).collect();
            assert!(found.len() > 60);
            for (index, white) in found {
                assert_eq!(locate(&white), (slice, index));
                assert_eq!(locate(&position_at::<R>(slice, index, true).unwrap()), (slice, index));
                assert_eq!(slice.has_exact_distances(), white.position.draw_limit::<International>() < 50);
            }
        }
    }

    #[test]
    fn the_index_goes_both_ways_up_to_eight_pieces_and_ignores_colour() {
        check_index::<International>();
        check_index::<Frisian>();
        check_index::<Russian>();
    }
}
