//! Cutting one proof into parts for several machines.
//!
//! Each machine makes the same rough passes, and so finds the same top of the proof. It cuts the dearest part
//! there into smaller ones until they can be shared out evenly. Where the top was wrong, the run that joins the
//! shares has more to do, but its result is as sure.

use std::collections::HashSet;

use super::prover::{Prover, Task};
use super::{Cost, Estimate, Pass, Proofs, Solvable, Verdict};
use crate::search::control::{Monitor, Stopped};
use crate::shard::Shard;

const PARTS_PER_SHARD: f32 = 8.0;
const MOST_PARTS: usize = 1 << 16;
/// The passes stop at positions this much cheaper than the whole.
const FORESIGHT: Cost = Cost::doublings(13);
/// Its size is fixed, since the top must not depend on the machine.
const TABLE_BYTES: usize = 16 << 20;

/// A position that the winner is expected to move in, the one that it moves to, and the size of that one's proof.
struct Part<G> {
    position: G,
    claim: G,
    size: f32,
}

/// The positions that `shard` is to prove. The claims above them are noted, so that the run that joins the shares
/// tries them first.
pub fn parts<G: Solvable>(
    root: &G,
    shard: Shard,
    proofs: &Proofs,
    monitor: &Monitor,
) -> Result<Vec<G>, Stopped> {
    let table = Proofs::new(TABLE_BYTES, proofs.cost_net().clone()).map_err(|_| Stopped)?;
    let mut prover = Prover::new(root, &table, monitor);
    let whole = prover.find(root, Task { pass: Pass::ROUGHEST, limit: Cost::MOST })?.estimate.cost;
    let passes = Pass::in_order().filter(|pass| pass.trusts(whole - FORESIGHT));
    let task = Task { pass: passes.last().unwrap_or(Pass::ROUGHEST), limit: Cost::MOST };
    let top = prover.find(root, task)?;
    let claim = top.winning_move.map_or(*root, |mv| root.play(mv));
    let mut parts = vec![Part { position: *root, claim, size: top.estimate.cost.size() }];
    let mut seen = HashSet::new();
    let total = |parts: &[Part<G>]| parts.iter().map(|part| part.size).sum::<f32>();
    let mut largest = total(&parts) / (PARTS_PER_SHARD * shard.count() as f32);
    largest = largest.max(Cost::doublings(1).size());
    while parts.len() < MOST_PARTS && parts.iter().any(|part| part.size > largest) {
        for part in std::mem::take(&mut parts) {
            if part.size <= largest || parts.len() >= MOST_PARTS {
                parts.push(part);
                continue;
            }
            proofs.note(&part.claim, Verdict::LIKELY_LOSS);
            let replies = part.claim.legal_moves().into_iter().map(|mv| part.claim.play(mv));
            for position in replies.filter(|position| seen.insert(position.key())) {
                let found = prover.find_move(&position, task)?;
                let answer = found.winning_move.filter(|_| found.estimate != Estimate::REFUTED);
                let claims = answer.map(|mv| position.play(mv));
                parts.extend(claims.map(|claim| Part { position, claim, size: found.estimate.cost.size() }));
            }
        }
    }
    // Neighbours go together, since their proofs have most in common.
    let share = f64::from(total(&parts)) / shard.count() as f64;
    let mut before = 0.0;
    parts.retain(|part| {
        before += f64::from(part.size);
        shard.owns(((before - f64::from(part.size) / 2.0) / share) as u64)
    });
    Ok(parts.into_iter().map(|part| part.position).collect())
}
