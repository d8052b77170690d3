//! The captures of many positions at once, for the rules in which only the number of pieces taken counts.
//!
//! A strip is the positions that differ in the square of one of the mover's pieces, the *rover*. When the rover
//! captures, all the squares from which it could set out have the same value. When another piece does, the rover can
//! only be in the way. Every part of a capture counts as a move, so the longest that the rover allows comes out on top.

use std::marker::PhantomData;

use rayon::prelude::*;

use super::entries::Entries;
use super::expanded::Expanded;
use super::placements::{Placements, Ranks};
use crate::cpu::call_with_best_isa;
use crate::endgame::index::{Group, combine};
use crate::endgame::slice::Slice;
use crate::endgame::value::Value;
use crate::game::draughts::board::{ALL_SQUARES, Bitboard, Square, bits, each_direction, squares, turned};
use crate::game::draughts::{Position, Rules, WHITE};

/// Ranks in a row whose placements differ only in the rover's square.
#[derive(Clone, Copy)]
struct Stretch {
    first_rank: usize,
    others: Bitboard,
    rover: Bitboard,
}

/// What the strips of one task share: the mover's men, the rank of the enemy's men, and the mover's kings.
type Fixed = (Stretch, usize, Stretch);

pub struct Strips<'a, R> {
    slice: Slice,
    placements: &'a Placements,
    tables: &'a Expanded,
    rover_is_king: bool,
    rules: PhantomData<R>,
}

/// One way to jump one piece.
#[derive(Clone, Copy)]
struct Jump {
    take_offs: Bitboard,
    victim: Bitboard,
    landings: Bitboard,
}

/// A capture so far: the squares where it may stand, and those that it has crossed.
#[derive(Clone, Copy)]
struct Trail {
    at: Bitboard,
    taken: Bitboard,
    crossed: Bitboard,
}

/// The pieces taken, and then how bad the reply is. Greater is better, and zero is no capture.
type Merit = u16;

struct Space {
    jumps: Vec<Jump>,
    trails: Vec<Trail>,
    /// By the rover's square.
    merits: [Merit; 64],
    with_capture: Bitboard,
}

/// The positions after a capture that differ in where one of White's pieces stands.
struct Replies<'a> {
    /// There are none once Black has no pieces.
    entries: Option<&'a Entries>,
    first: u64,
    stride: u64,
    group: Group,
    others: Bitboard,
}

impl<'a, R: Rules> Strips<'a, R> {
    pub fn new(slice: Slice, placements: &'a Placements, tables: &'a Expanded) -> Self {
        Self { slice, placements, tables, rover_is_king: slice.groups()[2].count > 0, rules: PhantomData }
    }

    pub fn add_captures(&self, enemy_kings: &[(usize, Bitboard)]) {
        let (men, kings) = (self.stretches(0, !self.rover_is_king), self.stretches(2, self.rover_is_king));
        let enemy_men = self.placements.count(1);
        let space = || Space { jumps: Vec::new(), trails: Vec::new(), merits: [0; 64], with_capture: 0 };
        (0..men.len() * enemy_men * kings.len()).into_par_iter().for_each_init(space, |space, task| {
            let (men_of_both, kings) = (task / kings.len(), kings[task % kings.len()]);
            let fixed = (men[men_of_both / enemy_men], men_of_both % enemy_men, kings);
            call_with_best_isa!(Self::add_strips, self, (fixed, enemy_kings), &mut *space);
        });
    }

    fn stretches(&self, digit: usize, has_rover: bool) -> Vec<Stretch> {
        let mut stretches: Vec<Stretch> = Vec::new();
        for (first_rank, &(set, _)) in self.placements.0[digit].iter().enumerate() {
            let others = if has_rover { set & (set - 1) } else { set };
            match stretches.last_mut() {
                Some(last) if last.others == others => last.rover |= set ^ others,
                _ => stretches.push(Stretch { first_rank, others, rover: set ^ others }),
            }
        }
        stretches
    }

    #[inline(always)]
    fn add_strips(
        &self,
        ((men, enemy_men_rank, kings), enemy_kings): (Fixed, &[(usize, Bitboard)]),
        space: &mut Space,
    ) {
        let (own, enemy_men) = (men.others | kings.others, self.placements.set(1, enemy_men_rank));
        if men.others & kings.others | own & enemy_men != 0 {
            return;
        }
        for &(rank, enemy_kings) in enemy_kings {
            if enemy_kings & (own | enemy_men) == 0 {
                let position = Position {
                    own,
                    enemy: enemy_men | enemy_kings,
                    kings: kings.others | enemy_kings,
                    turn: WHITE,
                };
                let rover = (men.rover | kings.rover) & !position.occupied();
                self.capture_with_rover(&position, rover, space);
                if position.has_capture::<R>() {
                    for piece in bits(own) {
                        self.capture_with_other(&position, piece, rover, space);
                    }
                }
                self.store(
                    [men.first_rank, enemy_men_rank, kings.first_rank, rank],
                    men.rover | kings.rover,
                    space,
                );
            }
        }
    }

