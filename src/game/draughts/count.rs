//! Counting moves without listing them, for many positions at once.
//!
//! The kernel has no branch and no table, so the compiler turns its loop into vector code. It
//! settles every position but those with a long capture, which go to the ordinary generator.

use super::board::{ALL_SQUARES, Bitboard, Direction, each_direction};
use super::jumps::Jumps;
use super::position::Position;
use super::quiet::forward_rotations;
use super::rules::International;
use crate::cpu::vectorised;
use crate::game::{Move, Player};

const BATCH: usize = 128;
/// Stands for a count that the kernel could not work out.
const UNSETTLED: u64 = 1 << 32;

/// Positions with the same side to move, one array a field so that they load as vectors.
pub struct Batch {
    own: [Bitboard; BATCH],
    enemy: [Bitboard; BATCH],
    kings: [Bitboard; BATCH],
    len: usize,
    turn: Player,
    total: u64,
}

impl Batch {
    #[inline(always)]
    pub fn new(turn: Player) -> Self {
        Self { own: [0; BATCH], enemy: [0; BATCH], kings: [0; BATCH], len: 0, turn, total: 0 }
    }

    /// Adds the positions after `moves[first..]`. The rest of `moves` is left as it is.
    #[inline(always)]
    pub fn add_children(&mut self, parent: &Position, moves: &mut Vec<Move>, first: usize) {
        let mut len = self.len;
        for index in first..moves.len() {
            let child = parent.play(moves[index]);
            (self.own[len % BATCH], self.enemy[len % BATCH], self.kings[len % BATCH]) =
                (child.own, child.enemy, child.kings);
            len += 1;
            if len == BATCH {
                self.len = std::mem::take(&mut len);
                self.count(moves);
            }
        }
        self.len = len;
    }

    /// The legal moves of all the positions added, under the international rules.
    #[inline(always)]
    pub fn total(mut self, scratch: &mut Vec<Move>) -> u64 {
        self.count(scratch);
        self.total
    }

    #[inline(always)]
    fn count(&mut self, scratch: &mut Vec<Move>) {
        let mut counts = [0; BATCH];
        let mut unsettled = vectorised(
            &mut *self,
            &mut counts,
            #[inline(always)]
            |batch, counts| batch.run_kernel(counts),
        );
        while unsettled != 0 {
            let (index, first) = (unsettled.trailing_zeros() as usize % BATCH, scratch.len());
            let position = Position {
                own: self.own[index],
                enemy: self.enemy[index],
                kings: self.kings[index],
                turn: self.turn,
            };
            position.follow_captures::<International, false>(scratch);
            self.total += scratch.drain(first..).len() as u64;
            unsettled &= unsettled - 1;
        }
    }

    /// Adds what it can to the total, and returns the set of the other positions.
    #[inline(always)]
    fn run_kernel(&mut self, counts: &mut [u64; BATCH]) -> u128 {
        let len = std::mem::take(&mut self.len);
        self.own[len..].fill(0);
        let steps = forward_rotations(self.turn);
        if (0..BATCH).fold(0, |kings, at| kings | self.own[at] & self.kings[at]) == 0 {
            for (at, count) in counts.iter_mut().enumerate() {
                *count = count_moves::<false>(self.own[at], self.enemy[at], 0, steps);
            }
        } else {
            for (at, count) in counts.iter_mut().enumerate() {
                *count = count_moves::<true>(self.own[at], self.enemy[at], self.kings[at], steps);
            }
        }
        self.total += counts.iter().sum::<u64>() % UNSETTLED;
        let flags = |half: &[u64]| {
            half.iter().enumerate().fold(0, |set, (at, count)| set | (count / UNSETTLED) << at)
        };
        u128::from(flags(&counts[..64])) | u128::from(flags(&counts[64..])) << 64
    }
}

/// The number of legal moves, or `UNSETTLED` if a man can take three pieces or a king two.
#[inline(always)]
fn count_moves<const HAS_KINGS: bool>(
    own: Bitboard,
    enemy: Bitboard,
    kings: Bitboard,
    steps: [u32; 2],
) -> u64 {
    let count = |set: Bitboard| u64::from(set.count_ones());
    let (men, kings, empty) = (own & !kings, own & kings, ALL_SQUARES & !(own | enemy));
    let jumps = Jumps::<International>::new(enemy, empty);
    let mut quiet = count(men.rotate_left(steps[0]) & empty) + count(men.rotate_left(steps[1]) & empty);
    let (mut singles, mut doubles, mut longer) = (0, 0, 0);

    let mut landings = [0; 4];
    each_direction!(direction => {
        landings[direction as usize] = jumps.landings(men, direction);
        singles += count(landings[direction as usize]);
    });
    each_direction!(second => {
        // No first jump can be undone by the second, but a third must be kept from undoing that.
        let [left, right] = second.turns();
        let able = |first: Direction| landings[first as usize] & jumps.take_offs(second);
        doubles += count(able(second)) + count(able(left)) + count(able(right));
        let take_offs = able(second) | able(left) | able(right);
        let onward = jumps.take_offs(second) | jumps.take_offs(left) | jumps.take_offs(right);
        longer |= jumps.landings(take_offs, second) & onward;
    });

    if HAS_KINGS {
        // By direction, the empty squares from which a king could capture.
        let mut approaches = [0; 4];
        each_direction!(direction => {
            approaches[direction as usize] = slide(jumps.exposed(direction), direction.opposite(), empty);
        });
        each_direction!(direction => {
            let reach = slide(kings, direction, empty);
            let beyond = slide(direction.step(kings | reach) & enemy, direction, empty);
            let [left, right] = direction.turns();
            quiet += count(reach);
            singles += count(beyond);
            longer |= beyond
                & (approaches[direction as usize] | approaches[left as usize] | approaches[right as usize]);
        });
    }
    let captures = if doubles != 0 { doubles } else { singles };
    let moves = if captures != 0 { captures } else { quiet };
    if longer != 0 { UNSETTLED } else { moves }
}

/// The empty squares that the pieces on `from` can slide to, by doubling the distance covered.
#[inline(always)]
fn slide(from: Bitboard, direction: Direction, empty: Bitboard) -> Bitboard {
    let open_2 = empty & direction.step(empty);
    let open_4 = open_2 & direction.steps(open_2, 2);
    let mut reach = direction.step(from) & empty;
    reach |= direction.step(reach) & empty;
    reach |= direction.steps(reach, 2) & open_2;
    reach |= direction.steps(reach, 4) & open_4;
    // That covers eight squares, and the longest diagonal has room for a ninth.
    reach | direction.step(reach) & empty
}
