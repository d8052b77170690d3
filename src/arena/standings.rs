//! The results so far: by engine, by pairing, and by pair of games.

use std::collections::{BTreeMap, HashMap};

use super::statistics::{Estimate, Pentanomial};
use super::summary::Summary;
use crate::game::Player;

/// One engine's results against another, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub pairs: Pentanomial,
}

impl Results {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    pub fn estimate(&self) -> Option<Estimate> {
        Estimate::of(&self.pairs)
    }

    fn add(&mut self, half_points: usize, earlier_in_pair: Option<usize>) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][half_points] += 1;
        earlier_in_pair.into_iter().for_each(|earlier| self.pairs[earlier + half_points] += 1);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub name: String,
    pub overall: Results,
    /// By the opponent's place in the standings' list of rows.
    pub against: BTreeMap<usize, Results>,
    pub moves: u64,
    pub seconds: f64,
    pub longest_seconds: f64,
    /// Games lost by each kind of fault.
    pub faults: BTreeMap<String, u64>,
}

#[derive(Default)]
pub struct Standings {
    /// In the order in which the engines were given, or else first seen.
    pub rows: Vec<Row>,
    pub games: u64,
    /// For each pair with one game played, the half points of that game's second player.
    open_pairs: HashMap<u64, usize>,
}

impl Standings {
    pub fn new(names: &[String]) -> Self {
        Self {
            rows: names.iter().map(|name| Row { name: name.clone(), ..Row::default() }).collect(),
            ..Self::default()
        }
    }

    pub fn add(&mut self, game: &Summary) {
        self.games += 1;
        let first_scored = game.winner.map_or(1, |winner| if winner == Player::First { 2 } else { 0 });
        // Colours swap within a pair, so this game's first player was the other game's second.
        let first_scored_earlier = self.open_pairs.remove(&((game.number - 1) / 2));
        if first_scored_earlier.is_none() {
            self.open_pairs.insert((game.number - 1) / 2, 2 - first_scored);
        }
        let places = [0, 1].map(|side| self.place_of(&game.sides[side].name));
        for (index, side) in game.sides.iter().enumerate() {
            let own = |first: usize| if index == 0 { first } else { 2 - first };
            let (half_points, earlier) = (own(first_scored), first_scored_earlier.map(own));
            let row = &mut self.rows[places[index]];
            row.overall.add(half_points, earlier);
            row.against.entry(places[1 - index]).or_default().add(half_points, earlier);
            row.moves += side.moves;
            row.seconds += side.seconds;
            row.longest_seconds = row.longest_seconds.max(side.longest_seconds);
            if let Some(fault) = game.fault().filter(|_| half_points == 0) {
                *row.faults.entry(fault.to_owned()).or_default() += 1;
            }
        }
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.rows.iter().position(|row| row.name == name).unwrap_or_else(|| {
            self.rows.push(Row { name: name.to_owned(), ..Row::default() });
            self.rows.len() - 1
        })
    }

    /// The results of the first engine, which an SPRT is about.
    pub fn first(&self) -> Results {
        self.rows.first().map(|row| row.overall).unwrap_or_default()
    }
}
