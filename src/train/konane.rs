//! The Kōnane net in floats. Patterns that are mirror images of each other share their parameters.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rand::prelude::*;

use super::model::{Lesson, Model, add_scaled, dot, flat_mut, randomise};
use super::record::expectation;
use crate::eval::Weights;
use crate::eval::konane::arms::{ARMS, ENTRIES, SPACING, Sights, fit, mirror_images};
use crate::eval::konane::net::{HIDDEN, Head, INPUT_SCALES, LANES, Net, ROW_SCALE, inputs};
use crate::game::konane::{Cells, Konane};
use crate::game::{AnyGame, Move, match_family};

const LARGEST_LANE: f32 = i8::MAX as f32 / ROW_SCALE;

type Row = [f32; LANES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    head: Head,
    /// Of two mirror images, only the first is used.
    rows: [Row; ENTRIES],
}

pub struct KonaneModel {
    /// For each entry, the one whose parameters it uses.
    shared: Vec<u16>,
    sights: Sights,
    /// The slope of the loss, from the logit and the target.
    slope: fn(f32, f32) -> f32,
}

impl KonaneModel {
    pub fn new() -> Self {
        Self::with_loss(|logit, target| expectation(logit) - target)
    }

    pub fn with_loss(slope: fn(f32, f32) -> f32) -> Self {
        let shared = mirror_images().into_iter().enumerate().map(|(entry, image)| entry.min(image) as u16);
        Self { shared: shared.collect(), sights: Sights::default(), slope }
    }

    #[inline(always)]
    fn place(&self, entry: u16) -> usize {
        self.shared[usize::from(entry) / SPACING].into()
    }

    /// What a cell sees, before the negative lanes are cut to zero.
    #[inline(always)]
    fn sum(&self, parameters: &Parameters, entries: [u16; ARMS]) -> Row {
        let mut sum = [0.0; LANES];
        for entry in entries {
            add(&mut sum, parameters.rows[self.place(entry)]);
        }
        sum
    }

    #[inline(always)]
    fn judge_position<C: Cells>(
        &self,
        parameters: &Parameters,
        position: &Konane<C>,
        lesson: Option<Lesson<Parameters>>,
    ) -> f32 {
        let sight = self.sights.of::<C>(position.size());
        let mut patterns = sight.empty_board();
        let mut totals = [[0.0; LANES]; 2];
        let sides = sight.read(position, &mut patterns);
        let mut sums = Vec::with_capacity(sides[0].len() + sides[1].len());
        for (side, total) in totals.iter_mut().enumerate() {
            for &entries in sides[side] {
                let sum = self.sum(parameters, entries);
                add(total, where_positive(&sum, sum));
                sums.push(sum);
            }
        }
        let head = &parameters.head;
        let inputs = inputs(totals, 1.0);
        let units = head.units(&inputs);
        let logit = head.logit(&units);
        let Some(Lesson { target, gradient }) = lesson else { return logit };

        let error = (self.slope)(logit, target);
        let mut by_unit = [0.0; HIDDEN];
        add_scaled(&mut gradient.head.output, &where_positive(&units, units), error);
        add_scaled(&mut by_unit, &where_positive(&units, head.output), error);
        add(&mut gradient.head.biases, by_unit);
        let mut by_total = [[0.0; LANES]; 2];
        for lane in 0..LANES {
            let mut by_input = INPUT_SCALES;
            for kind in 0..2 {
                add_scaled(&mut gradient.head.hidden[kind][lane], &by_unit, inputs[kind][lane]);
                by_input[kind] *= dot(&head.hidden[kind][lane], &by_unit);
            }
            let [by_difference, by_sum] = by_input;
            (by_total[0][lane], by_total[1][lane]) = (by_sum + by_difference, by_sum - by_difference);
        }
        for (side, first_sum) in [0, sides[0].len()].into_iter().enumerate() {
            for (cell, &entries) in sides[side].iter().enumerate() {
                let slopes = where_positive(&sums[first_sum + cell], by_total[side]);
                for entry in entries {
                    add(&mut gradient.rows[self.place(entry)], slopes);
                }
            }
        }
        logit
    }
}

impl Model for KonaneModel {
    type Parameters = Parameters;
    type Sample = AnyGame;
    const DAMPING: f32 = 1e-5;
    const CHECKPOINT_VERSION: u32 = 2;

    fn add_game(&self, game: &[(AnyGame, Move, f32)], samples: &mut Vec<(AnyGame, f32)>) {
        samples.extend(game.iter().map(|&(position, _, target)| (position, target)));
    }

    fn begin(&self, parameters: &mut Parameters, weights: &Weights, rng: &mut impl Rng) {
        let Weights::Konane(net, _) = weights else {
            randomise(parameters.rows.as_flattened_mut(), 0.03, rng);
            randomise(parameters.head.hidden.as_flattened_mut().as_flattened_mut(), 0.2, rng);
            return randomise(&mut parameters.head.output, 0.2, rng);
        };
        parameters.head = net.head;
        for (row, lanes) in parameters.rows.iter_mut().zip(&net.rows) {
            *row = lanes.map(|lane| f32::from(lane) / ROW_SCALE);
        }
    }

