//! Cutting one proof into parts for several machines.
//!
//! The top of the proof is guessed: the side that is expected to win makes its best move, and the other
//! makes every move. Each machine guesses the same, and proves its share of the positions at the bottom.
//! Where the guess was wrong, the run that joins the shares has more to do, but its result is as sure.

use std::collections::BTreeMap;

use super::Solvable;
use super::prover::Prover;
use crate::eval::Score;
use crate::search::control::Stopped;
use crate::shard::Shard;

const PARTS_PER_SHARD: u64 = 16;
const MOST_PARTS: u64 = 1 << 16;
const GUESS_DEPTH: i16 = 14;

pub fn parts<G: Solvable>(prover: &mut Prover<G>, root: &G, shard: Shard) -> Result<Vec<G>, Stopped> {
    let wanted = shard.count().saturating_mul(PARTS_PER_SHARD).min(MOST_PARTS) as usize;
    let (mut frontier, mut is_winners_turn) = (vec![*root], prover.foresee(root, GUESS_DEPTH)? > Score::DRAW);
    while frontier.len() < wanted {
        let mut next = BTreeMap::new();
        for position in &frontier {
            let mut children: Vec<G> =
                position.legal_moves().into_iter().map(|mv| position.play(mv)).collect();
            if is_winners_turn {
                let scored = children.iter().map(|child| Ok((prover.foresee(child, GUESS_DEPTH)?, *child)));
                let best =
                    scored.collect::<Result<Vec<_>, Stopped>>()?.into_iter().min_by_key(|&(score, _)| score);
                children = best.map(|(_, child)| child).into_iter().collect();
            }
            next.extend(children.into_iter().map(|child| (child.key(), child)));
        }
        if next.is_empty() {
            break;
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
