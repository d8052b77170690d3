//! Cutting one proof into parts for several machines.
//!
//! The top of the proof is guessed: the side that is expected to win makes its best move, and the other
//! makes every move. Each machine guesses the same, and proves its share of the positions at the bottom.
//! Where the guess was wrong, the run that joins the shares has more to do, but its result is as sure.

use std::collections::BTreeMap;

use super::{Confidence, Proofs, Solvable, Verdict};
use crate::eval::Score;
use crate::search::alphabeta::{TranspositionTable, Worker};
use crate::search::control::{Monitor, Stopped};
use crate::search::root::Root;
use crate::shard::Shard;

const PARTS_PER_SHARD: u64 = 16;
const MOST_PARTS: u64 = 1 << 16;
const GUESS_DEPTH: i16 = 14;
/// Its size is fixed, since the guess must not depend on the machine.
const GUESS_TABLE_BYTES: usize = 1 << 20;

/// The guessed moves are recorded as all but proven, so that the run that joins the shares tries them first.
pub fn parts<G: Solvable>(
    root: &G,
    shard: Shard,
    proofs: &Proofs,
    monitor: &Monitor,
) -> Result<Vec<G>, Stopped> {
    let mut table = TranspositionTable::new(GUESS_TABLE_BYTES).map_err(|_| Stopped)?;
    table.begin_search(1);
    let mut seer = Worker::new(table.view(0), &Root { position: *root, earlier: Vec::new() }, monitor);
    let wanted = shard.count().saturating_mul(PARTS_PER_SHARD).min(MOST_PARTS) as usize;
    let mut frontier = vec![*root];
    let mut is_winners_turn = seer.score(root, GUESS_DEPTH)? > Score::DRAW;
    // Those of the last ply are parts, whose passes must start from nothing.
    let mut guesses = Vec::new();
    while frontier.len() < wanted {
        let mut next = BTreeMap::new();
        let mut chosen = Vec::new();
        for position in &frontier {
            let mut children: Vec<G> =
                position.legal_moves().into_iter().map(|mv| position.play(mv)).collect();
            if is_winners_turn {
                let scored = children.iter().map(|child| Ok((seer.score(child, GUESS_DEPTH)?, *child)));
                let best =
                    scored.collect::<Result<Vec<_>, Stopped>>()?.into_iter().min_by_key(|&(score, _)| score);
                children = best.map(|(_, child)| child).into_iter().collect();
                chosen.extend_from_slice(&children);
            }
            next.extend(children.into_iter().map(|child| (child.key(), child)));
        }
        if next.is_empty() {
            break;
        }
        for guess in std::mem::replace(&mut guesses, chosen) {
            proofs.record(&guess, Verdict { wins: false, confidence: Confidence::ALL_BUT_PROVEN });
        }
        (frontier, is_winners_turn) = (next.into_values().collect(), !is_winners_turn);
    }
    Ok(frontier
        .into_iter()
        .zip(0..)
        .filter(|&(_, number)| shard.owns(number))
        .map(|(part, _)| part)
        .collect())
}
