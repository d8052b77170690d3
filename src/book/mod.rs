//! Opening books: positions near the start, each with a searched score for every move.

mod file;

use std::collections::HashMap;

pub use file::{BookSource, is_book};

use crate::eval::Score;
use crate::game::hash::mix;
use crate::game::{AnyGame, Game, Move};
use crate::sorting::sort_by_key;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub position: AnyGame,
    /// The size of each move's search.
    pub nodes: u64,
    /// Every legal move, in the order of their values, with its score for the mover.
    pub moves: Vec<(Move, Score)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    /// The initial position of its game.
    pub start: AnyGame,
    entries: HashMap<u64, Entry>,
}

/// Values backed up so far, by position. `None` marks one on the current path.
pub type Values = HashMap<u64, Option<Score>>;

impl Book {
    pub fn new(start: AnyGame) -> Self {
        Self { start, entries: HashMap::new() }
    }

    pub fn positions(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, position: &AnyGame) -> Option<&Entry> {
        self.entries.get(&position.hash()).filter(|entry| entry.position == *position)
    }

    /// Of two entries for one position, that of the larger search stays.
    pub fn add(&mut self, entry: Entry) {
        if self.entry(&entry.position).is_none_or(|known| known.nodes < entry.nodes) {
            self.entries.insert(entry.position.hash(), entry);
        }
    }

    pub fn join(&mut self, other: Self) {
        other.entries.into_values().for_each(|entry| self.add(entry));
    }

    /// The moves of a position, best first, each scored by the best play that the book has after it.
    pub fn ranked(&self, position: &AnyGame, values: &mut Values) -> Vec<(Move, Score)> {
        let backed_up = |&(mv, score): &(Move, Score)| {
            (mv, self.value(&position.play(mv), values).map_or(score, |value| (-value).delayed(1)))
        };
        let mut moves: Vec<_> =
            self.entry(position).into_iter().flat_map(|entry| &entry.moves).map(backed_up).collect();
        sort_by_key(&mut moves, |&(_, score)| -score);
        moves
    }

    fn value(&self, position: &AnyGame, values: &mut Values) -> Option<Score> {
        self.entry(position)?;
        if let Some(&known) = values.get(&position.hash()) {
            return known;
        }
        values.insert(position.hash(), None);
        let best = self.ranked(position, values).first().map(|&(_, score)| score);
        values.insert(position.hash(), best);
        best
    }

    /// One of the moves within `margin` hundredths of a man of the best, followed by the best reply.
    pub fn choose(&self, position: &AnyGame, margin: i32, seed: u64) -> Option<(Vec<Move>, Score)> {
        let values = &mut Values::new();
        let moves = self.ranked(position, values);
        let least = moves.first()?.1.plus(-margin);
        let choices = if margin == 0 { 1 } else { moves.partition_point(|&(_, score)| score >= least) };
        let (mv, score) = moves[mix(seed, position.hash()) as usize % choices];
        let reply = self.ranked(&position.play(mv), values).first().map(|&(reply, _)| reply);
        Some(([mv].into_iter().chain(reply).collect(), score))
    }
}
