//! Teaching Kōnane's policy to foretell what the net will say after each jump.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::konane::KonaneModel;
use super::samples::Data;
use crate::eval::konane::HUNDREDTHS_PER_LOGIT;
use crate::eval::konane::Net;
use crate::eval::konane::arms::{ENTRIES, Patterns, Sight, Sights, fit, mirror_images};
use crate::eval::konane::policy::{HUNDREDTHS_PER_UNIT, Policy, WEIGHTS, for_each_weight};
use crate::game::konane::{Cells, Konane};
use crate::game::{Game, match_family};

/// A jump this many hundredths worse than another is to get 1/e of its share. So the best jumps are learned best.
const TEMPERATURE: f32 = 70.0;
/// It falls evenly to nothing.
const RATE: f32 = 0.04;

/// One pass over the positions, by plain gradient descent on the cross-entropy of the shares.
pub fn learn(net: &Net, data: &Data, seed: u64) -> anyhow::Result<Box<Policy>> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let images = mirror_images();
    let shared = (0..WEIGHTS).map(|place| place.min(place / ENTRIES * ENTRIES + images[place % ENTRIES]));
    let mut pupil =
        Pupil { net, sights: Sights::default(), shared: shared.collect(), weights: vec![0.0; WEIGHTS] };
    let loads = data.shuffled_loads(rng);
    for (load, places) in loads.iter().enumerate() {
        let samples = data.load(&KonaneModel::new(), places, 0.0, rng)?;
        for (at, (position, _)) in samples.iter().enumerate() {
            let rate = RATE * (1.0 - (load as f32 + at as f32 / samples.len() as f32) / loads.len() as f32);
            match_family!(position, Draughts(_) => {}, Konane(position) => pupil.learn(&position, rate));
        }
    }
    let mut policy: Box<Policy> = bytemuck::zeroed_box();
    for (weight, &place) in policy.0.iter_mut().zip(&pupil.shared) {
        *weight = (pupil.weights[place] * TEMPERATURE / HUNDREDTHS_PER_UNIT as f32).round() as i8;
    }
    Ok(policy)
}

struct Pupil<'a> {
    net: &'a Net,
    sights: Sights,
    /// For each weight, the one that it shares with its mirror image.
    shared: Vec<usize>,
    weights: Vec<f32>,
}

impl Pupil<'_> {
    fn learn<C: Cells>(&mut self, position: &Konane<C>, rate: f32) {
        if position.removals_left() > 0 || !fit(position.size()) {
            return;
        }
        let sight = self.sights.of::<C>(position.size());
        let patterns = &mut sight.empty_board();
        let jumps = position.legal_moves();
        let scores = jumps.iter().map(|&jump| -score(self.net, sight, patterns, &position.play(jump)));
        let wanted = shares(scores.map(|score| score / TEMPERATURE).collect());
        let arms = sight.read(position, patterns);
        let logit = |&jump| {
            let mut sum = 0.0;
            for_each_weight(position, arms, jump, |place| sum += self.weights[self.shared[place]]);
            sum
        };
        let given = shares(jumps.iter().map(logit).collect());
        for (at, &jump) in jumps.iter().enumerate() {
            let step = rate * (wanted[at] - given[at]);
            for_each_weight(position, arms, jump, |place| self.weights[self.shared[place]] += step);
        }
    }
}

fn score<C: Cells>(net: &Net, sight: &Sight, patterns: &mut Patterns<C>, position: &Konane<C>) -> f32 {
    let logit = crate::cpu::vectorised(
        patterns,
        position,
        #[inline(always)]
        |patterns, position| net.logit(sight.read(position, patterns)),
    );
    logit * HUNDREDTHS_PER_LOGIT
}

/// The softmax.
fn shares(mut logits: Vec<f32>) -> Vec<f32> {
    let highest = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - highest).exp());
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= total);
    logits
}
