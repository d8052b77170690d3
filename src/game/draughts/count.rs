//! The number of a position's moves, with no branch and no table, so that a loop over positions
//! becomes vector code.
//!
//! Moves are known only by where they end: a set of squares for each direction of the last step.
//! That is exact unless two captures run together, or one is long enough to come round on itself.

use super::board::{ALL_SQUARES, Bitboard, Direction, each_direction};
use super::jumps::Jumps;
use super::position::WHITE;
use super::rules::Fmjd;
use crate::game::Player;

/// Stands for a count that could not be worked out.
pub const UNSETTLED: u64 = 1 << 32;

/// By diagonal.
pub type Sets = [Bitboard; 4];

/// Every square for the directions in which `player`'s men move, and none for the others.
pub fn forward(player: Player) -> Sets {
    let up = if player == WHITE { ALL_SQUARES } else { 0 };
    [up, up, ALL_SQUARES ^ up, ALL_SQUARES ^ up]
}

/// The number of legal moves, or [`UNSETTLED`] if a capture may be longer than is followed:
/// one jump, or three if it `GOES_ON`.
#[inline(always)]
pub fn count_moves<const HAS_KINGS: bool, const GOES_ON: bool>(
    [own, enemy, kings]: [Bitboard; 3],
    forward: Sets,
) -> u64 {
    let kings = if HAS_KINGS { own & kings } else { 0 };
    let men = own ^ kings;
    let board = Board::new(enemy, ALL_SQUARES & !(own | enemy));
    let mut ends = [0; 4];
    let mut captures = Captures::NONE;
    each_direction!(direction => {
        let reach = board.slide(kings, direction);
        ends[direction as usize] = direction.step(men & forward[direction as usize]) & board.empty | reach;
        captures.by_men[direction as usize] = board.jumps.landings(men, direction);
        captures.by_kings[direction as usize] = board.landings_beyond(kings | reach, direction);
    });
    ends = captures.ends_or(ends);
    let mut lifted = 0;
    // Written out, since an inner loop would stop the compiler from using vectors.
    if GOES_ON {
        let doubles = captures.extended(&board);
        captures = doubles.extended(&board);
        ends = captures.ends_or(doubles.ends_or(ends));
        // A fourth jump is the first that can cross the square that the piece came from.
        lifted = kings | men & board.jumps.all_take_offs();
    }
    let doubts = captures.joined | captures.unfinished(&Board::new(enemy, board.empty | lifted));
    let moves = ends[0].count_ones() + ends[1].count_ones() + ends[2].count_ones() + ends[3].count_ones();
    if doubts != 0 { UNSETTLED } else { moves.into() }
}

/// Where the captures of one length end.
struct Captures {
    by_men: Sets,
    by_kings: Sets,
    /// Squares where one bit has come to stand for two captures.
    joined: Bitboard,
}

impl Captures {
    const NONE: Self = Self { by_men: [0; 4], by_kings: [0; 4], joined: 0 };

    #[inline(always)]
    fn ends_or(&self, mut shorter: Sets) -> Sets {
        let mut any = 0;
        each_direction!(direction => {
            any |= self.by_men[direction as usize] | self.by_kings[direction as usize];
        });
        each_direction!(direction => {
            let at = direction as usize;
            shorter[at] = self.by_men[at] | self.by_kings[at] | if any == 0 { shorter[at] } else { 0 };
        });
        shorter
    }

    /// The captures that are one jump longer.
    #[inline(always)]
    fn extended(&self, board: &Board) -> Self {
        let mut next = Self { joined: self.joined, ..Self::NONE };
        each_direction!(direction => {
            let [ahead, left, right] = arrivals(&self.by_men, direction);
            let by_men = board.jumps.landings(ahead | left | right, direction);
            next.joined |= (left & right | (left | right) & ahead) & board.jumps.take_offs(direction);

            let [ahead, left, right] = arrivals(&self.by_kings, direction);
            let ahead = ahead | board.slide(left | right, direction);
            let by_kings = board.landings_beyond(ahead | left | right, direction);
            next.joined |= (left & right | (left | right) & ahead) & board.approaches(direction);

            next.joined |= by_men & by_kings;
            (next.by_men[direction as usize], next.by_kings[direction as usize]) = (by_men, by_kings);
        });
        next
    }

    /// The ends from which another jump is open.
    #[inline(always)]
    fn unfinished(&self, board: &Board) -> Bitboard {
        let mut found = 0;
        each_direction!(direction => {
            let [ahead, left, right] = arrivals(&self.by_men, direction);
            found |= (ahead | left | right) & board.jumps.take_offs(direction);
            let [ahead, left, right] = arrivals(&self.by_kings, direction);
            found |= (ahead | left | right) & board.approaches(direction);
        });
        found
    }
}

/// The ends that may go on in `direction`: those of that direction, and of the two at right angles.
#[inline(always)]
fn arrivals(ends: &Sets, direction: Direction) -> [Bitboard; 3] {
    let [left, right] = direction.turns();
    [ends[direction as usize], ends[left as usize], ends[right as usize]]
}

struct Board {
    jumps: Jumps<Fmjd>,
    empty: Bitboard,
}

impl Board {
    #[inline(always)]
    fn new(enemy: Bitboard, empty: Bitboard) -> Self {
        Self { jumps: Jumps::new(enemy, empty), empty }
    }

    /// Where a king lands by jumping the next square from one of `take_offs`.
    #[inline(always)]
    fn landings_beyond(&self, take_offs: Bitboard, direction: Direction) -> Bitboard {
        self.slide(direction.step(take_offs) & self.jumps.exposed(direction), direction)
    }

    /// The empty squares from which a king could capture in `direction`.
    #[inline(always)]
    fn approaches(&self, direction: Direction) -> Bitboard {
        self.slide(self.jumps.exposed(direction), direction.opposite())
    }

    /// The empty squares that the pieces on `from` can slide to, by doubling the distance covered.
    #[inline(always)]
    fn slide(&self, from: Bitboard, direction: Direction) -> Bitboard {
        let open_2 = self.empty & direction.step(self.empty);
        let open_4 = open_2 & direction.steps(open_2, 2);
        let mut reach = direction.step(from) & self.empty;
        reach |= direction.step(reach) & self.empty;
        reach |= direction.steps(reach, 2) & open_2;
        reach |= direction.steps(reach, 4) & open_4;
        // That covers eight squares, and the longest diagonal has room for a ninth.
        reach | direction.step(reach) & self.empty
    }
}
