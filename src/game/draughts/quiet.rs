//! Moves that take nothing.

use super::board::{Bitboard, Square, bits, each_direction, squares};
use super::position::{Position, WHITE};
use super::rules::Rules;
use crate::game::{Move, Player};

/// A man's two forward steps, as left rotations. Rotating serves both colours without a branch,
/// and no man stands where it would wrap around onto the board.
#[inline(always)]
pub fn forward_rotations(player: Player) -> [u32; 2] {
    if player == WHITE { [64 - 7, 64 - 6] } else { [6, 7] }
}

/// The squares that a king on `from` can move to.
#[inline(always)]
fn king_reach<R: Rules>(from: Square, occupied: Bitboard) -> Bitboard {
    let mut reach = 0;
    each_direction!(direction => {
        reach |= if R::KINGS_FLY {
            from.slide(direction, occupied | R::SIZE.rim()).reach
        } else {
            direction.step(from.bit()) & R::SIZE.squares() & !occupied
        };
    });
    reach
}

impl Position {
    #[inline(always)]
    pub fn generate_man_steps<R: Rules>(&self, moves: &mut Vec<Move>) {
        for rotation in forward_rotations(self.turn) {
            for to in bits(self.own_men().rotate_left(rotation) & self.empty::<R>()) {
                moves.push(Move(to | to.rotate_right(rotation)));
            }
        }
    }

    /// Of the kings, only those in `kings` move.
    #[inline(always)]
    pub fn generate_quiet<R: Rules>(&self, kings: Bitboard, moves: &mut Vec<Move>) {
        self.generate_man_steps::<R>(moves);
        for king in squares(kings) {
            for to in bits(king_reach::<R>(king, self.occupied())) {
                moves.push(Move(king.bit() | to));
            }
        }
    }

    #[inline(always)]
    pub fn has_quiet_move<R: Rules>(&self, kings: Bitboard) -> bool {
        let [left, right] = forward_rotations(self.turn);
        let men = self.own_men();
        let mut steps = men.rotate_left(left) | men.rotate_left(right);
        each_direction!(direction => {
            steps |= direction.step(kings);
        });
        steps & self.empty::<R>() != 0
    }
}
