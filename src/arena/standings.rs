//! The results so far: by engine, by pairing, and by pair of games.

use std::collections::{BTreeMap, HashMap, HashSet};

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
    /// As White, then as Black. These have no pairs.
    pub by_colour: [Results; 2],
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
    /// White's results, whoever had it.
    pub white: Results,
    /// Pairs in which both games were those of an earlier pair. They say nothing new, so the statistics leave
    /// them out.
    pub repeated_pairs: u64,
    pub repeated_pairs_in_a_row: u64,
    /// For each pair with one game played, the half points of that game's second player, and its fingerprint.
    open_pairs: HashMap<u64, (usize, u64)>,
    games_seen: HashSet<u64>,
    pairs_seen: HashSet<[u64; 2]>,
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
        self.games_seen.insert(game.fingerprint);
        let first_scored_earlier = self.pair_up(game, first_scored);
        let places = [0, 1].map(|side| self.place_of(&game.sides[side].name));
        for (index, side) in game.sides.iter().enumerate() {
            let own = |first: usize| if index == 0 { first } else { 2 - first };
            let half_points = own(first_scored);
            let earlier = first_scored_earlier.map(own);
            if side.is_white {
                self.white.add(half_points, None);
            }
            let row = &mut self.rows[places[index]];
            row.overall.add(half_points, earlier);
            row.by_colour[usize::from(!side.is_white)].add(half_points, None);
            row.against.entry(places[1 - index]).or_default().add(half_points, earlier);
            row.moves += side.moves;
            row.seconds += side.seconds;
            row.longest_seconds = row.longest_seconds.max(side.longest_seconds);
            if let Some(fault) = game.fault().filter(|_| half_points == 0) {
                *row.faults.entry(fault.to_owned()).or_default() += 1;
            }
        }
    }

    /// What this game's first player scored in the other game, if this one completes a pair that is new.
    fn pair_up(&mut self, game: &Summary, first_scored: usize) -> Option<usize> {
        let pair = (game.number - 1) / 2;
        let Some((earlier, other)) = self.open_pairs.remove(&pair) else {
            // Colours swap within a pair, so the other game's first player is this one's second.
            self.open_pairs.insert(pair, (2 - first_scored, game.fingerprint));
            return None;
        };
        let is_new = self.pairs_seen.insert([other.min(game.fingerprint), other.max(game.fingerprint)]);
        self.repeated_pairs += u64::from(!is_new);
        self.repeated_pairs_in_a_row = if is_new { 0 } else { self.repeated_pairs_in_a_row + 1 };
        is_new.then_some(earlier)
    }

    pub fn different_games(&self) -> u64 {
        self.games_seen.len() as u64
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
