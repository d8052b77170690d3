//! Turns written moves into legal ones.

use super::raw::{RawItem, RawKind};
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
    let (raw, moves) = resolve_moves(start, raw, warnings)?;
    let mut moves = moves.into_iter();
    let mut before = start;
    let mut position = start;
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

/// Returns the line's items, with Black's moves out of their brackets, and its moves. A short capture may
/// fit several moves. Each is followed until later moves leave only one.
fn resolve_moves<'a, G: Notation>(
    start: G,
    raw: &'a [RawItem],
    warnings: &mut Vec<Problem>,
) -> Result<(Vec<&'a RawItem>, Vec<Move>), Problem> {
    let mut readings = vec![Reading { position: start, moves: Vec::new(), fork: None }];
    let mut line = Vec::with_capacity(raw.len());
    let mut before_last_move = None;
    let mut next_move_at = 0;
    for (at, item) in raw.iter().enumerate() {
        while next_move_at <= at || raw.get(next_move_at).is_some_and(|next| next.move_text().is_none()) {
            next_move_at += 1;
        }
        let next_move = raw.get(next_move_at).and_then(RawItem::move_text);
        let parts = match &item.kind {
            RawKind::Variation(inside) if is_a_reply(inside, before_last_move, &readings, next_move) => {
                inside
            }
            _ => std::slice::from_ref(item),
        };
        for part in parts {
            line.push(part);
            match &part.kind {
                RawKind::Move(text) => {
                    before_last_move = Some(readings[0].position);
                    advance(&mut readings, text, part)?;
                }
                RawKind::SetUp(fen) => {
                    let position = set_up(&start, fen, part.line)?;
                    readings.iter_mut().for_each(|reading| reading.position = position);
                    before_last_move = None;
                }
                _ => {}
            }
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
        _ => Ok((line, first.moves)),
    }
}

/// Whether brackets hold the next move of the game, as books print Black's, and not a variation.
fn is_a_reply<G: Notation>(
    inside: &[RawItem],
    before_last_move: Option<G>,
    readings: &[Reading<G>],
    next_move: Option<&str>,
) -> bool {
    let mut moves = inside.iter().filter_map(RawItem::move_text);
    let (Some(only), None) = (moves.next(), moves.next()) else { return false };
    let fits = |position: &G, text: &str| position.matching_moves(text).is_ok();
    let fits_now = |text: &str| readings.iter().any(|reading| fits(&reading.position, text));
    let is_alternative = before_last_move.is_some_and(|before| fits(&before, only));
    !is_alternative
        && match next_move {
            // If neither fits, the fault is in the first.
            Some(next) => !fits_now(next) && (before_last_move.is_some() || fits_now(only)),
            None => before_last_move.is_some() && fits_now(only),
        }
}

fn advance<G: Notation>(readings: &mut Vec<Reading<G>>, text: &str, item: &RawItem) -> Result<(), Problem> {
    let problem = |cause: crate::game::Error| item.problem(&cause);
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
