//! What the solver believes of a position, and how surely.

use std::ops::Neg;

use crate::eval::Score;

/// The estimate, in hundredths, that settles a position in the first pass, and what each pass adds.
const FIRST_MARGIN: i32 = 50;
const MARGIN_STEP: i32 = 80;

/// The number of a pass. Each pass trusts fewer estimates than the one before, and the last trusts none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Confidence(u8);

impl Confidence {
    pub const PROVEN: Self = Self(7);
    pub const ALL_BUT_PROVEN: Self = Self(Self::PROVEN.0 - 1);

    pub fn passes() -> impl Iterator<Item = Self> {
        (1..=Self::PROVEN.0).map(Self)
    }

    #[inline(always)]
    pub fn number(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub fn previous(self) -> Option<Self> {
        (self.0 > 1).then(|| Self(self.0 - 1))
    }

    /// The verdict that this pass takes on trust from an estimate.
    #[inline(always)]
    pub fn trust(self, estimate: impl FnOnce() -> Score) -> Option<Verdict> {
        let estimate = (self < Self::PROVEN).then(estimate)?;
        let margin = FIRST_MARGIN + MARGIN_STEP * i32::from(self.0 - 1);
        (estimate.hundredths().abs() > margin)
            .then_some(Verdict { wins: estimate > Score::DRAW, confidence: self })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// For the side to move.
    pub wins: bool,
    /// That of the least sure line that it rests on.
    pub confidence: Confidence,
}

impl Verdict {
    pub const BITS: u32 = 4;

    #[inline(always)]
    pub fn proven(wins: bool) -> Self {
        Self { wins, confidence: Confidence::PROVEN }
    }

    #[inline(always)]
    pub fn is_proven(self) -> bool {
        self.confidence == Confidence::PROVEN
    }

    #[inline(always)]
    pub fn pack(self) -> u64 {
        u64::from(self.confidence.0) << 1 | u64::from(self.wins)
    }

    #[inline(always)]
    pub fn unpack(bits: u64) -> Self {
        Self { wins: bits & 1 == 1, confidence: Confidence((bits >> 1) as u8 & Confidence::PROVEN.0) }
    }
}

/// The same verdict for the other side.
impl Neg for Verdict {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { wins: !self.wins, ..self }
    }
}
