//! The player's use of the solver, once the end of the game may be within reach.

use std::time::Duration;

use super::{Proofs, Solvable, prove, report, with_solvable};
use crate::game::AnyGame;
use crate::search::control::Monitor;
use crate::search::{Level, Limits, Purpose, Report, Request};

/// It comes on top of the hash. Proofs hold for good, so it is kept from move to move.
const PLAYERS_PROOF_BYTES: usize = 16 << 20;
/// A rough speed, only to judge whether a proof is worth trying.
const NODES_PER_SECOND: f64 = 3e6;

/// Spends up to half of the move's budget on a proof. A win ends the search. A loss is left to the
/// ordinary search, which looks for the longest defence.
pub fn try_to_win(position: &AnyGame, proofs: &mut Option<Proofs>, monitor: &Monitor) -> Option<Report> {
    with_solvable!(position, position => winning_proof(&position, proofs, monitor))?
}

fn winning_proof<G: Solvable>(
    position: &G,
    proofs: &mut Option<Proofs>,
    monitor: &Monitor,
) -> Option<Report> {
    let request = monitor.request;
    let limits = monitor.request.limits;
    let move_time = monitor.time_to_spend().map(|time| time / 2);
    let nodes = limits.nodes.map(|nodes| nodes / 2);
    let by_time =
        move_time.map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64 * request.threads as u64);
    let affordable = by_time.into_iter().chain(nodes).min()?;
    let is_playing =
        matches!(limits.purpose, Purpose::Play | Purpose::Ponder) && request.level == Level::BEST;
    let is_in_reach = position.difficulty() <= affordable.checked_ilog2()? as i32;
    if !is_playing
        || limits.depth.is_some()
        || request.lines > 1
        || !is_in_reach && proofs.as_ref().and_then(|proofs| proofs.result(position)).is_none()
    {
        return None;
    }
    let proofs = match proofs {
        Some(proofs) => proofs,
        None => proofs.insert(Proofs::new(PLAYERS_PROOF_BYTES).ok()?),
    };
    let half = Request {
        limits: Limits { move_time, nodes, ..Limits::default() },
        move_overhead: Duration::ZERO,
        ..*request
    };
    let attempt = Monitor::new(&half, monitor.tuning, false);
    let proof = prove(position, proofs, &attempt);
    monitor.add_nodes(attempt.nodes());
    proof.filter(|(verdict, _)| verdict.wins).map(|_| report(position, proof, monitor))
}
