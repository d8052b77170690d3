//! Finding the best move: alpha-beta and MCTS, generic over the game.

mod alphabeta;
mod clock;
mod control;
mod level;
mod limits;
mod mcts;
mod memory;
mod playable;
mod quiescence;
mod report;
mod root;
pub mod solver;
mod tuning;

use std::io;
use std::time::Duration;

pub use control::Control;
pub use level::Level;
pub use limits::{Clock, Depth, Limits, Purpose};
pub use playable::{Heuristic, Playable};
pub use report::{Line, Report};

use crate::endgame::{Probe, Tables};
use crate::eval::{Evaluated, Score, Weights};
use crate::game::{AnyGame, Family, History, Notation, Outcome, with_game};
use alphabeta::Table;
use control::Monitor;
use mcts::Tree;
use root::Root;
use solver::{Proofs, try_to_win};
use tuning::Tuned;

/// All that the searches need of a game.
pub trait Searchable: Evaluated + Probe + Tuned {}

impl<G: Evaluated + Probe + Tuned> Searchable for G {}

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
        fn strongest<G: Tuned>(_: G) -> Algorithm {
            G::TUNING.strongest
        }
        match (self, position.listed()) {
            (Self::Auto, Some(any)) if limits.depth.is_none() => {
                with_game!(any, position => strongest(position))
            }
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
    pub level: Level,
    /// Varies the choices of the weaker levels.
    pub seed: u64,
    pub move_overhead: Duration,
    pub control: &'a Control,
    pub tables: &'a Tables,
    pub weights: &'a Weights,
}

impl<'a> Request<'a> {
    /// For one line, at full strength, on the caller's thread alone.
    pub fn plain(limits: Limits, control: &'a Control, tables: &'a Tables, weights: &'a Weights) -> Self {
        Self {
            limits,
            threads: 1,
            lines: 1,
            level: Level::BEST,
            seed: 0,
            move_overhead: Duration::ZERO,
            control,
            tables,
            weights,
        }
    }
}

/// A search algorithm with the memory that it keeps from move to move.
pub struct Searcher {
    memory: Memory,
    /// Made when a game first needs them.
    proofs: Option<Proofs>,
}

enum Memory {
    AlphaBeta(Table),
    Mcts(Tree),
}

impl Searcher {
    pub fn alpha_beta(bytes: usize) -> io::Result<Self> {
        Ok(Self { memory: Memory::AlphaBeta(Table::new(bytes)?), proofs: None })
    }

    pub fn mcts(bytes: usize) -> io::Result<Self> {
        Ok(Self { memory: Memory::Mcts(Tree::new(bytes)?), proofs: None })
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.proofs = None;
        match &mut self.memory {
            Memory::AlphaBeta(table) => table.clear(),
            Memory::Mcts(tree) => tree.clear(),
        }
    }

    /// Searches the current position of `game`, calling `progress` at each new depth.
    pub fn run<G: Playable>(
        &mut self,
        game: &History<G>,
        request: &Request,
        progress: &mut dyn FnMut(Report),
    ) -> Report {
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
        let mut report = G::search(Root { position, earlier }, self, request, progress);
        if is_drawn && matches!(request.limits.purpose, Purpose::Analyse | Purpose::Solve) {
            report.proven = Some(Outcome::Draw);
            report.lines.iter_mut().for_each(|line| line.score = Score::DRAW);
        }
        report
    }

    /// `listed` is the same position, if its game is one of Damier's own.
    fn search<G: Searchable>(
        &mut self,
        root: Root<G>,
        listed: Option<&AnyGame>,
        request: &Request,
        progress: &mut dyn FnMut(Report),
    ) -> Report {
        let by_table = root.position.moves_by_table(request.tables);
        let known = root.position.table_outcome(request.tables, &mut Vec::new());
        let is_known = by_table.is_some();
        let moves = by_table.unwrap_or_else(|| root.position.legal_moves());
        let monitor = Monitor::new(request, is_known || moves.len() == 1);
        let position = root.position;
        let choose = |mut report: Report| {
            request.level.choose(&position, &mut report.lines, request);
            report.lines.truncate(request.lines);
            report.proven = known.or(report.proven).filter(|_| !request.level.is_blurred());
            report
        };
        let progress = &mut |report| progress(choose(report));
        let win = listed.and_then(|any| try_to_win(any, &mut self.proofs, &monitor));
        let report = match (win, &mut self.memory) {
            (Some(win), _) => {
                progress(win.clone());
                win
            }
            (None, Memory::AlphaBeta(table)) => alphabeta::search(table, &root, &moves, &monitor, progress),
            (None, Memory::Mcts(tree)) => mcts::search(tree, root, &moves, &monitor, progress),
        };
        request.control.wait_for_release(request.limits.purpose);
        choose(report)
    }
}