    /// `position` is without the rover, as it is once the rover has set out.
    #[inline(always)]
    fn capture_with_rover(&self, position: &Position, rover: Bitboard, space: &mut Space) {
        space.find_jumps(position, self.rover_is_king);
        for first in 0..space.jumps.len() {
            let Jump { take_offs, victim, landings } = space.jumps[first];
            if take_offs & rover == 0 {
                continue;
            }
            let mut best = 0;
            space.trails.push(Trail { at: landings, taken: victim, crossed: 0 });
            while let Some(Trail { at, taken, .. }) = space.trails.pop() {
                let is_king = self.rover_is_king || at & R::SIZE.far_row(WHITE) != 0;
                let replies = self.replies(position, taken, is_king);
                let mut worst = Value::win(0);
                for landing in bits(at) {
                    worst = worst.min(replies.value::<R>(landing));
                }
                best = best.max(merit(taken, worst));
                for jump in &space.jumps {
                    if jump.take_offs & at != 0 && jump.victim & taken == 0 {
                        space.trails.push(Trail {
                            at: jump.landings,
                            taken: taken | jump.victim,
                            crossed: 0,
                        });
                    }
                }
            }
            for square in squares(take_offs & rover) {
                space.offer(square, best);
            }
        }
    }

    #[inline(always)]
    fn capture_with_other(&self, position: &Position, piece: Bitboard, rover: Bitboard, space: &mut Space) {
        let is_king = piece & position.kings != 0;
        let lifted = Position { own: position.own ^ piece, kings: position.kings & !piece, ..*position };
        space.find_jumps(&lifted, is_king);
        space.trails.push(Trail { at: piece, taken: 0, crossed: 0 });
        while let Some(Trail { at, taken, crossed }) = space.trails.pop() {
            if taken != 0 {
                let crowned = if is_king { at } else { at & R::SIZE.far_row(WHITE) };
                let landed = Position { own: lifted.own | at, kings: lifted.kings | crowned, ..lifted };
                let replies = self.replies(&landed, taken, self.rover_is_king);
                for square in squares(rover & !crossed) {
                    space.offer(square, merit(taken, replies.value::<R>(square.bit())));
                }
            }
            for jump in &space.jumps {
                for landing in
                    bits(if jump.take_offs & at != 0 && jump.victim & taken == 0 { jump.landings } else { 0 })
                {
                    // The squares of a diagonal are in order, so this cuts it to those from one end to the other.
                    let way = (jump.take_offs | jump.landings) & (at.abs_diff(landing) | landing);
                    space.trails.push(Trail {
                        at: landing,
                        taken: taken | jump.victim,
                        crossed: crossed | way,
                    });
                }
            }
        }
    }

    /// Black's positions once `taken` are gone from `position`, with one more White man or king on any square.
    #[inline(always)]
    fn replies(&self, position: &Position, taken: Bitboard, is_king: bool) -> Replies<'a> {
        let black = Position {
            own: position.enemy ^ taken,
            enemy: position.own,
            kings: position.kings & !taken,
            ..*position
        };
        let mut slice = Slice::of(&black, &R::SET);
        slice.0[if is_king { 3 } else { 1 }] += 1;
        let groups = slice.groups();
        let (white_men, white_kings) = (position.own_men(), position.own_kings());
        let (men, kings) =
            (groups[0].rank(turned(black.own_men())), groups[2].rank(turned(black.own_kings())));
        let entries = (black.own != 0).then_some(self.tables.of(slice));
        if is_king {
            let first = combine(&groups, [men, groups[1].rank(white_men), kings, 0]);
            Replies { entries, first, stride: 1, group: groups[3], others: white_kings }
        } else {
            let first = combine(&groups, [men, 0, kings, groups[3].rank(white_kings)]);
            Replies {
                entries,
                first,
                stride: combine(&groups, [0, 1, 0, 0]),
                group: groups[1],
                others: white_men,
            }
        }
    }

    /// `ranks` are those of the first square of `stretch`.
    #[inline(always)]
    fn store(&self, ranks: Ranks, stretch: Bitboard, space: &mut Space) {
        let entries = self.tables.of(self.slice);
        let first = self.placements.index(ranks);
        let stride = self.placements.index(if self.rover_is_king { [0, 0, 1, 0] } else { [1, 0, 0, 0] });
        for square in squares(std::mem::take(&mut space.with_capture)) {
            let reply = Value(!std::mem::take(&mut space.merits[square.index()]) as u8);
            entries.set_forced(
                first + stride * (stretch & (square.bit() - 1)).count_ones() as usize,
                reply.before(true, u8::MAX),
            );
        }
    }
}

#[inline(always)]
fn merit(taken: Bitboard, reply: Value) -> Merit {
    (taken.count_ones() as Merit) << 8 | Merit::from(!reply.0)
}

impl Space {
    #[inline(always)]
    fn find_jumps(&mut self, position: &Position, is_king: bool) {
        let occupied = position.occupied();
        self.jumps.clear();
        for victim in squares(position.enemy) {
            let mut free = [0; 4];
            each_direction!(direction => {
                free[direction as usize] = if is_king {
                    victim.slide(direction, occupied).reach
                } else {
                    direction.step(victim.bit()) & ALL_SQUARES & !occupied
                };
            });
            each_direction!(direction in UpLeft UpRight => {
                let (up, down) = (free[direction as usize], free[direction.opposite() as usize]);
                if up != 0 && down != 0 {
                    self.jumps.push(Jump { take_offs: up, victim: victim.bit(), landings: down });
                    self.jumps.push(Jump { take_offs: down, victim: victim.bit(), landings: up });
                }
            });
        }
    }

    #[inline(always)]
    fn offer(&mut self, square: Square, merit: Merit) {
        self.merits[square.index()] = self.merits[square.index()].max(merit);
        self.with_capture |= square.bit();
    }
}

impl Replies<'_> {
    #[inline(always)]
    fn value<R: Rules>(&self, square: Bitboard) -> Value {
        match self.entries {
            Some(entries) => {
                entries.get((self.first + self.stride * self.group.rank(self.others | square)) as usize)
            }
            None => Value::at_end(R::SET.wiped_out),
        }
    }
}
