//! What a checkpoint says of a position.

use std::ops::Neg;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Verdict {
    /// From 1 up to `PROVEN`.
    confidence: u8,
    /// For the side to move.
    pub wins: bool,
}

impl Verdict {
    const PROVEN: u8 = 7;
    /// Of a position whose proof has been begun.
    pub const LIKELY_LOSS: Self = Self { confidence: Self::PROVEN - 1, wins: false };

    pub fn proven(wins: bool) -> Self {
        Self { confidence: Self::PROVEN, wins }
    }

    pub fn is_proven(self) -> bool {
        self.confidence == Self::PROVEN
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::PROVEN).flat_map(|confidence| [true, false].map(|wins| Self { confidence, wins }))
    }

    pub fn word(self) -> String {
        let result = if self.wins { "win" } else { "loss" };
        if self.is_proven() { result.to_owned() } else { format!("{result}?{}", self.confidence) }
    }
}

/// The same verdict for the other side.
impl Neg for Verdict {
    type Output = Self;

    fn neg(self) -> Self {
        Self { wins: !self.wins, ..self }
    }
}
