//! Fitting a model to self-play, by gradient descent on the cross-entropy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::adam::{Adam, read_checkpoint};
use super::draughts::DraughtsModel;
use super::konane::KonaneModel;
use super::konane_format_1::WindowModel;
use super::model::{Lesson, Model, flat_mut};
use super::policy;
use super::record::expectation;
use super::samples::Data;
use crate::cpu::vectorised;
use crate::eval::{Weights, WeightsSource};
use crate::files::{Kind, Output};
use crate::game::hash::mix;
use crate::game::{Family, Notation};

const BATCH: usize = 4096;

pub struct Fit {
    pub data: Vec<PathBuf>,
    /// The weights to start from.
    pub from: WeightsSource,
    pub epochs: u64,
    /// The first learning rate. It falls evenly to nothing.
    pub rate: f32,
    pub lambda: f32,
    pub seed: u64,
}

/// A finished pass over the data. A loss is the cross-entropy above that of a perfect fit.
pub struct Epoch {
    pub number: u64,
    pub positions: u64,
    pub loss: f64,
    pub held_out_loss: f64,
}

impl Fit {
    /// Trains on the current rayon pool and writes the weights to `out`. Until then a checkpoint stands
    /// beside it. `progress` gets the share of the work that is done, and each epoch as it ends.
    pub fn run(
        &self,
        out: &Path,
        progress: &mut dyn FnMut(f32, Option<Epoch>) -> std::io::Result<()>,
    ) -> anyhow::Result<()> {
        let weights_file = Output::claim(out, Kind::Weights)?;
        let data = Data::open(&self.data)?;
        let mut checkpoint = out.as_os_str().to_owned();
        checkpoint.push(".checkpoint");
        let checkpoint = &Output::claim(Path::new(&checkpoint), Kind::Training)?;
        let from = self.from.weights_for(&data.start).map_err(anyhow::Error::msg)?;
        let mut weights = match data.start.description.family {
            Family::Draughts(_) => self.fit(&DraughtsModel, &data, &from, checkpoint, progress)?,
            Family::Konane(_) if WindowModel::is_in_use(&from, checkpoint.path()) => {
                self.fit(&WindowModel::new(), &data, &from, checkpoint, progress)?
            }
            Family::Konane(_) => self.fit(&KonaneModel::new(), &data, &from, checkpoint, progress)?,
        };
        if let Weights::Konane(net, _) = &mut weights
            && let Some(net) = Arc::get_mut(net)
        {
            net.policy = Some(policy::learn(net, &data, self.seed)?);
        }
        weights_file.write(&weights.to_bytes(&data.start))?;
        Ok(std::fs::remove_file(checkpoint.path())?)
    }

    fn fit<M: Model>(
        &self,
        model: &M,
        data: &Data,
        from: &Weights,
        checkpoint: &Output,
        progress: &mut dyn FnMut(f32, Option<Epoch>) -> std::io::Result<()>,
    ) -> anyhow::Result<Weights> {
        let game = data.start.game_name();
        let job = self.fingerprint(data, from);
        let rng = |epoch: u64| Xoshiro256PlusPlus::seed_from_u64(mix(mix(0, self.seed), epoch));
        let held_out = data.load(model, &data.held_out, self.lambda, &mut rng(0))?;
        ensure!(!held_out.is_empty(), "these games of {game} have no positions to learn from");
        let mut adam = Adam::zeroed();
        if checkpoint.has_content() {
            let resumed = read_checkpoint(checkpoint.path()).and_then(|bytes| M::resume(&bytes, &game, job));
            adam = resumed.map_err(|cause| {
                anyhow!(
                    "cannot resume from {}: {cause}; remove it to start again",
                    checkpoint.path().display()
                )
            })?;
        } else {
            model.begin(&mut adam.parameters, from, &mut rng(0));
        }
        let mut gradients: Vec<Box<M::Parameters>> =
            (0..rayon::current_num_threads()).map(|_| bytemuck::zeroed_box()).collect();
        while adam.epochs < self.epochs {
            let rng = &mut rng(adam.epochs + 1);
            let loads = data.shuffled_loads(rng);
            let mut loss = 0.0;
            let mut positions = 0;
            let mut done = 0.0;
            for (load, places) in loads.iter().enumerate() {
                let samples = data.load(model, places, self.lambda, rng)?;
                for (at, batch) in samples.chunks(BATCH).enumerate() {
                    let of_epoch =
                        (load as f32 + (at * BATCH) as f32 / samples.len() as f32) / loads.len() as f32;
                    done = (adam.epochs as f32 + of_epoch) / self.epochs as f32;
                    loss += learn(model, &mut adam, &mut gradients, batch, self.rate * (1.0 - done));
                }
                positions += samples.len() as u64;
                progress(done, None)?;
            }
            adam.epochs += 1;
            checkpoint.write(&adam.to_bytes(M::CHECKPOINT_VERSION, &game, job))?;
            let held_out_loss = total_loss(model, &adam.parameters, &held_out, None) / held_out.len() as f64;
            progress(
                done,
                Some(Epoch {
                    number: adam.epochs,
                    positions,
                    loss: loss / positions.max(1) as f64,
                    held_out_loss,
                }),
            )?;
        }
        Ok(model.finish(&adam.parameters, &held_out))
    }

    fn fingerprint(&self, data: &Data, from: &Weights) -> u64 {
        let from = crc32fast::hash(&from.to_bytes(&data.start));
        let settings =
            [self.epochs, self.seed, self.rate.to_bits().into(), self.lambda.to_bits().into(), from.into()];
        data.training.iter().map(|place| place.length).chain(settings).fold(0, mix)
    }
}

/// One step of descent, with a share of the batch for each gradient. Returns the batch's total loss.
pub fn learn<M: Model>(
    model: &M,
    adam: &mut Adam<M::Parameters>,
    gradients: &mut [Box<M::Parameters>],
    batch: &[(M::Sample, f32)],
    rate: f32,
) -> f64 {
    let shares = batch.par_chunks(batch.len().div_ceil(gradients.len())).zip(&mut *gradients);
    let losses: Vec<f64> =
        shares.map(|(share, gradient)| total_loss(model, &adam.parameters, share, Some(gradient))).collect();
    if let [total, others @ ..] = gradients {
        vectorised(
            adam,
            total,
            #[inline(always)]
            |adam, total| {
                for other in others {
                    let slopes = flat_mut(&mut **other);
                    for (at, sum) in flat_mut(&mut **total).iter_mut().enumerate() {
                        *sum += std::mem::take(&mut slopes[at]);
                    }
                }
                adam.step(total, batch.len(), rate, M::DAMPING);
                model.clip(&mut adam.parameters);
            },
        );
    }
    losses.iter().sum()
}

fn total_loss<M: Model>(
    model: &M,
    parameters: &M::Parameters,
    samples: &[(M::Sample, f32)],
    gradient: Option<&mut M::Parameters>,
) -> f64 {
    vectorised(
        parameters,
        gradient,
        #[inline(always)]
        |parameters, mut gradient| {
            let mut total = 0.0;
            for &(ref sample, target) in samples {
                let lesson = gradient.as_deref_mut().map(|gradient| Lesson { target, gradient });
                let guess = expectation(model.judge(parameters, sample, lesson));
                let surprise = |truth: f32, guess: f32| truth * (truth.max(1e-6) / guess.max(1e-6)).ln();
                total += f64::from(surprise(target, guess) + surprise(1.0 - target, 1.0 - guess));
            }
            total
        },
    )
}
