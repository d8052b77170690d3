//! Turns written moves into legal ones.

use super::parser::{RawItem, RawKind};
use super::{Item, Problem};
use crate::game::{Move, Notation};

/// How many readings of ambiguous captures are followed at once.
const MOST_READINGS: usize = 64;

/// One way to understand the moves so far.
#[derive(Clone)]
struct Reading<G> {
    position: G,
    moves: Vec<Move>,
    /// Where this reading parted from the others.
    fork: Option<Problem>,
}

/// Replays a line. What is wrong only in a variation goes to `warnings`, and the variation is kept
/// as a comment.
pub fn replay<G: Notation>(
    start: G,
    raw: &[RawItem],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Item<G>>, Problem> {
    let mut moves = resolve_moves(start, raw, warnings)?.into_iter();
    let (mut before, mut position) = (start, start);
    let mut items = Vec::with_capacity(raw.len());
    for item in raw {
        items.extend(match &item.kind {
            RawKind::Move(_) => moves.next().map(|mv| {
                (before, position) = (position, position.play(mv));
                Item::Move(mv)
            }),
            RawKind::SetUp(fen) => {
                position = set_up(&start, fen, item.line)?;
                before = position;
                Some(Item::SetUp(position))
            }
            RawKind::Mark(text) => Some(Item::Mark(text.clone())),
            RawKind::Comment(text) => Some(Item::Comment(text.clone())),
            RawKind::Variation(line) if line.is_empty() => None,
            RawKind::Variation(line) => Some(replay(before, line, warnings).map_or_else(
                |Problem { line: number, cause }| {
                    warnings.push(Problem {
                        line: number,
                        cause: format!("a variation is kept as a comment, since {cause}"),
                    });
                    Item::Comment(as_text(line))
                },
                Item::Variation,
            )),
        });
    }
    Ok(items)
}

pub fn set_up<G: Notation>(rules: &G, fen: &str, line: u64) -> Result<G, Problem> {
    rules.parse_position(fen).map_err(|cause| Problem { line, cause: cause.to_string() })
}

/// A short capture may fit several moves. Each is followed until later moves leave only one.
fn resolve_moves<G: Notation>(
    start: G,
    raw: &[RawItem],
    warnings: &mut Vec<Problem>,
) -> Result<Vec<Move>, Problem> {
    let mut readings = vec![Reading { position: start, moves: Vec::new(), fork: None }];
    for item in raw {
        match &item.kind {
            RawKind::Move(text) => advance(&mut readings, text, item.line)?,
            RawKind::SetUp(fen) => {
                let position = set_up(&start, fen, item.line)?;
                readings.iter_mut().for_each(|reading| reading.position = position);
            }
            _ => {}
        }
        if readings.len() > MOST_READINGS {
            break;
        }
        // Readings that have come to the same position can never be told apart.
        if readings.len() > 1 && readings.iter().all(|reading| reading.position == readings[0].position) {
            readings.truncate(1);
            let fork = readings[0].fork.take();
            warnings.extend(
                fork.map(|fork| Problem { cause: format!("{}; the first is assumed", fork.cause), ..fork }),
            );
        }
    }
    let is_settled = readings.len() == 1;
    let first = readings.swap_remove(0);
    match first.fork {
        Some(fork) if !is_settled => Err(fork),
        _ => Ok(first.moves),
    }
}

fn advance<G: Notation>(readings: &mut Vec<Reading<G>>, text: &str, line: u64) -> Result<(), Problem> {
    let problem = |cause: crate::game::Error| Problem { line, cause: cause.to_string() };
    if let [only] = readings.as_mut_slice() {
        only.fork = None;
        if let &[mv] = only.position.matching_moves(text).map_err(problem)?.as_slice() {
            only.position = only.position.play(mv);
            only.moves.push(mv);
            return Ok(());
        }
    }
    let refusal = readings[0].position.parse_move(text).err().map(problem);
    let mut next = Vec::new();
    for reading in readings.iter() {
        for mv in reading.position.matching_moves(text).unwrap_or_default() {
            let moves = [reading.moves.as_slice(), &[mv]].concat();
            next.push(Reading {
                position: reading.position.play(mv),
                moves,
                fork: reading.fork.clone().or(refusal.clone()),
            });
        }
    }
    *readings = next;
    refusal.filter(|_| readings.is_empty()).map_or(Ok(()), Err)
}

fn as_text(raw: &[RawItem]) -> String {
    let words = raw.iter().map(|item| match &item.kind {
        RawKind::Move(text) | RawKind::Mark(text) | RawKind::Comment(text) | RawKind::SetUp(text) => {
            text.clone()
        }
        RawKind::Variation(line) => format!("({})", as_text(line)),
    });
    words.collect::<Vec<_>>().join(" ")
}
