//! The search at the leaves, shared by both algorithms: captures are played out before judging.

use super::control::{Monitor, NodeCounter, Stopped};
use crate::cpu::call_with_best_isa;
use crate::endgame::Tables;
use crate::eval::{Evaluator, Score};
use crate::game::{Game, Move, Tension};
use crate::search::{Purpose, Searchable};

/// A probe may have to expand a block. Far from the tables, only a search this deep is worth that.
const FAR_PROBE_DEPTH: i16 = 10;

/// The scores that still matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub fn full() -> Self {
        Self { alpha: -Score::INFINITE, beta: Score::INFINITE }
    }

    /// The window that asks only whether a score is above `alpha`.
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

    /// Whether an exact score is wanted, as it is along the principal variation.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.alpha.plus(1) < self.beta
    }
}

/// One thread's means of visiting and judging positions.
pub struct Quiescence<'a, G: Searchable> {
    evaluator: G::Evaluator,
    tables: &'a Tables,
    least_probe_depth: i16,
    pub nodes: NodeCounter<'a>,
    /// The moves of every position on the current path, one list after another.
    pub moves: Vec<Move>,
    /// Counts the scores that were estimated. A subtree that adds none was searched to the end of
    /// the game, or into the tables.
    pub estimates: u64,
}

impl<'a, G: Searchable> Quiescence<'a, G> {
    pub fn new(root: &G, monitor: &'a Monitor<'a>) -> Self {
        let (nodes, moves) = (NodeCounter::new(monitor), Vec::with_capacity(1024));
        let request = monitor.request;
        let is_far = request.limits.purpose != Purpose::Solve && root.is_far_from(request.tables);
        Self {
            evaluator: root.evaluator(request.weights),
            tables: request.tables,
            least_probe_depth: if is_far { FAR_PROBE_DEPTH } else { 0 },
            nodes,
            moves,
            estimates: 0,
        }
    }

    #[inline(always)]
    pub fn estimate(&mut self, position: &G) -> Score {
        self.estimates += 1;
        self.evaluator.evaluate(position)
    }

    /// What the endgame tables say of a position that would be searched to `depth`.
    #[inline(always)]
    pub fn table_score(&mut self, position: &G, depth: i16, ply: usize) -> Option<Score> {
        if depth < self.least_probe_depth {
            return None;
        }
        let outcome = position.table_outcome(self.tables, &mut self.moves)?;
        self.nodes.poll_soon();
        if !position.has_moves() {
            return Some(score_without_moves(position, ply));
        }
        Some(Score::of_table(outcome, ply))
    }

    /// Scores a position where the main search ends. A side under threat gets one more ply, since
    /// it may have no answer.
    #[inline(always)]
    pub fn search(&mut self, position: &G, window: Window, ply: usize) -> Result<Score, Stopped> {
        self.node::<true>(position, Leaf { window, ply: ply as u16 })
    }

    #[inline(always)]
    fn node<const MEET_THREATS: bool>(&mut self, position: &G, leaf: Leaf) -> Result<Score, Stopped> {
        self.nodes.visit()?;
        if let Some(score) = drawn_by_count(position, leaf.ply as usize) {
            return Ok(score);
        }
        if let Some(score) = self.table_score(position, 0, leaf.ply.into()) {
            return Ok(score);
        }
        match position.tension() {
            Tension::MustCapture => call_with_best_isa!(Self::best_move::<true>, self, position, leaf),
            Tension::MayCapture => {
                let stand_pat = self.estimate(position);
                if stand_pat >= leaf.window.beta {
                    return Ok(stand_pat);
                }
                let leaf = Leaf { window: leaf.window.raised_to(stand_pat), ..leaf };
                Ok(call_with_best_isa!(Self::best_move::<true>, self, position, leaf)?.max(stand_pat))
            }
            Tension::Calm if !position.has_moves() => Ok(score_without_moves(position, leaf.ply as usize)),
            Tension::Calm if MEET_THREATS && position.is_threatened() => {
                call_with_best_isa!(Self::best_move::<false>, self, position, leaf)
            }
            Tension::Calm => Ok(self.estimate(position)),
        }
    }

    #[inline(always)]
    fn best_move<const CAPTURES_ONLY: bool>(&mut self, position: &G, leaf: Leaf) -> Result<Score, Stopped> {
        let first = self.moves.len();
        if CAPTURES_ONLY {
            position.generate_captures(&mut self.moves);
        } else {
            position.generate(&mut self.moves);
        }
        let mut best = -Score::INFINITE;
        for index in first..self.moves.len() {
            let reply = Leaf { window: leaf.window.raised_to(best).flipped(), ply: leaf.ply + 1 };
            best = best.max(-self.node::<false>(&position.play(self.moves[index]), reply)?);
            if best >= leaf.window.beta {
                break;
            }
        }
        self.moves.truncate(first);
        Ok(best)
    }
}

#[derive(Clone, Copy)]
struct Leaf {
    window: Window,
    ply: u16,
}

#[inline(always)]
pub fn score_without_moves<G: Game>(position: &G, ply: usize) -> Score {
    Score::of_outcome(position.outcome_without_moves(), ply)
}

/// The score if the draw counter has run out. A win on the last allowed move stands.
#[inline(always)]
pub fn drawn_by_count<G: Game>(position: &G, ply: usize) -> Option<Score> {
    let counter = position.draw_counter()?;
    if counter.plies == 0 || counter.plies_left() > 0 {
        return None;
    }
    Some(if position.has_moves() { Score::DRAW } else { score_without_moves(position, ply) })
}
