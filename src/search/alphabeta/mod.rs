//! Alpha-beta search. Its threads share only the transposition table (Lazy SMP).

mod cutoffs;
mod deepening;
mod node;
mod ordering;
mod reduction;
mod table;

pub use node::Worker;
pub use table::Table;

use super::Report;
use super::Searchable;
use super::control::Monitor;
use super::root::Root;
use crate::game::Move;
use deepening::Deepening;

/// `moves` are the legal ones. Between equal scores, the earlier is chosen.
pub fn search<G: Searchable>(
    table: &mut Table,
    root: &Root<G>,
    moves: &[Move],
    monitor: &Monitor,
    progress: &mut dyn FnMut(Report),
) -> Report {
    table.begin_search(monitor.request.threads);
    let table = &*table;
    let mut main = Deepening::new(table.view(0), root, moves, monitor);
    monitor.with_helpers(
        |helper| Deepening::new(table.view(helper), root, moves, monitor).help(helper),
        || main.lead(progress),
    );
    main.report()
}
