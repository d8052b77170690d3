//! What the endgame tables say within a game. They know nothing of its past, so a win of theirs may pass
//! through a position that has come twice already, and is a draw if it comes again.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::{Value, json};

use crate::endgame::{TableVerdict, Tables};
use crate::game::{AnyGame, Game, History, Move, Notation, Outcome};
use crate::sorting::sort_by_key;

/// If it takes more positions than this to tell, the tables say nothing rather than guess.
const MOST_POSITIONS: usize = 5_000;
/// The same for the length of a line, with the plies that the game brought.
const MOST_PLIES: usize = 400;

/// The verdicts on the position and on each move, best first.
pub fn describe(game: &History<AnyGame>, tables: &Tables) -> Option<Value> {
    let position = *game.position();
    let verdict = position.verdict(None, tables)?;
    let mut judge = Judge::new(game.recent(), tables);
    let mut moves = Vec::new();
    for (mv, verdict) in position.move_verdicts(tables)? {
        moves.push((position.move_text(mv), verdict, judge.distance_by(mv, verdict)?));
    }
    sort_by_key(&mut moves, |(_, verdict, distance)| match (verdict.in_play, *distance) {
        (Outcome::Win, Some(plies)) => (Reverse(Outcome::Win), i32::from(plies)),
        (Outcome::Loss, Some(plies)) => (Reverse(Outcome::Loss), -i32::from(plies)),
        _ => (Reverse(Outcome::Draw), 0),
    });
    let moves = moves.into_iter().map(|(text, verdict, distance)| entry(Some(text), verdict, distance));
    Some(json!({ "position": entry(None, verdict, judge.distance()?), "moves": moves.collect::<Vec<_>>() }))
}

fn entry(text: Option<String>, verdict: TableVerdict, distance: Distance) -> Value {
    json!({
        "text": text,
        "result": distance.map_or(Outcome::Draw, |_| verdict.in_play).name(),
        "barred": verdict.in_play != verdict.in_theory,
        "repeats": verdict.distance.is_some() && distance.is_none(),
        "distance": distance,
    })
}

/// As in a [`TableVerdict`]: there is none in a draw. The past can delay a win or spoil it, and no more.
type Distance = Option<u8>;

struct Judge<'a> {
    game: History<AnyGame>,
    tables: &'a Tables,
    /// The least distance among the positions that have come twice. Each move of the shortest win lowers
    /// the distance, so from this one down none of them can be met.
    clear_from: u8,
    /// By the hash and the draw counter.
    known: HashMap<(u64, u8), Distance>,
}

impl<'a> Judge<'a> {
    fn new(game: History<AnyGame>, tables: &'a Tables) -> Self {
        let has_come_twice = |position: &&AnyGame| {
            game.positions().filter(|other| other.hash() == position.hash()).count() > 1
        };
        let repeated = game.positions().filter(|position| position.repetition_draws()).filter(has_come_twice);
        let distances =
            repeated.filter_map(|position| position.with_fresh_counter().verdict(None, tables)?.distance);
        let clear_from = distances.min().unwrap_or(u8::MAX);
        Self { game, tables, clear_from, known: HashMap::new() }
    }

    /// For the position now. This and the next give `None` when they cannot tell.
    fn distance(&mut self) -> Option<Distance> {
        let position = *self.game.position();
        if self.game.ending().is_some_and(|ending| ending.winner.is_none()) {
            return Some(None);
        }
        let verdict = position.verdict(None, self.tables)?;
        if verdict.distance.is_none_or(|plies| plies <= self.clear_from) {
            return Some(verdict.distance);
        }
        let key = (position.hash(), position.draw_counter()?.plies);
        if let Some(&distance) = self.known.get(&key) {
            return Some(distance);
        }
        if self.known.len() >= MOST_POSITIONS || self.game.moves().len() >= MOST_PLIES {
            return None;
        }
        // A line that comes back here, as it can once the counter has stopped, gains nothing.
        self.known.insert(key, None);
        let moves = position.move_verdicts(self.tables)?;
        let distance = if verdict.in_play == Outcome::Win {
            self.shortest_win(moves)
        } else {
            self.longest_loss(moves)
        }?;
        self.known.insert(key, distance);
        Some(distance)
    }

    fn distance_by(&mut self, mv: Move, verdict: TableVerdict) -> Option<Distance> {
        self.game.play(mv);
        let breaks_with_past = self.game.position().draw_counter().is_none_or(|counter| counter.plies == 0);
        let distance = if breaks_with_past || verdict.distance.is_none() {
            Some(verdict.distance)
        } else {
            self.distance().map(|after| after.map(|plies| plies.saturating_add(1)))
        };
        self.game.undo();
        distance
    }

    fn shortest_win(&mut self, best_first: Vec<(Move, TableVerdict)>) -> Option<Distance> {
        let mut shortest = None;
        for (mv, verdict) in best_first {
            if verdict.in_play != Outcome::Win || shortest.is_some() && shortest <= verdict.distance {
                break;
            }
            shortest = shortest.into_iter().chain(self.distance_by(mv, verdict)?).min();
        }
        Some(shortest)
    }

    fn longest_loss(&mut self, moves: Vec<(Move, TableVerdict)>) -> Option<Distance> {
        let mut longest = 0;
        for (mv, verdict) in moves {
            let Some(plies) = self.distance_by(mv, verdict)? else { return Some(None) };
            longest = longest.max(plies);
        }
        Some(Some(longest))
    }
}
