//! Growing an opening book by the engine's own search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use dashmap::DashMap;
use rayon::prelude::*;

use crate::book::{Book, Entry, Values};
use crate::endgame::Tables;
use crate::eval::{Score, Weights};
use crate::game::{AnyGame, Game, History};
use crate::search::{Control, Limits, Request, Searcher};

/// Drop-out expansion: a line is grown in the order of what it costs, which is this for each ply, and
/// what its moves lose against the best, in hundredths of a man.
const COST_OF_PLY: i32 = 4;
const HASH_BYTES: usize = 4 << 20;

pub struct Bookmaker {
    pub book: Book,
    weights: Weights,
    nodes: u64,
    /// Scores by position, since several positions of a book often lead to one.
    searched: DashMap<u64, Score>,
}

impl Bookmaker {
    pub fn new(book: Book, weights: Weights, nodes: u64) -> Self {
        Self { book, weights, nodes, searched: DashMap::new() }
    }

    /// The ends of the cheapest lines that leave the book.
    pub fn cheapest_exits(&self, count: usize) -> Vec<AnyGame> {
        let mut values = Values::new();
        let mut seen = HashSet::new();
        let mut exits = Vec::new();
        let mut positions = vec![self.book.start];
        let mut queue = BinaryHeap::from([Reverse((0, 0))]);
        while let Some(Reverse((cost, index))) = queue.pop().filter(|_| exits.len() < count) {
            let position: AnyGame = positions[index];
            if !position.has_moves() || !seen.insert(position.hash()) {
                continue;
            }
            let moves = self.book.ranked(&position, &mut values);
            if moves.is_empty() {
                exits.push(position);
            }
            for &(mv, score) in &moves {
                queue.push(Reverse((
                    cost + COST_OF_PLY + moves[0].1.hundredths() - score.hundredths(),
                    positions.len(),
                )));
                positions.push(position.play(mv));
            }
        }
        exits
    }

    /// Searches every move of each position on the current rayon pool, and adds them to the book.
    pub fn add(&mut self, positions: &[AnyGame]) -> std::io::Result<()> {
        let entry = |&position: &AnyGame| {
            let mut moves = position.legal_moves();
            let mut searcher = Searcher::alpha_beta(HASH_BYTES)?;
            moves.sort_unstable();
            let moves = moves
                .into_iter()
                .map(|mv| (mv, (-self.score(position.play(mv), &mut searcher)).delayed(1)))
                .collect();
            Ok(Entry { position, nodes: self.nodes, moves })
        };
        let entries: Vec<Entry> = positions.par_iter().map(entry).collect::<std::io::Result<_>>()?;
        entries.into_iter().for_each(|entry| self.book.add(entry));
        Ok(())
    }

    fn score(&self, position: AnyGame, searcher: &mut Searcher<AnyGame>) -> Score {
        if let Some(known) = self.searched.get(&position.hash()) {
            return *known;
        }
        let limits = Limits { nodes: Some(self.nodes), ..Limits::default() };
        let control = Control::new();
        let tables = Tables::default();
        // From an empty table, a score does not depend on which thread came to it first.
        searcher.clear();
        let score = searcher
            .run(
                &History::new(position),
                &Request::plain(limits, &control, &tables, &self.weights),
                &mut |_| (),
            )
            .score();
        self.searched.insert(position.hash(), score);
        score
    }
}
