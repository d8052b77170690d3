//! The alpha-beta window.

use crate::eval::Score;

/// The scores that still matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub fn full() -> Self {
        Self { alpha: Score::WORST, beta: Score::INFINITE }
    }

    /// The null window that asks only whether a score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha.plus(1) }
    }

    /// The same window, as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    #[inline(always)]
    pub fn raised_to(self, score: Score) -> Self {
        Self { alpha: self.alpha.max(score), ..self }
    }

    /// Whether an exact score is wanted, as it is along the principal variation (at a PV node).
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.alpha.plus(1) < self.beta
    }
}
