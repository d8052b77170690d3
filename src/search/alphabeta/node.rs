//! The search below the root: principal variation search.

use super::cutoffs::{endgame_cutoff, probcut_depth, win_distance_cutoff};
use super::ordering::SuccessRates;
use super::reduction;
use super::table::{Bound, Entry, View};
use crate::cpu::call_with_best_isa;
use crate::eval::Score;
use crate::game::hash::mix;
use crate::game::{Move, MoveKey, Tension, Tuning};
use crate::search::control::{Monitor, Stopped};
use crate::search::quiescence::{Quiescence, Window, drawn_by_count, score_without_moves};
use crate::search::root::{Path, Root};
use crate::search::{Purpose, Searchable};

/// Extensions cannot take the main search further from the root than this.
const MAX_PLY: usize = 200;
/// Within this many plies of a draw by counting, the count is part of a position's identity. In a
/// proof it always is.
const COUNTER_HORIZON: u8 = 32;

/// Where a position stands in the search. It fits one register: passed in memory, it cost a tenth
/// of the speed.
#[derive(Clone, Copy)]
pub struct Node {
    pub window: Window,
    /// Plies still to search.
    pub depth: i16,
    /// Plies from the root.
    pub ply: u16,
}

impl Node {
    #[inline(always)]
    pub fn ply(self) -> usize {
        self.ply.into()
    }

    #[inline(always)]
    fn child(self, window: Window, depth: i16) -> Self {
        Self { window: window.flipped(), depth, ply: self.ply + 1 }
    }
}

/// One thread of an alpha-beta search.
pub struct Worker<'a, G: Searchable> {
    pub leaves: Quiescence<'a, G>,
    pub path: Path,
    pub tuning: Tuning,
    table: View<'a>,
    rates: SuccessRates,
    /// By ply, the best line from the position there, last move first.
    lines: Vec<Vec<Move>>,
    /// Turns off reductions and pruning, which could hide a shorter win.
    pub full_width: bool,
    counter_horizon: u8,
}

impl<'a, G: Searchable> Worker<'a, G> {
    pub fn new(table: View<'a>, root: &Root<G>, monitor: &'a Monitor<'a>) -> Self {
        Self {
            leaves: Quiescence::new(&root.position, monitor),
            path: Path::new(root),
            tuning: monitor.tuning,
            table,
            rates: SuccessRates::new(),
            lines: vec![Vec::new(); MAX_PLY + 2],
            full_width: false,
            counter_horizon: if monitor.request.limits.purpose == Purpose::Solve {
                u8::MAX
            } else {
                COUNTER_HORIZON
            },
        }
    }

    /// The best line that begins with the root move just searched.
    pub fn line_after(&self, mv: Move) -> Vec<Move> {
        std::iter::once(mv).chain(self.lines[1].iter().rev().copied()).collect()
    }

    /// The score of any position that no repetition bears on, at one depth.
    pub fn score(&mut self, position: &G, depth: i16) -> Result<Score, Stopped> {
        self.search(position, Node { window: Window::full(), depth, ply: 0 })
    }

    #[inline(always)]
    fn search(&mut self, position: &G, node: Node) -> Result<Score, Stopped> {
        if self.path.is_repetition(position, node.ply()) {
            self.leaves.nodes.visit()?;
            // The draw depends on the path, so it proves nothing of a position that is reached another way.
            self.leaves.estimates += 1;
            return Ok(Score::DRAW);
        }
        if node.depth <= 0 || node.ply() >= MAX_PLY {
            return self.leaves.search(position, node.window, node.ply());
        }
        call_with_best_isa!(Self::search_interior, self, position, node)
    }

    #[inline(always)]
    pub fn search_interior(&mut self, position: &G, node: Node) -> Result<Score, Stopped> {
        self.leaves.nodes.visit()?;
        if let Some(score) = drawn_by_count(position, node.ply()).or(win_distance_cutoff(node)) {
            return Ok(score);
        }
        let known = self.leaves.table_score(position, node.depth, node.ply());
        if let Some(score) = known.filter(|&score| endgame_cutoff(score, node.window)) {
            return Ok(score);
        }
        if let Some(score) = self.futility_cutoff(position, node) {
            return Ok(score);
        }
        if View::is_shared(node.depth) && position.tension() != Tension::MustCapture {
            self.table.prefetch_shared(self.table_key(position));
        }
        let first = self.leaves.moves.len();
        position.generate(&mut self.leaves.moves);
        self.path.enter(node.ply(), position.hash());
        let score = match self.leaves.moves[first..] {
            [] => score_without_moves(position, node.ply()),
            [only] => self.search_forced_move(position, only, node)?,
            _ => self.search_choice(position, first, node)?,
        };
        self.leaves.moves.truncate(first);
        Ok(known.map_or(score, |known| if known.is_win() { score.max(known) } else { score.min(known) }))
    }

