//! Finding the best move: alpha-beta and MCTS, generic over the game.

mod alphabeta;
pub mod certificate;
mod clock;
mod control;
mod level;
mod limits;
mod mcts;
mod memory;
mod playable;
mod probe_cache;
mod quiescence;
mod report;
mod root;
pub mod solver;
mod thread;
mod valuation;
mod window;

use std::io;
use std::time::Duration;

pub use control::Control;
pub use level::Level;
pub use limits::{Clock, Depth, Limits, Purpose};
pub use playable::{Heuristic, Playable};
pub use report::{Line, Report};

use crate::endgame::{Probe, Tables};
use crate::eval::{Evaluated, Score, Weights};
use crate::game::{Described, History, Move, Notation, Outcome, Tuning};
use alphabeta::TranspositionTable;
use control::Monitor;
use mcts::Tree;
use root::Root;
use solver::{Proofs, try_to_prove};

/// All that the searches need of a game.
pub trait Searchable: Evaluated + Probe {}

impl<G: Evaluated + Probe> Searchable for G {}

/// Which search looks for the move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// The stronger search for the game: MCTS in Kōnane, and alpha-beta in the others. A search to a
    /// given depth is always alpha-beta, whose depth counts plies.
    #[default]
    Auto,
    /// Alpha-beta with iterative deepening.
    AlphaBeta,
    /// Monte Carlo tree search.
    Mcts,
}

impl Algorithm {
    /// The search that this choice comes to.
    pub(crate) fn settled(self, position: &impl Notation, limits: &Limits) -> Self {
        match (self, position.tuning().prefers_mcts) {
            (Self::Auto, true) if limits.depth.is_none() => Self::Mcts,
            (Self::Auto, _) => Self::AlphaBeta,
            (chosen, _) => chosen,
        }
    }
}

/// What a search is asked to do, apart from its position.
pub struct Request<'a> {
    pub limits: Limits,
    /// The caller's thread is one of these. The others come from the current rayon pool.
    pub threads: usize,
    pub lines: usize,
    /// The legal moves to choose among, or none for all of them. Only alpha-beta heeds it.
    pub candidates: &'a [Move],
    pub level: Level,
    /// Varies the choices of the weaker levels.
    pub seed: u64,
    pub move_overhead: Duration,
    pub control: &'a Control,
    pub tables: &'a Tables,
    pub weights: &'a Weights,
    /// In place of the game's own.
    pub tuning: Option<Tuning>,
}

impl<'a> Request<'a> {
    /// For one line, at full strength, on the caller's thread alone.
    pub fn plain(limits: Limits, control: &'a Control, tables: &'a Tables, weights: &'a Weights) -> Self {
        Self {
            limits,
            threads: 1,
            lines: 1,
            candidates: &[],
            level: Level::BEST,
            seed: 0,
            move_overhead: Duration::ZERO,
            control,
            tables,
            weights,
            tuning: None,
        }
    }
}

/// A search algorithm with the memory that it keeps from move to move.
pub struct Searcher<G> {
    memory: Memory,
    /// Where the last search began, which is what an MCTS tree grew from.
    last_root: Option<Root<G>>,
    /// Made when a game first needs them.
    proofs: Option<Proofs>,
}

pub enum Memory {
    AlphaBeta(TranspositionTable),
    Mcts(Tree),
}

impl<G: Playable> Searcher<G> {
    pub fn alpha_beta(bytes: usize) -> io::Result<Self> {
        Ok(Self { memory: Memory::AlphaBeta(TranspositionTable::new(bytes)?), last_root: None, proofs: None })
    }

    pub fn mcts(bytes: usize) -> io::Result<Self> {
        Ok(Self { memory: Memory::Mcts(Tree::new(bytes)?), last_root: None, proofs: None })
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.proofs = None;
        self.last_root = None;
        if let Memory::AlphaBeta(table) = &mut self.memory {
            table.clear();
        }
    }

    /// Searches the current position of `game`, calling `progress` at each new depth.
    pub fn run(&mut self, game: &History<G>, request: &Request, progress: &mut dyn FnMut(Report)) -> Report {
        let position = game.position();
        if !position.has_moves() {
            return Report::game_over(position.outcome_without_moves());
        }
        // A client that counts draws differently still needs a good move, so the count starts again.
        let is_drawn = game.ending().is_some();
        let (position, earlier) = if is_drawn {
            (position.with_fresh_counter(), Vec::new())
        } else {
            (*position, game.repeatable_hashes().collect())
        };
        let mut report = self.search(Root { position, earlier }, request, progress);
        if is_drawn && matches!(request.limits.purpose, Purpose::Analyse | Purpose::Solve) {
            report.proven = Some(Outcome::Draw);
            report.lines.iter_mut().for_each(|line| line.score = Score::DRAW);
        }
        report
    }

    fn search(&mut self, root: Root<G>, request: &Request, progress: &mut dyn FnMut(Report)) -> Report {
        let position = root.position;
        // What the tables and the solver know of the position may rest on a move that is no candidate.
        let listed = position.listed().filter(|_| request.candidates.is_empty());
        let by_table = listed.and_then(|game| game.moves_by_table(request.tables));
        let known = listed.and_then(|game| game.table_outcome(request.tables, &mut Vec::new()));
        let is_known = by_table.is_some();
        let mut moves = by_table.unwrap_or_else(|| position.legal_moves());
        moves.retain(|mv| request.candidates.is_empty() || request.candidates.contains(mv));
        let tuning = request.tuning.unwrap_or(*position.tuning());
        let monitor = Monitor::new(request, tuning, is_known || moves.len() == 1);
        let choose = |mut report: Report| {
            request.level.choose(&position, &mut report.lines, request);
            report.lines.truncate(request.lines);
            report.proven = known.or(report.proven).filter(|_| !request.level.is_blurred());
            report
        };
        let progress = &mut |report| progress(choose(report));
        let report =
            if let Some(proof) = listed.and_then(|game| try_to_prove(game, &mut self.proofs, &monitor)) {
                progress(proof.clone());
                proof
            } else {
                if let Memory::Mcts(tree) = &mut self.memory {
                    tree.set_root(self.last_root.replace(root.clone()).as_ref(), &root);
                }
                G::search(root, &mut self.memory, &moves, &monitor, progress)
            };
        request.control.wait_for_release(request.limits.purpose);
        choose(report)
    }
}

impl Memory {
    /// From here down, the code is compiled for one game's own type.
    fn search<G: Searchable>(
        &mut self,
        root: Root<G>,
        moves: &[Move],
        monitor: &Monitor,
        progress: &mut dyn FnMut(Report),
    ) -> Report {
        match self {
            Self::AlphaBeta(table) => alphabeta::search(table, &root, moves, monitor, progress),
            Self::Mcts(tree) => mcts::search(tree, root, moves, monitor, progress),
        }
    }
}
