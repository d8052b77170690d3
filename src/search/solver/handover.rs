//! The player's use of the solver, once the end of the game may be within reach.

use std::time::Duration;

use super::{Finding, Proofs, Solvable, is_proof, passes, report};
use crate::search::control::Monitor;
use crate::search::{Level, Limits, Purpose, Report, Request};

/// It comes on top of the hash. Proofs hold for good, so it is kept from move to move.
const PLAYERS_PROOF_BYTES: usize = 16 << 20;
/// A rough speed, only to judge whether a proof is worth trying.
const NODES_PER_SECOND: f64 = 3e6;
/// A win takes about two to this power times fewer nodes to prove than its difficulty says.
const EASE_OF_WINNING: i32 = 4;
/// A proof that is within reach only as a win is given up once a pass this late finds a loss.
const DISCOURAGING_PASS: u8 = 2;

/// Spends up to half of the move's budget on a proof. A win ends the search. A loss is left to the
/// ordinary search, which looks for the longest defence.
pub fn try_to_win<G: Solvable>(
    position: &G,
    proofs: &mut Option<Proofs>,
    monitor: &Monitor,
) -> Option<Report> {
    let (request, limits) = (monitor.request, monitor.request.limits);
    let (move_time, nodes) =
        (monitor.time_to_spend().map(|time| time / 2), limits.nodes.map(|nodes| nodes / 2));
    let by_time =
        move_time.map(|time| (time.as_secs_f64() * NODES_PER_SECOND) as u64 * request.threads as u64);
    let affordable = by_time.into_iter().chain(nodes).min()?;
    let is_playing =
        matches!(limits.purpose, Purpose::Play | Purpose::Ponder) && request.level == Level::BEST;
    let excess = position.difficulty() - affordable.checked_ilog2()? as i32;
    let known = proofs.as_ref().and_then(|proofs| proofs.result(position));
    if !is_playing
        || limits.depth.is_some()
        || request.lines > 1
        || !known.unwrap_or(excess <= EASE_OF_WINNING)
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
    let attempt = Monitor::new(&half, false);
    let may_give_up = excess > 0 && known.is_none();
    let goes_on = |(verdict, _): &Finding| {
        !may_give_up || verdict.wins || verdict.confidence.number() < DISCOURAGING_PASS
    };
    let proof = passes(position, proofs, &attempt).take_while(goes_on).find(is_proof);
    monitor.add_nodes(attempt.nodes());
    proof.filter(|(verdict, _)| verdict.wins).map(|_| report(position, proof, monitor))
}
