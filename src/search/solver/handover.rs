//! The engine's use of the solver, once the end of the game may be within reach.

use std::time::Duration;

use super::{Cost, Finding, Proofs, Solvable, glance, prove, report, with_solvable};
use crate::eval::konane::CostNet;
use crate::game::AnyGame;
use crate::search::control::Monitor;
use crate::search::{Level, Limits, Purpose, Report, Request};

/// It comes on top of the hash. Proofs hold for good, so it is kept from move to move.
const PROOF_BYTES: usize = 16 << 20;
/// A rough speed, only to judge whether a proof is worth trying.
const NODES_PER_SECOND: f64 = 4e6;
/// A proof is tried if it looks up to this much too dear, since a large one takes fewer nodes than its cost.
const HOPE: Cost = Cost::doublings(2);
/// All but this many of the plies that are left double a proof, at the least. That spares the net the positions
/// that are out of reach, and those of large boards that it has not learned.
const FREE_PLIES: i32 = 14;
const SHARE_OF_A_MOVE: f64 = 0.5;
const SHARE_OF_AN_ANALYSIS: f64 = 0.9;
/// An analysis says nothing while the solver works, so one with no end gives it no longer than this.
const TIME_IN_ENDLESS_ANALYSIS: Duration = Duration::from_secs(3);
/// The ordinary search proves so little at once, and tells the distance too.
const LEAST_FOR_ANALYSIS: Cost = Cost::doublings(10);

/// Spends part of the search's budget on a proof, whose result ends the search. In a game only a win does: a loss
/// is left to the ordinary search, which looks for the longest defence.
pub fn try_to_prove(position: &AnyGame, proofs: &mut Option<Proofs>, monitor: &Monitor) -> Option<Report> {
    with_solvable!(position, position => attempt(&position, proofs, monitor))?
}

fn attempt<G: Solvable>(position: &G, proofs: &mut Option<Proofs>, monitor: &Monitor) -> Option<Report> {
    let request = monitor.request;
    let is_playing = matches!(request.limits.purpose, Purpose::Play | Purpose::Ponder);
    let limits = allowance(monitor, is_playing)?;
    let by_time = |time: Duration| time.as_secs_f64() * NODES_PER_SECOND * request.threads as f64;
    let affordable = limits.move_time.map(by_time).into_iter().chain(limits.nodes.map(|nodes| nodes as f64));
    let limit = Cost::of_size(affordable.reduce(f64::min)? as f32) + HOPE;
    if Cost::doublings(position.length() - FREE_PLIES) > limit {
        return None;
    }
    let proofs = match proofs {
        Some(proofs) => proofs,
        None => proofs.insert(Proofs::new(PROOF_BYTES, CostNet::built_in().ok()?).ok()?),
    };
    let request = Request { limits, move_overhead: Duration::ZERO, ..*request };
    let attempt = Monitor::new(&request, monitor.tuning, false);
    let first_look = glance(position, proofs, &attempt)?;
    let is_wanted = |found: &Finding| !is_playing || found.winning_move.is_some();
    if first_look.estimate.cost > limit || !is_playing && first_look.estimate.cost < LEAST_FOR_ANALYSIS {
        return None;
    }
    let proof = prove(position, limit, proofs, &attempt).filter(is_wanted);
    monitor.add_nodes(attempt.nodes());
    proof.map(|proof| report(position, Some(proof), proofs, monitor))
}

/// An analysis to a depth or a number of nodes is left to the search that they are measured in.
fn allowance(monitor: &Monitor, is_playing: bool) -> Option<Limits> {
    let Request { limits, level, lines, .. } = *monitor.request;
    if level != Level::BEST || lines > 1 || limits.depth.is_some() || !is_playing && limits.nodes.is_some() {
        return None;
    }
    let share = if is_playing { SHARE_OF_A_MOVE } else { SHARE_OF_AN_ANALYSIS };
    let time = monitor.time_to_spend().map(|time| time.mul_f64(share));
    Some(Limits {
        move_time: time.or((!is_playing).then_some(TIME_IN_ENDLESS_ANALYSIS)),
        nodes: limits.nodes.map(|nodes| (nodes as f64 * share) as u64),
        ..Limits::default()
    })
}