    /// A single legal reply costs no depth, and is not worth a place in the table.
    #[inline(always)]
    fn search_forced_move(&mut self, position: &G, mv: Move, node: Node) -> Result<Score, Stopped> {
        self.lines[node.ply() + 1].clear();
        let score = -self.search(&position.play(mv), node.child(node.window, node.depth))?;
        self.extend_line(mv, node);
        Ok(score)
    }

    #[inline(always)]
    fn search_choice(&mut self, position: &G, first: usize, node: Node) -> Result<Score, Stopped> {
        let key = self.table_key(position);
        let entry = self.table.probe(key, node.depth);
        if let Some(score) = entry.and_then(|entry| self.table_cutoff(entry, node)) {
            return Ok(score);
        }
        let mut hint = entry.and_then(|entry| entry.best);
        if node.depth >= self.tuning.probcut_min_depth && self.may_prune(node) {
            if let Some(score) = self.probcut(position, node)? {
                return Ok(score);
            }
            if self.tuning.follows_probcut {
                hint = hint.or_else(|| self.table.probe(key, probcut_depth(node))?.best);
            }
        }
        let estimates = self.leaves.estimates;
        let (score, best) = self.search_moves(position, first, hint, node)?;
        let entry = Entry {
            score: score.delayed(-(node.ply() as i32)),
            bound: bound_of(score, node.window),
            depth: node.depth as u8,
            best: best.or(hint),
            full_width: self.full_width,
            exhaustive: self.leaves.estimates == estimates,
        };
        self.table.store(key, entry);
        Ok(score)
    }

    /// The best score of the moves listed from `first` on, and its move unless all fail low.
    #[inline(always)]
    fn search_moves(
        &mut self,
        position: &G,
        first: usize,
        hint: Option<MoveKey>,
        node: Node,
    ) -> Result<(Score, Option<MoveKey>), Stopped> {
        let end = self.leaves.moves.len();
        let may_reduce = node.depth >= reduction::MIN_DEPTH && !self.full_width;
        let (mut best_score, mut best_index) = (-Score::INFINITE, None);
        for index in first..end {
            // The first move usually cuts off, so the rest are sorted only when they are needed.
            match index - first {
                0 => self.rates.bring_best_forward(position, &mut self.leaves.moves[first..], hint),
                1 => self.rates.sort(position, &mut self.leaves.moves[index..]),
                _ => {}
            }
            let mv = self.leaves.moves[index];
            let reduction = if may_reduce {
                reduction::plies(&self.tuning, index - first, node, || {
                    self.rates.is_rarely_best(position, mv)
                })
            } else {
                0
            };
            let window = node.window.raised_to(best_score);
            let score =
                self.search_move(&position.play(mv), index == first, reduction, Node { window, ..node })?;
            best_score = best_score.max(score);
            if score > window.alpha {
                best_index = Some(index);
                self.extend_line(mv, node);
                if score >= window.beta {
                    break;
                }
            }
        }
        let Some(index) = best_index else { return Ok((best_score, None)) };
        self.rates.reward_last(position, &self.leaves.moves[first..=index]);
        Ok((best_score, Some(position.move_key(self.leaves.moves[index]))))
    }

    /// Principal variation search: each move after the first need only be shown to be no better.
    /// One that resists is searched again, at full depth and then with the full window.
    #[inline(always)]
    pub fn search_move(
        &mut self,
        child: &G,
        is_first: bool,
        reduction: i16,
        node: Node,
    ) -> Result<Score, Stopped> {
        let (window, depth) = (node.window, node.depth - 1);
        let mut attempt =
            node.child(if is_first { window } else { Window::above(window.alpha) }, depth - reduction);
        loop {
            if window.is_open() {
                self.lines[node.ply() + 1].clear();
            }
            let score = -self.search(child, attempt)?;
            if score <= window.alpha {
                return Ok(score);
            } else if attempt.depth < depth {
                attempt.depth = depth;
            } else if window.is_open() && !attempt.window.is_open() {
                attempt.window = window.flipped();
            } else {
                return Ok(score);
            }
        }
    }

    #[inline(always)]
    fn table_key(&self, position: &G) -> u64 {
        match position.draw_counter().map(|counter| counter.plies_left()) {
            Some(left) if left <= self.counter_horizon => mix(position.hash(), left.into()),
            _ => position.hash(),
        }
    }

    #[inline(always)]
    fn extend_line(&mut self, mv: Move, node: Node) {
        if node.window.is_open() {
            self.lines.swap(node.ply(), node.ply() + 1);
            self.lines[node.ply()].push(mv);
            self.lines[node.ply() + 1].clear();
        }
    }
}

#[inline(always)]
fn bound_of(score: Score, window: Window) -> Bound {
    if score >= window.beta {
        Bound::AtLeast
    } else if score <= window.alpha {
        Bound::AtMost
    } else {
        Bound::Exact
    }
}
