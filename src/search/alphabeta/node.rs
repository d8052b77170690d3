//! The search below the root: principal variation search.

use super::cutoffs::{endgame_cutoff, mate_distance_pruning};
use super::history::HistoryTable;
use super::late_move_reduction::Candidate;
use super::principal_variation::PrincipalVariations;
use super::transposition::{Bound, Entry, View};
use crate::cpu::call_with_best_isa;
use crate::eval::Score;
use crate::game::hash::mix;
use crate::game::{Move, MoveKey, Tension, Tuning};
use crate::search::control::{Monitor, Stopped};
use crate::search::root::{Path, Root};
use crate::search::thread::SearchThread;
use crate::search::valuation::Valuation;
use crate::search::window::Window;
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
    pub thread: SearchThread<'a, G>,
    pub root: G,
    pub path: Path,
    pub tuning: Tuning,
    table: View<'a>,
    pub history: HistoryTable,
    pub variations: PrincipalVariations,
    /// Whether reductions and pruning are off.
    pub full_width: bool,
    counter_horizon: u8,
}

impl<'a, G: Searchable> Worker<'a, G> {
    pub fn new(table: View<'a>, root: &Root<G>, monitor: &'a Monitor<'a>) -> Self {
        let is_proof = monitor.request.limits.purpose == Purpose::Solve;
        Self {
            thread: SearchThread::new(&root.position, monitor),
            root: root.position,
            path: Path::new(root),
            tuning: monitor.tuning,
            table,
            history: HistoryTable::new(),
            variations: PrincipalVariations::new(MAX_PLY),
            full_width: false,
            counter_horizon: if is_proof { u8::MAX } else { COUNTER_HORIZON },
        }
    }

    #[inline(always)]
    fn search<const OFTEN_A_LEAF: bool>(&mut self, position: &G, node: Node) -> Result<Valuation, Stopped> {
        if self.path.is_repetition(position, node.ply()) {
            self.thread.nodes.visit()?;
            // The draw depends on the path, so it proves nothing of a position that is reached another way.
            return Ok(Valuation::estimate(Score::DRAW));
        }
        if OFTEN_A_LEAF && node.depth <= 0 {
            return self.thread.inlined_quiescence(position, node.window, node.ply());
        }
        if node.depth <= 0 || node.ply() >= MAX_PLY {
            return self.thread.quiescence(position, node.window, node.ply());
        }
        self.search_interior(position, node)
    }

    #[inline(always)]
    pub fn search_interior(&mut self, position: &G, node: Node) -> Result<Valuation, Stopped> {
        call_with_best_isa!(Self::interior_node, self, position, node)
    }

    #[inline(always)]
    fn interior_node(&mut self, position: &G, node: Node) -> Result<Valuation, Stopped> {
        self.thread.nodes.visit()?;
        if let Some(value) = Valuation::by_draw_counter(position, node.ply()).or(mate_distance_pruning(node))
        {
            return Ok(value);
        }
        let known = self.thread.probe_endgame(position, node.depth, node.ply());
        if let Some(value) = known.filter(|known| endgame_cutoff(known.score(), node.window)) {
            return Ok(value);
        }
        if let Some(value) = self.futility_pruning(position, node) {
            return Ok(value);
        }
        if View::is_shared(node.depth) && position.tension() != Tension::MustCapture {
            self.table.prefetch_shared(self.table_key(position));
        }
        let first = self.thread.moves.len();
        position.generate(&mut self.thread.moves);
        self.path.enter(node.ply(), position.hash());
        let value = match self.thread.moves[first..] {
            [] => Valuation::without_moves(position, node.ply()),
            [only] => self.single_reply_extension(position, only, node)?,
            _ => self.search_choice(position, first, node)?,
        };
        self.thread.moves.truncate(first);
        Ok(match known.map(Valuation::score) {
            Some(known) if known.is_win() => value.with_score(value.score().max(known)),
            Some(known) => value.with_score(value.score().min(known)),
            None => value,
        })
    }

    /// A single legal reply costs no depth, and is not worth a place in the table.
    #[inline(always)]
    fn single_reply_extension(&mut self, position: &G, mv: Move, node: Node) -> Result<Valuation, Stopped> {
        self.variations.clear(node.ply() + 1);
        let value = -self.search::<false>(&position.play(mv), node.child(node.window, node.depth))?;
        self.extend_variation(mv, node);
        Ok(value)
    }

