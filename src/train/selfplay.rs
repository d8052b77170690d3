//! A job of many games: shared out over threads, written in order, and resumed where it stopped.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use rayon::prelude::*;

use super::archive::{Frame, GAMES_PER_UNIT, places};
use super::draughts::quiet_pieces;
use super::sparring::Sparring;
use crate::endgame::Tables;
use crate::eval::Weights;
use crate::files::{Kind, Output};
use crate::game::hash::mix;
use crate::game::{AnyGame, Described, Notation};
use crate::shard::Shard;

pub struct SelfPlay<'a> {
    pub start: AnyGame,
    pub weights: &'a Weights,
    pub tables: &'a Tables,
    /// Of the whole job, not of the shard.
    pub games: u64,
    pub nodes: u64,
    pub seed: u64,
    pub shard: Shard,
}

#[derive(Clone, Copy, Default)]
pub struct GamesPlayed {
    /// The games that the file held already.
    pub earlier_games: u64,
    pub games: u64,
    /// Those of the new games that training will use.
    pub positions: u64,
}

/// Holds back a finished unit until those before it are written.
struct Writer {
    file: File,
    waiting: BTreeMap<usize, (Frame, u64)>,
    next: usize,
    so_far: GamesPlayed,
}

impl SelfPlay<'_> {
    /// Plays on the current rayon pool the games that `path` lacks, for as long as `progress` says to.
    pub fn run(
        &self,
        path: &Path,
        progress: &(dyn Fn(GamesPlayed) -> bool + Sync),
    ) -> anyhow::Result<GamesPlayed> {
        let cannot_write = || format!("cannot write {}", path.display());
        let job = self.fingerprint();
        let output = Output::claim(path, Kind::SelfPlay)?;
        let (file, played) = resume(&output, job)?;
        let so_far = GamesPlayed { earlier_games: played.len() as u64, ..GamesPlayed::default() };
        let writer = Mutex::new(Writer { file, waiting: BTreeMap::new(), next: 0, so_far });
        let lock = || writer.lock().unwrap_or_else(PoisonError::into_inner);
        let units = (0..self.games.div_ceil(GAMES_PER_UNIT)).filter(|&unit| self.shard.owns(unit));
        let unplayed = units.map(|unit| {
            let numbers = unit * GAMES_PER_UNIT..self.games.min((unit + 1).saturating_mul(GAMES_PER_UNIT));
            numbers.filter(|number| !played.contains(number)).collect::<Vec<_>>()
        });
        let work = unplayed.filter(|numbers| !numbers.is_empty()).take_while(|_| progress(lock().so_far));
        work.enumerate().par_bridge().try_for_each(|(turn, numbers)| {
            let played = self.play(job, &numbers)?;
            lock().add(turn, played).with_context(cannot_write)
        })?;
        let writer = lock();
        writer.file.sync_data().with_context(cannot_write)?;
        Ok(writer.so_far)
    }

    /// The games, and the number of their positions that training will use.
    fn play(&self, job: u64, numbers: &[u64]) -> anyhow::Result<(Frame, u64)> {
        let mut sparring = Sparring::new(self.weights, self.tables, self.nodes)?;
        let records: Vec<_> = numbers
            .iter()
            .map(|&number| sparring.play(&self.start, number, mix(mix(0, self.seed), number)))
            .collect();
        let mut positions = 0;
        for record in &records {
            let count = |position: &AnyGame, mv, _| {
                positions += u64::from(position.draughts().is_none() || quiet_pieces(position, mv).is_some())
            };
            record.replay(&self.start, 0.0, count).map_err(anyhow::Error::msg)?;
        }
        Ok((Frame { start: self.start, job, records }, positions))
    }

    /// Differs between jobs whose games of the same number differ.
    fn fingerprint(&self) -> u64 {
        let [weights, game] =
            [&self.weights.to_bytes(&self.start)[..], self.start.game_name().as_bytes()].map(crc32fast::hash);
        [weights.into(), game.into(), self.tables.pieces().into(), self.nodes, self.seed]
            .into_iter()
            .fold(0, mix)
    }
}

impl Writer {
    fn add(&mut self, turn: usize, played: (Frame, u64)) -> std::io::Result<()> {
        self.waiting.insert(turn, played);
        while let Some((frame, positions)) = self.waiting.remove(&self.next) {
            self.file.write_all(&frame.to_bytes())?;
            self.next += 1;
            self.so_far.games += frame.records.len() as u64;
            self.so_far.positions += positions;
        }
        Ok(())
    }
}

/// The file, ready to be added to, and the numbers of the games in it.
fn resume(output: &Output, job: u64) -> anyhow::Result<(File, HashSet<u64>)> {
    let path = output.path();
    let file = output.append()?;
    let places = places(path)?;
    let mut played = HashSet::new();
    for place in &places {
        let frame = place.load()?;
        ensure!(
            frame.job == job,
            "{} holds games played with other settings: choose another file",
            path.display()
        );
        played.extend(frame.records.iter().map(|record| record.number));
    }
    output.truncate(places.last().map_or(0, |place| place.end()))?;
    Ok((file, played))
}
