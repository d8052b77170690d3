//! When a search ends.

use std::time::Duration;

/// A search depth in plies, from 1 to [`Depth::MAX`].
///
/// MCTS has no depth of its own, and counts one for each doubling of its playouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(u8);

impl Depth {
    /// The deepest search.
    pub const MAX: Self = Self(120);

    /// The depth nearest to `plies` that is in range.
    pub fn new(plies: u64) -> Self {
        Self(plies.clamp(1, Self::MAX.0.into()) as u8)
    }

    /// The depth as a number.
    pub fn plies(self) -> u32 {
        self.0.into()
    }
}

/// The bounds of a search, which ends at the first that it meets. The default has none.
///
/// ```
/// use damier::engine::{Depth, Limits};
///
/// let mut limits = Limits::default();
/// limits.depth = Some(Depth::new(12));
/// assert!(limits.is_bounded());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The last depth to search.
    pub depth: Option<Depth>,
    /// Positions to visit, over all threads.
    pub nodes: Option<u64>,
    /// A fixed time for this move.
    pub move_time: Option<Duration>,
    /// The mover's clock, from which the search takes its share.
    pub clock: Option<Clock>,
    /// What the search is for.
    pub purpose: Purpose,
}

impl Limits {
    /// Whether there is any bound.
    pub fn is_bounded(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.move_time.is_some() || self.clock.is_some()
    }
}

/// A player's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// All the time that this move could take without losing.
    pub remaining: Duration,
    /// Time added for each later move.
    pub increment: Duration,
    /// Moves to make, this one included, before the next period's time is added.
    pub moves_to_go: Option<u32>,
}

/// What a search is for, which decides whether it may end early or late.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Study: a forced move is searched like any other.
    #[default]
    Analyse,
    /// A proof: the search ends as soon as it has the result, whatever the distance.
    Solve,
    /// A move in a game: a forced move is played at once.
    Play,
    /// A move on the opponent's time. The search does not end, and its clock does not run, until the
    /// expected move is confirmed or it is stopped.
    Ponder,
    /// Study that does not end until it is stopped, even with nothing left to search.
    UntilStopped,
}
