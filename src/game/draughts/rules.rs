//! The rule sets, each stated as its differences from the international game.

use std::fmt::Debug;

use super::draws::Draws;
use crate::game::Outcome;

/// The choices in which draughts games on the 10×10 board differ. The defaults are the FMJD's.
pub trait Rules: Copy + Debug + Default + Eq + Send + Sync + 'static {
    const NAME: &'static str;

    /// Whether a player may decline to capture, choose any capture, and stop after any jump.
    const CAPTURE_IS_FREE: bool = false;

    /// Whether pieces also capture along rows and columns.
    const CAPTURES_STRAIGHT: bool = false;

    /// Whether the compulsory capture is that of most worth, rather than of most pieces.
    const CAPTURES_BY_WORTH: bool = false;

    /// Whether a king whose last taken piece is a king must stop just behind it.
    const KING_STOPS_BEHIND_KING: bool = false;

    const KINGS: Kings = Kings::Free;

    /// The result for a player who has no pieces, and for one who has pieces but no move.
    const WIPED_OUT: Outcome = Outcome::Loss;
    const BLOCKED: Outcome = Self::WIPED_OUT;

    const DRAWS: Draws = Draws::Fmjd;

    /// Whether the dark corner is at each player's right. Only the drawing changes.
    const MIRRORED: bool = false;

    /// Whether the legal moves are always those of the international game.
    const HAS_USUAL_MOVES: bool = !Self::CAPTURE_IS_FREE
        && !Self::CAPTURES_STRAIGHT
        && !Self::CAPTURES_BY_WORTH
        && !Self::KING_STOPS_BEHIND_KING
        && matches!(Self::KINGS, Kings::Free);
}

/// What comes of crowning a man.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kings {
    Free,
    /// While its side has men, a king makes at most three moves in a row that take nothing.
    Limited,
    /// The first king wins the game.
    Winning,
}

/// Declares a rule set by its name and its differences.
macro_rules! rules {
    ($rules:ident $name:literal { $($difference:item)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $rules;

        impl Rules for $rules {
            const NAME: &'static str = $name;
            $($difference)*
        }
    };
}

rules!(International "international" {});

// The leaflet of a French boxed set.
rules!(House "house" {
    const CAPTURE_IS_FREE: bool = true;
    const BLOCKED: Outcome = Outcome::Draw;
    const MIRRORED: bool = true;
});

rules!(Killer "killer" {
    const KING_STOPS_BEHIND_KING: bool = true;
});

rules!(Breakthrough "breakthrough" {
    const KINGS: Kings = Kings::Winning;
    const DRAWS: Draws = Draws::Never;
});

rules!(Antidraughts "antidraughts" {
    const WIPED_OUT: Outcome = Outcome::Win;
    const DRAWS: Draws = Draws::Repetition;
});

rules!(Frisian "frisian" {
    const CAPTURES_STRAIGHT: bool = true;
    const CAPTURES_BY_WORTH: bool = true;
    const KINGS: Kings = Kings::Limited;
    const DRAWS: Draws = Draws::Frisian;
});
