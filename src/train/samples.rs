//! Streaming positions from files that may be larger than memory.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use rand::prelude::*;
use rayon::prelude::*;

use super::archive::{Place, places};
use super::model::Model;
use crate::game::{AnyGame, Notation};

/// The frames that are read and shuffled together: about half a million positions.
const FRAMES_PER_LOAD: usize = 160;
/// One frame in this many is held out, up to one load. Positions of one game never fall on both sides.
const HELD_OUT_EVERY: usize = 50;

pub struct Data<'a> {
    /// The initial position of the first game.
    pub start: AnyGame,
    pub training: Vec<Place<'a>>,
    pub held_out: Vec<Place<'a>>,
}

impl<'a> Data<'a> {
    pub fn open(paths: &'a [PathBuf]) -> anyhow::Result<Self> {
        let mut all = Vec::new();
        for path in paths {
            all.extend(places(path)?);
        }
        let start = all
            .first()
            .filter(|_| all.len() > 1)
            .context("training needs at least 100 games of self-play")?
            .load()?
            .start;
        let every = HELD_OUT_EVERY.max(all.len().div_ceil(FRAMES_PER_LOAD));
        let share = |is_held_out: bool| {
            all.iter()
                .enumerate()
                .filter(move |(at, _)| (at % every == 0) == is_held_out)
                .map(|(_, &place)| place)
                .collect()
        };
        Ok(Self { start, training: share(false), held_out: share(true) })
    }

    /// The training frames in a new order, cut into loads of about one size.
    pub fn shuffled_loads(&self, rng: &mut impl Rng) -> Vec<Vec<Place<'a>>> {
        let mut places = self.training.clone();
        places.shuffle(rng);
        let loads = places.len().div_ceil(FRAMES_PER_LOAD);
        places.chunks(places.len().div_ceil(loads)).map(<[_]>::to_vec).collect()
    }

    /// The samples of some frames with their targets, shuffled.
    pub fn load<M: Model>(
        &self,
        model: &M,
        places: &[Place],
        lambda: f32,
        rng: &mut impl Rng,
    ) -> anyhow::Result<Vec<(M::Sample, f32)>> {
        let of_frame = |place: &Place| {
            let frame = place.load()?;
            let mut samples = Vec::new();
            let mut game = Vec::new();
            ensure!(
                frame.start.description == self.start.description,
                "{} has games of {}, which cannot be learned with those of {}",
                place.path.display(),
                frame.start.game_name(),
                self.start.game_name()
            );
            for record in &frame.records {
                game.clear();
                let keep = |position: &AnyGame, mv, target| game.push((*position, mv, target));
                record.replay(&frame.start, lambda, keep).map_err(|cause| place.fault(&cause))?;
                model.add_game(&game, &mut samples);
            }
            Ok(samples)
        };
        let frames: Vec<Vec<_>> = places.par_iter().map(of_frame).collect::<anyhow::Result<_>>()?;
        let mut samples: Vec<_> = frames.into_iter().flatten().collect();
        samples.shuffle(rng);
        Ok(samples)
    }
}
