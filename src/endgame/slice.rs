//! A slice: all the positions with the same material, which make one file.

use std::fmt;

use super::index::Group;
use crate::game::draughts::{Kings, Position, RuleSet, Size};
use crate::sorting::sort_by_key;

pub const MOST_PIECES: u8 = 8;

/// How many there are of the mover's men, the other side's men, the mover's kings, and the other
/// side's kings. Colour plays no part: Black's positions are White's, turned round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slice(pub [u8; 4], pub Layout);

/// The rules that decide which slices there are, and what tells their positions apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Layout {
    pub size: Size,
    pub kings: Kings,
}

impl Layout {
    #[inline(always)]
    pub const fn of(rules: &RuleSet) -> Self {
        Self { size: rules.size, kings: rules.kings }
    }
}

impl Slice {
    /// Every slice's `id` is below this.
    pub const IDS: usize = 1 << 12;

    /// The slice of a position with at most [`MOST_PIECES`], and some on each side.
    #[inline(always)]
    pub fn of(position: &Position, rules: &RuleSet) -> Self {
        let Position { own, enemy, kings, .. } = *position;
        let count = |set: u64| set.count_ones() as u8;
        Self(
            [count(own & !kings), count(enemy & !kings), count(own & kings), count(enemy & kings)],
            Layout::of(rules),
        )
    }

    /// Every slice of up to `pieces`, each after those that its captures and crownings lead to.
    pub fn up_to(pieces: u8, layout: Layout) -> Vec<Self> {
        let all = (0..Self::IDS).map(|id| Self([9, 6, 3, 0].map(|shift| (id >> shift) as u8 % 8), layout));
        let mut slices: Vec<Self> =
            all.filter(|slice| slice.is_valid() && slice.pieces() <= pieces).collect();
        sort_by_key(&mut slices, |&slice| (slice.pieces(), slice.men(), slice));
        slices
    }

    pub fn is_valid(self) -> bool {
        let [own_men, enemy_men, own_kings, enemy_kings] = self.0;
        self.0.iter().all(|&count| count < MOST_PIECES)
            && own_men + own_kings > 0
            && enemy_men + enemy_kings > 0
            && self.pieces() <= MOST_PIECES
            && (self.1.kings != Kings::Winning || own_kings + enemy_kings == 0)
    }

    #[inline(always)]
    pub fn id(self) -> usize {
        let count = |group: usize| usize::from(self.0[group]);
        (count(0) << 9 | count(1) << 6 | count(2) << 3 | count(3)) % Self::IDS
    }

    #[inline(always)]
    pub fn pieces(self) -> u8 {
        self.0.iter().sum()
    }

    pub fn men(self) -> u8 {
        self.0[0] + self.0[1]
    }

    /// The same material with the other side to move.
    #[inline(always)]
    pub fn mirror(self) -> Self {
        let [own_men, enemy_men, own_kings, enemy_kings] = self.0;
        Self([enemy_men, own_men, enemy_kings, own_kings], self.1)
    }

    /// The slice that the mover's crowning leads to, if the mover has a man and the game goes on.
    pub fn after_crowning(self) -> Option<Self> {
        (self.0[0] > 0).then(|| self.with_man_crowned().mirror()).filter(|slice| slice.is_valid())
    }

    /// The mover must have a man.
    #[inline(always)]
    pub fn with_man_crowned(self) -> Self {
        let [own_men, enemy_men, own_kings, enemy_kings] = self.0;
        Self([own_men - 1, enemy_men, own_kings + 1, enemy_kings], self.1)
    }

    #[inline(always)]
    pub fn groups(self) -> [Group; 4] {
        let Self([own_men, enemy_men, own_kings, enemy_kings], Layout { size, kings }) = self;
        let is_limited = kings == Kings::Limited;
        [
            Group::men(size, own_men),
            Group::men(size, enemy_men),
            Group::kings(size, own_kings, is_limited && own_men > 0),
            Group::kings(size, enemy_kings, is_limited && enemy_men > 0),
        ]
    }

    /// The number of entries, including those where two pieces would share a square.
    pub fn entries(self) -> u64 {
        self.groups().iter().map(|group| group.ranks()).product()
    }

    /// Whether this is one of the endings with a lone king, where the count towards a draw runs on
    /// through men's moves. Distances there add up across slices, so they are stored exactly.
    #[inline(always)]
    pub fn has_exact_distances(self) -> bool {
        let [own_men, enemy_men, own_kings, enemy_kings] = self.0;
        own_kings > 0
            && enemy_kings > 0
            && self.pieces() <= 4
            && (own_men + own_kings).min(enemy_men + enemy_kings) == 1
    }

    pub fn file_name(self) -> String {
        let [own_men, enemy_men, own_kings, enemy_kings] = self.0;
        format!("{own_kings}k{own_men}m-{enemy_kings}k{enemy_men}m.dtb")
    }
}

/// `KKm v K`: the mover's kings and men, then the other side's.
impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |index: usize| "K".repeat(self.0[index + 2].into()) + &"m".repeat(self.0[index].into());
        f.pad(&format!("{} v {}", side(0), side(1)))
    }
}
