//! A score together with what it rests on.

use std::ops::Neg;

use crate::eval::Score;
use crate::game::Game;

/// What a search returns. There is no way to make one without saying whether it is an estimate, so a
/// new rule cannot pass off a guess as a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Valuation {
    score: Score,
    is_estimate: bool,
}

impl Valuation {
    /// Where the search for the best of some moves begins.
    pub const NO_MOVE_YET: Self = Self::exact(Score::WORST);

    /// Some line was left before its end, or the score depends on the way to the position.
    #[inline(always)]
    pub const fn estimate(score: Score) -> Self {
        Self { score, is_estimate: true }
    }

    /// Every line that matters was followed to the end of the game, or into the tables.
    #[inline(always)]
    pub const fn exact(score: Score) -> Self {
        Self { score, is_estimate: false }
    }

    /// For a position with no legal move, `ply` plies from the root.
    #[inline(always)]
    pub fn without_moves<G: Game>(position: &G, ply: usize) -> Self {
        Self::exact(Score::of_outcome(position.outcome_without_moves(), ply))
    }

    /// If the draw counter has run out. A win on the last allowed move stands.
    #[inline(always)]
    pub fn by_draw_counter<G: Game>(position: &G, ply: usize) -> Option<Self> {
        let counter = position.draw_counter()?;
        (counter.plies > 0 && counter.plies_left() == 0)
            .then(|| Self::unless_game_is_over(Score::DRAW, position, ply))
    }

    /// An exact `score`, for a position that may yet turn out to have no move.
    #[cold]
    #[inline(never)]
    pub fn unless_game_is_over<G: Game>(score: Score, position: &G, ply: usize) -> Self {
        if position.has_moves() { Self::exact(score) } else { Self::without_moves(position, ply) }
    }

    #[inline(always)]
    pub fn score(self) -> Score {
        self.score
    }

    #[inline(always)]
    pub fn is_exact(self) -> bool {
        !self.is_estimate
    }

    /// The better of two moves. It is exact only if both are: the other might have been better still.
    #[inline(always)]
    pub fn best_of(self, other: Self) -> Self {
        Self { score: self.score.max(other.score), is_estimate: self.is_estimate | other.is_estimate }
    }

    /// Another score that rests on the same search.
    #[inline(always)]
    pub fn with_score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// The result of searching the same move again, which only this result called for.
    #[inline(always)]
    pub fn followed_by(self, later: Self) -> Self {
        self.best_of(later).with_score(later.score)
    }
}

impl Neg for Valuation {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.with_score(-self.score)
    }
}
