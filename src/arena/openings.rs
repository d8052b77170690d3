//! The positions that games start from.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::game::{Game, History, Notation};
use crate::record::{Fate, Reader, read_text};

pub struct Openings<G> {
    /// Played in order, and again from the top when they run out.
    list: Vec<History<G>>,
    random_plies: usize,
    seed: u64,
}

impl<G: Notation> Openings<G> {
    pub fn new(start: G, random_plies: usize, seed: u64) -> Self {
        Self { list: vec![History::new(start)], random_plies, seed }
    }

    /// Takes the openings from a file of positions, or of games cut to `most_plies`.
    pub fn load(&mut self, path: &Path, most_plies: Option<usize>) -> Result<()> {
        let (rules, text, name) = (*self.list[0].start(), read_text(path)?, path.display());
        let lines = || {
            (1..)
                .zip(text.lines().map(str::trim))
                .filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%']))
        };
        let has_pdn_name = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdn"));
        let has_fen_name = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fen"));
        let is_positions = has_fen_name
            || !has_pdn_name && lines().next().is_some_and(|(_, line)| rules.parse_position(line).is_ok());
        self.list.clear();
        if is_positions {
            for (number, line) in lines() {
                let position =
                    rules.parse_position(line).map_err(|cause| anyhow!("{name}: line {number}: {cause}"))?;
                // No protocol can tell an engine about a count that has already begun.
                self.list.push(History::new(position.with_fresh_counter()));
            }
        } else {
            for entry in Reader::new(text.as_bytes(), rules) {
                match entry?.fate {
                    Fate::Read(record, _) => self.list.push(shortened(&record.history(), most_plies)),
                    Fate::Skipped(problem) | Fate::Failed(problem) => bail!("{name}: {problem}"),
                }
            }
        }
        ensure!(!self.list.is_empty(), "{name} holds no opening");
        for (number, opening) in (1..).zip(&self.list) {
            let is_same_game =
                rules.parse_position(&opening.start().position_text()).as_ref() == Ok(opening.start());
            ensure!(
                is_same_game,
                "{name}: opening {number} is {}, not {}",
                opening.start().game_name(),
                rules.game_name()
            );
            ensure!(opening.ending().is_none(), "{name}: opening {number} is a game that is already over");
        }
        Ok(())
    }

    /// The same number always gives the same opening, in every release.
    pub fn nth(&self, number: u64) -> History<G> {
        let mut game = self.list[(number % self.list.len() as u64) as usize].clone();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed.rotate_left(32) ^ number);
        for _ in 0..self.random_plies {
            let position = *game.position();
            let mut moves = position.legal_moves();
            moves.retain(|&mv| position.play(mv).has_moves());
            moves.sort_by_cached_key(|&mv| position.move_text(mv));
            let Some(choice) = rng.next_u64().checked_rem(moves.len() as u64) else { break };
            game.play(moves[choice as usize]);
            if game.ending().is_some() {
                game.undo();
            }
        }
        game
    }

    pub fn identity(&self) -> String {
        let describe =
            |game: &History<G>| format!("{} {}\n", game.position().position_text(), game.moves().len());
        format!("{} {} {}", self.random_plies, self.seed, self.list.iter().map(describe).collect::<String>())
    }
}

fn shortened<G: Game>(game: &History<G>, most_plies: Option<usize>) -> History<G> {
    let mut short = History::new(game.start().with_fresh_counter());
    game.moves().iter().take(most_plies.unwrap_or(usize::MAX)).for_each(|&mv| short.play(mv));
    short
}
