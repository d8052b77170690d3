//! Alpha-beta search. Its threads share only the transposition table (Lazy SMP).

mod cutoffs;
mod deepening;
mod history;
mod late_move_reduction;
mod node;
mod principal_variation;
mod root_moves;
mod transposition;

pub use node::Worker;
pub use transposition::TranspositionTable;

use super::Report;
use super::Searchable;
use super::control::Monitor;
use super::root::Root;
use crate::game::Move;
use deepening::Deepening;

/// `moves` are the legal ones. Between equal scores, the earlier is chosen.
pub fn search<G: Searchable>(
    table: &mut TranspositionTable,
    root: &Root<G>,
    moves: &[Move],
    monitor: &Monitor,
    progress: &mut dyn FnMut(Report),
) -> Report {
    table.begin_search(monitor.request.threads);
    let worker = |thread| Worker::new(table.view(thread), root, monitor);
    let mut leader = worker(0);
    let mut main = Deepening::new(&mut leader, moves, monitor);
    let help = |helper| Deepening::new(&mut worker(helper), moves, monitor).help(helper);
    monitor.with_helpers(&help, &mut || main.lead(progress));
    main.report()
}