    #[inline(always)]
    fn judge(&self, parameters: &Parameters, sample: &AnyGame, lesson: Option<Lesson<Parameters>>) -> f32 {
        match_family!(sample,
            Draughts(_) => 0.0,
            Konane(position) => {
                // A board that the net does not judge teaches it nothing.
                let lesson = lesson.filter(|_| fit(position.size()));
                self.judge_position(parameters, &position, lesson)
            },
        )
    }

    #[inline(always)]
    fn clip(&self, parameters: &mut Parameters) {
        for lane in flat_mut(&mut parameters.rows) {
            *lane = lane.clamp(-LARGEST_LANE, LARGEST_LANE);
        }
    }

    fn finish(&self, parameters: &Parameters, _: &[(AnyGame, f32)]) -> Weights {
        let mut net: Box<Net> = bytemuck::zeroed_box();
        net.head = parameters.head;
        for (row, &shared) in net.rows.iter_mut().zip(&self.shared) {
            *row = parameters.rows[usize::from(shared)].map(|lane| (lane * ROW_SCALE).round() as i8);
        }
        Weights::Konane(net.into(), Arc::default())
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], terms: [f32; N]) {
    for at in 0..N {
        sums[at] += terms[at];
    }
}

/// `values`, with zero wherever `signs` is not above it.
#[inline(always)]
fn where_positive<const N: usize>(signs: &[f32; N], mut values: [f32; N]) -> [f32; N] {
    for at in 0..N {
        values[at] = if signs[at] > 0.0 { values[at] } else { 0.0 };
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{Evaluated, Evaluator};
    use crate::game::konane::{Large, Small};
    use crate::game::{Game, Notation};
    use crate::train::model::flat;

    fn random_parameters(model: &KonaneModel, rng: &mut SmallRng) -> Box<Parameters> {
        let mut parameters: Box<Parameters> = bytemuck::zeroed_box();
        model.begin(&mut parameters, &Weights::Material, rng);
        parameters.rows.as_flattened_mut().fill_with(|| f32::from(rng.random_range(-20i8..=20)) / ROW_SCALE);
        parameters
    }

    fn random_game<C: Cells>(name: &str, rng: &mut SmallRng) -> Vec<Konane<C>> {
        let next = |game: &Konane<C>| game.legal_moves().choose(rng).map(|&mv| game.play(mv));
        std::iter::successors(Konane::start(name).ok(), next).collect()
    }

    fn check_engine<C: Cells>(name: &str) {
        let model = KonaneModel::new();
        let rng = &mut SmallRng::seed_from_u64(1);
        let parameters = random_parameters(&model, rng);
        let game = random_game::<C>(name, rng);
        let weights =
            Weights::parse(&model.finish(&parameters, &[]).to_bytes(&AnyGame::start(name).unwrap()));
        let mut evaluator = game[0].evaluator(&weights.unwrap());
        for position in game {
            let in_floats = 100.0 * model.judge_position(&parameters, &position, None);
            for image in position.images() {
                let score = evaluator.evaluate(&image).hundredths();
                assert!((score as f32 - in_floats).abs() < 1.01, "{name}: {score} and {in_floats}");
            }
        }
    }

    #[test]
    fn the_engine_gives_every_reflection_the_score_of_the_floats() {
        ["konane-2x5", "konane-7x7", "konane-8x5", "konane"].into_iter().for_each(check_engine::<Small>);
        check_engine::<Large>("konane-13x13");
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_logit() {
        let model = KonaneModel::new();
        let rng = &mut SmallRng::seed_from_u64(2);
        let mut parameters = random_parameters(&model, rng);
        let position = random_game::<Small>("konane-6x6", rng)[9];
        // Off the integers' grid, hardly a sum is at the bend of its cut-off.
        flat_mut(&mut *parameters).iter_mut().for_each(|weight| *weight += rng.random_range(-0.01..0.01));
        let mut gradient: Box<Parameters> = bytemuck::zeroed_box();
        let lesson = Lesson { target: 0.0, gradient: &mut *gradient };
        let logit = model.judge_position(&parameters, &position, Some(lesson));
        let slopes = flat(&*gradient).iter().enumerate().filter(|(_, slope)| slope.abs() > 0.02);
        let slopes = slopes.sample(rng, 500);
        let mut agreed = 0;
        for &(at, slope) in &slopes {
            flat_mut(&mut *parameters)[at] += 1e-3;
            let measured = (model.judge_position(&parameters, &position, None) - logit) / 1e-3;
            flat_mut(&mut *parameters)[at] -= 1e-3;
            agreed += usize::from((measured * expectation(logit) / slope - 1.0).abs() < 0.05);
        }
        assert!(agreed >= 490, "{agreed} of {}", slopes.len());
    }
}
