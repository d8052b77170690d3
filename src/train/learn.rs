//! The loop of learning: the best weights so far play, new ones are fitted to the games, and a match says
//! which go on. Every step leaves a file in one folder, from which it resumes.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use anyhow::{Context, Error, Result, ensure};
use rayon::prelude::*;

use super::duel::{Contender, Duel};
use super::ladder::{Ladder, Recipe, Rung};
use super::{Fit, GamesPlayed, SelfPlay};
use crate::arena::Ballot;
use crate::endgame::Tables;
use crate::engine::{Limits, Options};
use crate::eval::{Weights, WeightsSource};
use crate::files::{Kind, Output};
use crate::game::{AnyGame, Notation};
use crate::shard::Shard;

/// Told the step in hand and the share of it that is done. It says whether to go on.
pub type Progress<'a> = &'a (dyn Fn(&str, f32) -> bool + Sync);

pub const STOPPED: &str = "stopped: the same command goes on from here";

pub struct Learner<'a> {
    start: AnyGame,
    folder: &'a Path,
    tables: &'a Tables,
    ladder: Ladder,
    best: WeightsSource,
}

impl<'a> Learner<'a> {
    /// `first` are the weights that the folder's ladder starts from, or started from.
    pub fn open(folder: &'a Path, start: AnyGame, first: WeightsSource, tables: &'a Tables) -> Result<Self> {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let ladder = Ladder::open(&folder.join("ladder.jsonl"))?;
        let mut learner = Self { start, folder, tables, ladder, best: first };
        let Some(last) = learner.ladder.rungs.last() else { return Ok(learner) };
        let game = start.game_name();
        ensure!(last.game == game, "{} is for {}, not {game}", folder.display(), last.game);
        let expected = if last.kept { last.weights } else { last.parent };
        if let Some(winner) = learner.ladder.rungs.iter().rfind(|rung| rung.kept) {
            learner.best = source(&learner.file(winner.generation, "weights"))?;
        }
        ensure!(
            learner.checksum(&learner.best_weights()?) == expected,
            "the best weights of {} are not those in {}",
            folder.display(),
            learner.best.name()
        );
        learner.publish_best()?;
        Ok(learner)
    }

    pub fn rungs(&self) -> &[Rung] {
        &self.ladder.rungs
    }

    /// The weights of the last generation that was kept, if one was.
    pub fn best_file(&self) -> Option<PathBuf> {
        self.rungs().iter().any(|rung| rung.kept).then(|| self.folder.join("best.weights"))
    }

    /// Makes and tests the next generation, on the current rayon pool.
    pub fn climb(&mut self, recipe: Recipe, progress: Progress) -> Result<()> {
        let generation = self.rungs().len() as u64 + 1;
        let recipe = Recipe { seed: recipe.seed.wrapping_add(generation - 1), ..recipe };
        let parent = self.best_weights()?;
        let file = self.file(generation, "weights");
        if !file.exists() {
            self.play(generation, &parent, recipe, progress)?;
            self.train(generation, recipe, progress)?;
        }
        let challenger = source(&file)?;
        let weights = challenger.weights_for(&self.start).map_err(Error::msg)?;
        let pairs = self.test([&weights, &parent], recipe, progress)?;
        let kept = 2 * pairs[4] + pairs[3] > pairs[1] + 2 * pairs[0];
        self.ladder.add(Rung {
            generation,
            game: self.start.game_name(),
            parent: self.checksum(&parent),
            weights: self.checksum(&weights),
            recipe,
            table_pieces: self.tables.pieces(),
            pairs,
            kept,
        })?;
        if kept {
            self.best = challenger;
        }
        self.publish_best()
    }

    fn play(&self, generation: u64, weights: &Weights, recipe: Recipe, progress: Progress) -> Result<()> {
        let Recipe { games, nodes, seed, .. } = recipe;
        let job = SelfPlay {
            start: self.start,
            weights,
            tables: self.tables,
            games,
            nodes,
            seed,
            shard: Shard::WHOLE,
        };
        let share = |so_far: GamesPlayed| (so_far.earlier_games + so_far.games) as f32 / games as f32;
        let played =
            job.run(&self.file(generation, "games"), &|so_far| progress("playing", share(so_far)))?;
        ensure!(played.earlier_games + played.games >= games, STOPPED);
        Ok(())
    }

    fn train(&self, generation: u64, recipe: Recipe, progress: Progress) -> Result<()> {
        let Recipe { window, epochs, rate, lambda, seed, .. } = recipe;
        // The games of earlier generations need not have come along to this machine.
        let recent =
            (generation.saturating_sub(window) + 1..=generation).map(|number| self.file(number, "games"));
        let data = recent.filter(|path| path.exists()).collect();
        let fit = Fit { data, from: self.best.clone(), epochs, rate, lambda, seed };
        fit.run(&self.file(generation, "weights"), &mut |done, _| {
            if progress("training", done) { Ok(()) } else { Err(std::io::Error::other(STOPPED)) }
        })
    }

    fn test(&self, weights: [&Weights; 2], recipe: Recipe, progress: Progress) -> Result<[u32; 5]> {
        let openings = test_openings(self.start, recipe.test_games.div_ceil(2), recipe.seed)?;
        let duel = Duel {
            tables: self.tables,
            limits: Limits { nodes: Some(recipe.test_nodes), ..Limits::default() },
        };
        let contenders = weights.map(|weights| Contender { weights, tuning: self.start.description.tuning });
        let pairs: [AtomicU32; 5] = Default::default();
        openings.par_iter().try_for_each(|opening| {
            let done: u32 = pairs.iter().map(|count| count.load(Relaxed)).sum();
            ensure!(progress("testing", done as f32 / openings.len() as f32), STOPPED);
            pairs[duel.pair(opening, contenders)?].fetch_add(1, Relaxed);
            Ok(())
        })?;
        Ok(pairs.map(AtomicU32::into_inner))
    }

    fn publish_best(&self) -> Result<()> {
        let Some(path) = self.best_file() else { return Ok(()) };
        Ok(Output::claim(&path, Kind::Weights)?.write(&self.best_weights()?.to_bytes(&self.start))?)
    }

    fn best_weights(&self) -> Result<Weights> {
        self.best.weights_for(&self.start).map_err(Error::msg)
    }

    fn checksum(&self, weights: &Weights) -> u32 {
        crc32fast::hash(&weights.to_bytes(&self.start))
    }

    fn file(&self, generation: u64, extension: &str) -> PathBuf {
        self.folder.join(format!("{generation}.{extension}"))
    }
}

fn source(path: &Path) -> Result<WeightsSource> {
    path.to_string_lossy().parse().map_err(Error::msg)
}

/// Up to `count` unbalanced openings: a small board may not have so many.
pub fn test_openings(start: AnyGame, count: u64, seed: u64) -> Result<Vec<AnyGame>> {
    const NODES: u64 = 3_000;
    let ballot = Ballot { start, seed, plies: 8..=16, edge: Ballot::USUAL_EDGE, nodes: NODES };
    let mut openings = Vec::new();
    ballot.draw(Options::default(), 1, &mut |opening, _| {
        openings.push(opening);
        Ok((openings.len() as u64) < count)
    })?;
    ensure!(!openings.is_empty(), "{} has no unbalanced opening to test from", start.game_name());
    Ok(openings)
}