    #[inline(always)]
    fn search_choice(&mut self, position: &G, first: usize, node: Node) -> Result<Valuation, Stopped> {
        let key = self.table_key(position);
        let mut entry = self.table.probe(key, node.depth);
        if entry.is_none() && View::is_shared(node.depth) && self.tuning.follows_shallow_entries {
            entry = self.table.probe_private(key);
        }
        if let Some(value) = entry.and_then(|entry| self.transposition_cutoff(entry, node)) {
            return Ok(value);
        }
        let mut hash_move = entry.and_then(|entry| entry.best);
        if node.depth >= self.tuning.probcut_min_depth && self.may_prune(node) {
            if let Some(value) = self.probcut(position, node)? {
                return Ok(value);
            }
            if self.tuning.follows_probcut && hash_move.is_none() {
                hash_move = self.table.probe(key, self.probcut_depth(node)).and_then(|entry| entry.best);
            }
        }
        let (value, best) = self.search_moves(position, first, hash_move, node)?;
        let entry = Entry {
            score: value.score().delayed(-(node.ply() as i32)),
            bound: bound_of(value.score(), node.window),
            depth: node.depth as u8,
            best: best.or(hash_move),
            full_width: self.full_width,
            exhaustive: value.is_exact(),
        };
        self.table.store(key, entry);
        Ok(value)
    }

    /// The best of the moves listed from `first` on, and which it is unless all fail low.
    #[inline(always)]
    fn search_moves(
        &mut self,
        position: &G,
        first: usize,
        hash_move: Option<MoveKey>,
        node: Node,
    ) -> Result<(Valuation, Option<MoveKey>), Stopped> {
        let end = self.thread.moves.len();
        let tells_sacrifices_apart = self.tuning.hopeless_depth > 0 || self.tuning.sacrifice_plies > 0;
        let is_from_calm =
            tells_sacrifices_apart && position.tension() == Tension::Calm && !position.is_threatened();
        let may_skip = is_from_calm && node.depth <= self.tuning.hopeless_depth && self.may_prune(node);
        let estimate = if may_skip { Some(self.thread.evaluate(position).score()) } else { None };
        let mut best = Valuation::NO_MOVE_YET;
        let mut best_index = None;
        for index in first..end {
            // The first move usually cuts off, so the rest are sorted only when they are needed.
            match index - first {
                0 => self.history.bring_best_forward(position, &mut self.thread.moves[first..], hash_move),
                1 => self.history.sort(position, &mut self.thread.moves[index..]),
                _ => {}
            }
            let mv = self.thread.moves[index];
            let candidate =
                Candidate { mv, child: &position.play(mv), moves_before: index - first, is_from_calm };
            let reduction = self.late_move_reduction(position, candidate, node);
            if let Some(estimate) = estimate
                && let Some(value) =
                    self.hopeless_move_pruning(position, candidate, estimate, reduction, node)
            {
                best = best.best_of(value);
                continue;
            }
            let window = node.window.raised_to(best.score());
            let value = self.search_move::<true>(
                candidate.child,
                index == first,
                reduction,
                Node { window, ..node },
            )?;
            best = best.best_of(value);
            if value.score() > window.alpha {
                best_index = Some(index);
                self.extend_variation(mv, node);
                if value.score() >= window.beta {
                    break;
                }
            }
        }
        let Some(index) = best_index else { return Ok((best, None)) };
        self.history.reward_last(position, &self.thread.moves[first..index + 1]);
        Ok((best, Some(position.move_key(self.thread.moves[index]))))
    }

    /// Principal variation search: each move after the first need only be shown to be no better.
    /// One that resists is searched again, at full depth and then with the full window.
    #[inline(always)]
    pub fn search_move<const OFTEN_A_LEAF: bool>(
        &mut self,
        child: &G,
        is_first: bool,
        reduction: i16,
        node: Node,
    ) -> Result<Valuation, Stopped> {
        let window = node.window;
        let depth = node.depth - 1;
        let mut attempt =
            node.child(if is_first { window } else { Window::above(window.alpha) }, depth - reduction);
        let mut value = Valuation::NO_MOVE_YET;
        loop {
            if window.is_open() {
                self.variations.clear(node.ply() + 1);
            }
            value = value.followed_by(-self.search::<OFTEN_A_LEAF>(child, attempt)?);
            if value.score() <= window.alpha {
                return Ok(value);
            } else if attempt.depth < depth {
                attempt.depth = depth;
            } else if window.is_open() && !attempt.window.is_open() {
                attempt.window = window.flipped();
            } else {
                return Ok(value);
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
    fn extend_variation(&mut self, mv: Move, node: Node) {
        if node.window.is_open() {
            self.variations.extend(node.ply(), mv);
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
