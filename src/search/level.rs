//! Playing below full strength. A weak level errs as people do: it sees only so far, and it cannot
//! tell apart moves that are nearly as good as each other. It never gives up a man that it can see.

use std::str::FromStr;

use super::valuation::Valuation;
use super::{Depth, Limits, Line, Playable, Request};
use crate::eval::Weights;
use crate::game::hash::mix;
use crate::game::{Move, Tension};
use crate::sorting::sort_by_key;

/// For levels 1 to 9: the depth, the nodes, and the blur in hundredths of a man.
const SIGHT: [(u64, u64, u64); 9] = [
    (1, 20_000, 95),
    (2, 20_000, 70),
    (2, 20_000, 45),
    (3, 20_000, 30),
    (5, 20_000, 22),
    (7, 20_000, 14),
    (10, 60_000, 7),
    (120, 40_000, 0),
    (120, 400_000, 0),
];

/// A playing strength, from 1 for a beginner to 10 for the engine's best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// Full strength.
    pub const BEST: Self = Self(10);

    /// The level with this number, if it is from 1 to 10.
    pub fn new(number: u64) -> Option<Self> {
        (1..=Self::BEST.0.into()).contains(&number).then_some(Self(number as u8))
    }

    /// From 1 to 10.
    pub fn number(self) -> u8 {
        self.0
    }

    fn sight(self) -> Option<(u64, u64, u64)> {
        SIGHT.get(usize::from(self.0) - 1).copied()
    }

    /// The limits, cut down to what this level can see.
    pub(crate) fn restrict(self, limits: Limits) -> Limits {
        self.sight().map_or(limits, |(depth, nodes, _)| Limits {
            depth: Some(limits.depth.unwrap_or(Depth::MAX).min(Depth::new(depth))),
            nodes: Some(limits.nodes.unwrap_or(nodes).min(nodes)),
            ..limits
        })
    }

    /// A beginner counts pieces, and knows nothing of position.
    pub(crate) fn knows_only_material(self) -> bool {
        self.0 <= 2
    }

    /// Whether it chooses among all the moves, and so needs a score for each.
    pub(crate) fn is_blurred(self) -> bool {
        self.sight().is_some_and(|(_, _, blur)| blur > 0)
    }

    /// Puts first the line that looks best to this level.
    pub(super) fn choose<G: Playable>(self, position: &G, lines: &mut [Line], request: &Request) {
        let Some((_, _, blur @ 1..)) = self.sight() else { return };
        if self.0 == 1 {
            lines.iter_mut().for_each(|line| *line = glance(position, line.moves[0], request.weights));
        }
        sort_by_key(lines, |line| {
            let whim = mix(mix(request.seed, position.hash()), line.moves[0].0) % blur;
            -line.score.plus(if line.score.is_decisive() { 0 } else { whim as i32 })
        });
    }
}

/// A beginner looks at a move and what it leaves to be taken, and does not follow an exchange to its end.
fn glance<G: Playable>(position: &G, mv: Move, weights: &Weights) -> Line {
    let next = position.play(mv);
    let score = if next.has_moves() && next.tension() == Tension::Calm {
        Some(-next.evaluate_once(weights))
    } else {
        next.legal_moves().into_iter().map(|reply| next.play(reply).evaluate_once(weights)).min()
    };
    Line { score: score.unwrap_or_else(|| -Valuation::without_moves(&next, 1).score()), moves: vec![mv] }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let level = text.trim().parse().ok().and_then(Self::new);
        level.ok_or_else(|| format!("the level must be from 1 to 10, not '{}'", crate::game::excerpt(text)))
    }
}
