//! The worth of a position.

use std::fmt;
use std::ops::Neg;

use crate::game::Outcome;

/// A position's worth to the side to move: an estimate, or a win or a loss at a known distance.
///
/// ```
/// use damier::engine::Score;
///
/// assert!(Score::win_in(3) > Score::win_in(5));
/// assert_eq!((-Score::win_in(4)).plies_to_end(), Some(4));
/// assert_eq!(Score::estimate(150).men(), 1.5);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(i16);

const WIN: i16 = 10_000;
const LONGEST_WIN: i16 = 1_000;
/// A win that the tables prove, at no known distance, is this less the plies to reach them.
const TABLE_WIN: i16 = 8_000;
const LARGEST_ESTIMATE: i32 = 6_000;
/// The lead that multiplies the odds of winning by e.
const LOGISTIC_SCALE: f32 = 100.0;

impl Score {
    /// A draw, or a level position.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(WIN + 1);
    pub(crate) const WORST: Self = Self(-Self::INFINITE.0);

    /// An estimate in hundredths of a man. However large, it stays below every proven win.
    #[inline(always)]
    pub fn estimate(hundredths: i32) -> Self {
        Self(hundredths.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE) as i16)
    }

    /// The side to move wins after `plies` more plies.
    #[inline(always)]
    pub fn win_in(plies: usize) -> Self {
        Self(WIN - plies.min(LONGEST_WIN as usize) as i16)
    }

    /// The score of a game that ends `ply` plies from the root.
    #[inline(always)]
    pub(crate) fn of_outcome(outcome: Outcome, ply: usize) -> Self {
        match outcome {
            Outcome::Win => Self::win_in(ply),
            Outcome::Draw => Self::DRAW,
            Outcome::Loss => -Self::win_in(ply),
        }
    }

    /// The score of a position that the tables decide `ply` plies from the root.
    #[inline(always)]
    pub(crate) fn of_table(outcome: Outcome, ply: usize) -> Self {
        let ending = Self::of_outcome(outcome, ply);
        Self(ending.0 - ending.0.signum() * (WIN - TABLE_WIN))
    }

    /// In men. A win in n plies is 100 − n/100, and one that reaches the tables in n is 80 − n/100.
    pub fn men(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// The plies until the game is won or lost, if that is known.
    pub fn plies_to_end(self) -> Option<usize> {
        (self.0.abs() >= WIN - LONGEST_WIN).then(|| (WIN - self.0.abs()).max(0) as usize)
    }

    #[inline(always)]
    pub(crate) fn hundredths(self) -> i32 {
        self.0.into()
    }

    #[inline(always)]
    pub(crate) fn is_win(self) -> bool {
        self.0 >= TABLE_WIN - LONGEST_WIN
    }

    #[inline(always)]
    pub(crate) fn is_loss(self) -> bool {
        (-self).is_win()
    }

    #[inline(always)]
    pub(crate) fn is_decisive(self) -> bool {
        self.0.abs() >= TABLE_WIN - LONGEST_WIN
    }

    /// The result, if the score proves one.
    pub(crate) fn decided(self) -> Option<Outcome> {
        self.is_decisive().then_some(if self.is_win() { Outcome::Win } else { Outcome::Loss })
    }

    /// The score with a margin added, in hundredths of a man.
    #[inline(always)]
    pub(crate) fn plus(self, hundredths: i32) -> Self {
        Self(self.0 + hundredths as i16)
    }

    /// The same result, `plies` further off (or nearer, if negative).
    #[inline(always)]
    pub(crate) fn delayed(self, plies: i32) -> Self {
        if self.is_decisive() { Self(self.0 - self.0.signum() * plies as i16) } else { self }
    }

    #[inline(always)]
    pub(crate) fn pack(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub(crate) fn unpack(bits: u16) -> Self {
        Self(bits as i16)
    }

    /// The expected result, from 0 for a loss to 1 for a win.
    #[inline(always)]
    pub(crate) fn expectation(self) -> f32 {
        self.expectation_at(LOGISTIC_SCALE)
    }

    /// The same, if it takes a lead of `scale` to multiply the odds by e.
    #[inline(always)]
    pub(crate) fn expectation_at(self, scale: f32) -> f32 {
        1.0 / (1.0 + (-f32::from(self.0) / scale).exp())
    }

    pub(crate) fn from_expectation_at(scale: f32, expectation: f32) -> Self {
        let clamped = expectation.clamp(1e-5, 1.0 - 1e-5);
        Self::estimate((scale * (clamped / (1.0 - clamped)).ln()).round() as i32)
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// `+0.25`, `table win`, or `win in 7` with the distance in plies.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.decided().map(|outcome| (outcome.name(), self.plies_to_end())) {
            Some((result, Some(plies))) => f.pad(&format!("{result} in {plies}")),
            Some((result, None)) => f.pad(&format!("table {result}")),
            None => f.pad(&format!("{:+.2}", self.men())),
        }
    }
}
