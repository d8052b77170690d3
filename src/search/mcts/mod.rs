//! Monte Carlo tree search with PUCT and proofs. Its threads share one tree, without locks.

mod copy;
mod expansion;
mod node;
mod playout;
mod traffic;
mod transpositions;
mod tree;

pub use tree::Tree;

use std::cmp::Reverse;

use super::control::Monitor;
use super::root::Root;
use super::{Depth, Line, Report};
use crate::eval::Score;
use crate::game::{Move, Outcome, Tuning};
use crate::search::Searchable;
use crate::sorting::sort_by_key;
use node::Node;
use playout::{Playouts, Worker, proven_best};

const PLAYOUTS_PER_CLOCK_CHECK: u64 = 32;

/// `tree` must have been given this root. `moves` are the legal ones. Between equal proofs, the earlier is chosen.
pub fn search<G: Searchable>(
    tree: &mut Tree,
    root: Root<G>,
    moves: &[Move],
    monitor: &Monitor,
    progress: &mut dyn FnMut(Report),
) -> Report {
    let worker: NewWorker = &|tree, monitor| Box::new(Worker::new(tree, &root, monitor));
    run(tree, &Start { worker, moves }, monitor, progress)
}

fn run(tree: &mut Tree, start: &Start, monitor: &Monitor, progress: &mut dyn FnMut(Report)) -> Report {
    let mut playouts = 0;
    loop {
        grow(tree, start, monitor, &mut playouts, progress);
        let can_go_on = tree.needs_pruning() && !tree.root().children().is_empty() && !monitor.must_stop();
        if !can_go_on
            || is_done(tree, monitor, playouts)
            || tree.prune(monitor.tuning.joins_transpositions, &|| monitor.must_stop()).is_err()
        {
            return report(tree, start, monitor, playouts);
        }
    }
}

type NewWorker<'w> = &'w (dyn for<'a> Fn(&'a Tree, &'a Monitor<'a>) -> Box<dyn Playouts<'a> + 'a> + Sync);

struct Start<'a> {
    worker: NewWorker<'a>,
    moves: &'a [Move],
}

/// Runs playouts on every thread until the search is over or the tree is full.
fn grow(tree: &Tree, start: &Start, monitor: &Monitor, playouts: &mut u64, progress: &mut dyn FnMut(Report)) {
    let help = |_| {
        let mut worker = (start.worker)(tree, monitor);
        while worker.playout().is_ok() {}
    };
    monitor.with_helpers(&help, &mut || {
        let mut worker = (start.worker)(tree, monitor);
        while worker.playout().is_ok() {
            *playouts += 1;
            if playouts.is_power_of_two() {
                worker.nodes().hand_in();
                progress(report(tree, start, monitor, *playouts));
            }
            if is_done(tree, monitor, *playouts)
                || playouts.is_multiple_of(PLAYOUTS_PER_CLOCK_CHECK) && tree.needs_pruning()
            {
                break;
            }
        }
    });
}

fn depth_after(playouts: u64) -> u32 {
    playouts.checked_ilog2().map_or(0, |doublings| doublings + 1)
}

fn is_done(tree: &Tree, monitor: &Monitor, playouts: u64) -> bool {
    // The first playouts may all have met a helper that was still expanding the root.
    !tree.root().children().is_empty()
        && (tree.root().proof().is_some()
            || depth_after(playouts) >= monitor.last_depth.plies()
            || playouts.is_multiple_of(PLAYOUTS_PER_CLOCK_CHECK) && monitor.has_spent(1.0))
}

fn report(tree: &Tree, start: &Start, monitor: &Monitor, playouts: u64) -> Report {
    let tuning = &monitor.tuning;
    let children = tree.children(tree.root());
    let proof = proven_best(children);
    let mut ranked: Vec<&Node> = children.iter().collect();
    let place =
        |child: &Node| child.proof().and_then(|_| start.moves.iter().position(|&mv| mv == child.mv()));
    sort_by_key(&mut ranked, |child| (Reverse(preference(child, tuning)), place(child)));
    let mut lines: Vec<Line> =
        ranked.iter().take(monitor.request.lines).map(|child| line(tree, child, tuning)).collect();
    if lines.is_empty() {
        let score = (start.worker)(tree, monitor).static_evaluation();
        lines.push(Line { score, moves: start.moves[..1].to_vec() });
    }
    monitor.report(depth_after(playouts), lines, proof.map(|score| score.decided().unwrap_or(Outcome::Draw)))
}

/// Proven wins come first and proven losses last. The rest go by their visits, weighted by minimax values.
fn preference(node: &Node, tuning: &Tuning) -> (Score, u64, Score) {
    let weight = f64::from(tuning.minimax_in_choice * node.minimax()).exp();
    (
        node.proof().unwrap_or(Score::DRAW),
        (f64::from(node.visits()) * weight) as u64,
        mean_score(node, tuning),
    )
}

fn mean_score(node: &Node, tuning: &Tuning) -> Score {
    Score::from_expectation_at(tuning.result_scale, node.mean_result())
}

fn line(tree: &Tree, first: &Node, tuning: &Tuning) -> Line {
    let nodes = std::iter::successors(Some(first), |node| {
        tree.children(node).iter().max_by_key(|child| preference(child, tuning))
    });
    let score = first.proof().unwrap_or_else(|| mean_score(first, tuning));
    Line { score, moves: nodes.take(Depth::MAX.plies() as usize).map(Node::mv).collect() }
}
