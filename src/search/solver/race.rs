//! The root of a long proof. Of two winning moves, one may be a hundred times as easy to prove as the
//! other, and no estimate tells which. So the hopeful ones take turns, a pass at a time.

use std::cmp::Reverse;

use super::{Confidence, Finding, Proofs, Solvable, Verdict, pass};
use crate::eval::Evaluator;
use crate::game::Move;
use crate::search::control::Monitor;
use crate::sorting::sort_by_key;

const MOST_RUNNERS: usize = 3;

struct Runner<G> {
    mv: Move,
    child: G,
    /// For the side that makes the move.
    verdict: Option<Verdict>,
    nodes: u64,
}

impl<G> Runner<G> {
    fn is_hopeful(&self) -> bool {
        self.verdict.is_none_or(|verdict| verdict.wins)
    }

    fn confidence(&self) -> Option<Confidence> {
        self.verdict.map(|verdict| verdict.confidence)
    }
}

pub fn prove<G: Solvable>(position: &G, proofs: &Proofs, monitor: &Monitor) -> Option<Finding> {
    if proofs.result(position) == Some(false) {
        return Some((Verdict::proven(false), None));
    }
    let mut runners = runners(position, proofs, monitor);
    let winning_move = loop {
        if let Some(winner) = runners.iter().find(|runner| runner.verdict == Some(Verdict::proven(true))) {
            break Some(winner.mv);
        }
        runners.retain(|runner| runner.verdict != Some(Verdict::proven(false)));
        let Some(runner) = next(&mut runners) else { break None };
        let wanted = Confidence::passes().find(|&pass| Some(pass) > runner.confidence())?;
        let nodes = monitor.nodes();
        runner.verdict = Some(-pass(&runner.child, wanted, proofs, monitor)?.0);
        runner.nodes += monitor.nodes() - nodes;
    };
    let verdict = Verdict::proven(winning_move.is_some());
    proofs.record(position, verdict);
    Some((verdict, winning_move))
}

/// One for each distinct position, the most promising first.
fn runners<G: Solvable>(position: &G, proofs: &Proofs, monitor: &Monitor) -> Vec<Runner<G>> {
    let runner = |mv| {
        let child = position.play(mv);
        Runner { mv, child, verdict: proofs.probe(child.key()).map(|verdict| -verdict), nodes: 0 }
    };
    let mut runners: Vec<_> = position.legal_moves().into_iter().map(runner).collect();
    sort_by_key(&mut runners, |runner| runner.child.key());
    runners.dedup_by_key(|runner| runner.child.key());
    let mut evaluator = position.evaluator(monitor.request.weights);
    sort_by_key(&mut runners, |runner| (Reverse(runner.confidence()), evaluator.evaluate(&runner.child)));
    runners
}

/// The hopeful move that has had the fewest nodes, or else the one that is least surely lost.
fn next<G>(runners: &mut [Runner<G>]) -> Option<&mut Runner<G>> {
    if runners.iter().any(Runner::is_hopeful) {
        runners
            .iter_mut()
            .filter(|runner| runner.is_hopeful())
            .take(MOST_RUNNERS)
            .min_by_key(|runner| runner.nodes)
    } else {
        runners.iter_mut().min_by_key(|runner| runner.confidence())
    }
}
