//! Drawing a list of openings by lot: quiet, with equal material, and with an edge for one side, so that
//! fewer games are drawn.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::openings::{play_at_random, sameness};
use crate::engine::{Algorithm, Engine, Limits, Options};
use crate::game::hash::mix;
use crate::game::{AnyGame, Described, Game, History, Player, Tension};
use crate::protocol::fits_in_letters;

/// It gives up after this many draws in a row, or searches in a row, that bring nothing new.
const MOST_VAIN_DRAWS: u64 = 20_000;
const MOST_VAIN_SEARCHES: u64 = 1_000;
const HASH_MEGABYTES: u64 = 4;

pub struct Ballot {
    pub start: AnyGame,
    pub seed: u64,
    pub plies: RangeInclusive<u16>,
    /// In men, for either side.
    pub edge: RangeInclusive<f64>,
    pub nodes: u64,
}

impl Ballot {
    /// In draughts, about half of the games from such openings are drawn.
    pub const USUAL_EDGE: RangeInclusive<f64> = 0.25..=0.5;

    /// Hands `take` each opening and its score for the side to move, until it has had enough or there seem to
    /// be no more. They do not depend on the number of threads.
    pub fn draw(
        &self,
        mut options: Options,
        threads: usize,
        take: &mut dyn FnMut(AnyGame, f64) -> Result<bool>,
    ) -> Result<()> {
        options.set_algorithm(Algorithm::AlphaBeta);
        options.set_table_pieces(0)?;
        options.set_hash_megabytes(HASH_MEGABYTES)?;
        let mut engines: Vec<_> = (0..threads).map(|_| Engine::new(History::new(self.start))).collect();
        engines.iter_mut().for_each(|engine| *engine.options_mut() = options.clone());
        let mut seen = HashSet::new();
        let mut numbers = 0..;
        let mut next_candidate = || {
            let mut drawn =
                numbers.by_ref().take(MOST_VAIN_DRAWS as usize).filter_map(|number| self.candidate(number));
            drawn.find(|position| seen.insert(sameness(position)))
        };
        let mut is_exhausted = false;
        let mut vain_searches = 0;
        while !is_exhausted {
            let mut searches = Vec::new();
            for engine in &mut engines {
                let Some(position) = next_candidate() else {
                    is_exhausted = true;
                    break;
                };
                engine.forget();
                engine.set_game(History::new(position));
                searches
                    .push((position, engine.start(Limits { nodes: Some(self.nodes), ..Limits::default() })?));
            }
            for (position, search) in searches {
                let score = search.wait()?.score().men();
                let is_wanted = self.edge.contains(&score.abs());
                vain_searches = if is_wanted { 0 } else { vain_searches + 1 };
                if vain_searches >= MOST_VAIN_SEARCHES || is_wanted && !take(position, score)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn candidate(&self, number: u64) -> Option<AnyGame> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(mix(mix(0, self.seed), number));
        let plies =
            usize::from(*self.plies.start()) + (rng.next_u64() % self.plies.len().max(1) as u64) as usize;
        let mut game = History::new(self.start);
        play_at_random(&mut game, plies, &mut rng);
        let position = game.position().with_fresh_counter();
        let is_quiet = position.tension() == Tension::Calm && fits_in_letters(&position);
        (game.moves().len() == plies && is_quiet && has_equal_material(&position)).then_some(position)
    }
}

fn has_equal_material(position: &AnyGame) -> bool {
    position.draughts().is_none_or(|board| {
        let count = |side| [board.pieces(side), board.pieces(side) & board.kings].map(u64::count_ones);
        count(Player::First) == count(Player::Second)
    })
}
