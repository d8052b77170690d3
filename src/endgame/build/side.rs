//! All that the grids of one slice share.

use super::entries::Entries;
use super::expanded::Expanded;
use super::layers::Men;
use super::placements::Placements;
use super::quiet_moves::{Before, KingMoves, SliceRules};
use crate::endgame::index::{Group, combine};
use crate::endgame::slice::Slice;
use crate::game::draughts::WHITE;
use crate::game::draughts::board::{Bitboard, Direction, bits, squares};

/// The placements of the enemy's kings that are worked on at once.
pub const LANES: usize = 64;
/// No square has this bit, so no lane is ever free there.
pub const WALL: usize = 63;

pub struct Side<'a> {
    pub slice: Slice,
    pub rules: SliceRules,
    pub placements: Placements,
    pub king_moves: KingMoves,
    pub tables: &'a Expanded,
    /// [`LANES`], or one if the enemy has no kings.
    pub width: usize,
    /// By band, square and lane: all ones unless an enemy king is there.
    pub free: Vec<u8>,
}

/// A man's move, in all the positions that have the same men.
pub struct Step<'a> {
    pub to: Bitboard,
    pub before: &'a Before,
    pub entries: &'a Entries,
    /// The index there at the first rank of both sides' kings, and what the enemy's next rank adds.
    pub first: usize,
    pub stride: usize,
    /// The mover's kings there, and the new one among them.
    kings: Group,
    crowned: Bitboard,
    /// Whether it leaves the rank of the mover's kings as it is: it crowns nothing, and has no run to end.
    keeps_rank: bool,
}

impl Step<'_> {
    /// The rank there of the mover's kings, which have this one here.
    #[inline(always)]
    pub fn rank_of_kings(&self, kings: Bitboard, rank: usize) -> usize {
        if self.keeps_rank { rank } else { self.kings.rank(kings | self.crowned) as usize }
    }
}

impl<'a> Side<'a> {
    pub fn new(slice: Slice, rules: SliceRules, tables: &'a Expanded) -> Self {
        let placements = Placements::new(slice);
        let width = Self::width_for(slice);
        let mut free = vec![0; placements.count(3).div_ceil(width) * 64 * width];
        for (rank, &(kings, _)) in placements.0[3].iter().enumerate() {
            for square in squares(slice.1.size.squares() & !kings) {
                free[(rank / width * 64 + square.index()) * width + rank % width] = u8::MAX;
            }
        }
        let king_moves = KingMoves::new(slice, &placements, &rules.set);
        Self { slice, rules, placements, king_moves, tables, width, free }
    }

    pub fn width_for(slice: Slice) -> usize {
        if slice.groups()[3].count == 0 { 1 } else { LANES }
    }

    pub fn memory_for(slice: Slice) -> u64 {
        KingMoves::memory_for(slice) + 64 * slice.groups()[3].ranks()
    }

    #[inline(always)]
    pub fn has_kings(&self) -> bool {
        self.placements.count(2) > 1
    }

    /// The squares of both sides' men, unless two would share one.
    #[inline(always)]
    pub fn squares_of(&self, men: Men) -> Option<Bitboard> {
        let (own, enemy) = (self.placements.set(0, men[0]), self.placements.set(1, men[1]));
        (own & enemy == 0).then_some(own | enemy)
    }

    /// The steps that the men leave open.
    #[inline(always)]
    pub fn find_steps<'s>(&'s self, men: Men, occupied: Bitboard, steps: &mut Vec<Step<'s>>) {
        let size = self.slice.1.size;
        let own = self.placements.set(0, men[0]);
        steps.clear();
        for from in bits(own) {
            for to in bits(
                (Direction::UpLeft.step(from) | Direction::UpRight.step(from)) & size.squares() & !occupied,
            ) {
                let crowned = to & size.far_row(WHITE);
                let (slice, before) = if crowned == 0 {
                    (self.slice.mirror(), &self.rules.before_step)
                } else {
                    (self.slice.with_man_crowned().mirror(), &self.rules.before_crowning)
                };
                let groups = slice.groups();
                let first = combine(&groups, [men[1] as u64, groups[1].rank(own ^ from ^ to ^ crowned), 0, 0])
                    as usize;
                let (entries, stride) = (self.tables.of(slice), groups[3].ranks() as usize);
                steps.push(Step {
                    to,
                    before,
                    entries,
                    first,
                    stride,
                    kings: groups[3],
                    crowned,
                    keeps_rank: crowned == 0 && !groups[3].has_runs,
                });
            }
        }
    }
}
