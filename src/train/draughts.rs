//! The draughts net in floats. `eval/draughts/nnue.rs` describes it.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use rand::prelude::*;

use super::model::{Lesson, Model, add_scaled, dot, flat_mut, randomise};
use super::record::expectation;
use crate::eval::Weights;
use crate::eval::draughts::{
    self, HEADS, HIDDEN, MATERIAL, Nnue, PLANES, PRODUCTS, Planes, ROWS, WIDTH, head_for, row_of, scale,
};
use crate::game::draughts::Position;
use crate::game::draughts::board::{bits, squares};
use crate::game::{AnyGame, Described, Game, Move, Outcome, Tension};

const SUM: f32 = scale::SUM as f32;
const UNIT: f32 = scale::PRODUCT * scale::HIDDEN_WEIGHT;
const LARGEST_HIDDEN_WEIGHT: f32 = i8::MAX as f32 / scale::HIDDEN_WEIGHT;
/// Fifty rows and the bias then fit 16 bits.
const LARGEST_ROW_WEIGHT: f32 = 2.5;
/// Where a man says little of the result, as in antidraughts, the scale stops at these.
const HUNDREDTHS_PER_LOGIT: std::ops::RangeInclusive<f32> = 25.0..=100.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Parameters {
    rows: [[f32; WIDTH]; ROWS],
    bias: [f32; WIDTH],
    heads: [Head; HEADS],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    hidden: [[f32; PRODUCTS]; HIDDEN],
    hidden_bias: [f32; HIDDEN],
    output: [f32; HIDDEN],
    material: [f32; PLANES],
    bias: f32,
    /// Keeps the next head on a cache line.
    unused: [f32; 11],
}

/// The pieces, if the position is one to learn from. The search plays captures out, so its move must take
/// nothing. Nor may it give anything: that score comes of a shot, which a net can only guess at.
pub fn quiet_pieces(position: &AnyGame, played: Move) -> Option<Position> {
    let gives_all_the_time = position.description.draughts()?.rules.wiped_out == Outcome::Win;
    let gives = || !gives_all_the_time && position.play(played).tension() != Tension::Calm;
    position.draughts().filter(|pieces| pieces.parts(played).taken == 0 && !gives())
}

#[inline(always)]
fn clip(weights: &mut [f32], largest: f32) {
    for weight in weights {
        *weight = weight.clamp(-largest, largest);
    }
}

pub struct DraughtsModel;

impl Model for DraughtsModel {
    type Parameters = Parameters;
    type Sample = Planes;
    const DAMPING: f32 = 1e-7;

    fn add_game(&self, game: &[(AnyGame, Move, f32)], samples: &mut Vec<(Planes, f32)>) {
        for (position, played, target) in game {
            let quiet = quiet_pieces(position, *played);
            samples.extend(quiet.map(|pieces| (Planes::as_mover_sees(&pieces), *target)));
        }
    }

    fn begin(&self, parameters: &mut Parameters, weights: &Weights, rng: &mut impl Rng) {
        if let Weights::Draughts(net) = weights {
            parameters
                .rows
                .iter_mut()
                .zip(net.rows.iter())
                .for_each(|(row, stored)| *row = stored.0.map(|weight| f32::from(weight) / SUM));
            parameters.bias = net.bias.0.map(|weight| f32::from(weight) / SUM);
            parameters.heads = net.heads.each_ref().map(Head::of);
            return;
        }
        randomise(parameters.rows.as_flattened_mut(), 0.06, rng);
        parameters.bias.fill(0.4);
        let mut head = Head {
            material: MATERIAL.map(|worth| worth as f32 / 100.0),
            hidden_bias: [0.1; HIDDEN],
            ..Head::zeroed()
        };
        randomise(head.hidden.as_flattened_mut(), 0.2, rng);
        randomise(&mut head.output, 0.5, rng);
        parameters.heads = [head; HEADS];
    }

    #[inline(always)]
    fn judge(&self, parameters: &Parameters, &planes: &Planes, lesson: Option<Lesson<Parameters>>) -> f32 {
        let mut sums = parameters.bias;
        let head = &parameters.heads[head_for(planes)];
        for plane in 0..PLANES {
            for square in squares(planes.0[plane]) {
                add_scaled(&mut sums, &parameters.rows[row_of(plane, square)], 1.0);
            }
        }
        for sum in &mut sums {
            *sum = sum.clamp(0.0, 1.0);
        }
        let mut products = [0.0; PRODUCTS];
        for (at, product) in products.iter_mut().enumerate() {
            *product = sums[at] * sums[at + PRODUCTS];
        }
        let mut units = head.hidden_bias;
        for (at, unit) in units.iter_mut().enumerate() {
            *unit = (*unit + dot(&head.hidden[at], &products)).max(0.0);
        }
        let mut counts = [0.0; PLANES];
        let mut material = 0.0;
        for (plane, count) in counts.iter_mut().enumerate() {
            *count = planes.0[plane].count_ones() as f32;
            material += *count * head.material[plane];
        }
        let logit = dot(&units, &head.output) + material + head.bias;
        let Some(Lesson { target, gradient }) = lesson else { return logit };

        let error = expectation(logit) - target;
        let slopes = &mut gradient.heads[head_for(planes)];
        slopes.bias += error;
        add_scaled(&mut slopes.material, &counts, error);
        add_scaled(&mut slopes.output, &units, error);
        let mut by_product = [0.0; PRODUCTS];
        for (unit, &activity) in units.iter().enumerate() {
            if activity <= 0.0 {
                continue;
            }
            let by_unit = error * head.output[unit];
            slopes.hidden_bias[unit] += by_unit;
            add_scaled(&mut slopes.hidden[unit], &products, by_unit);
            add_scaled(&mut by_product, &head.hidden[unit], by_unit);
        }
        let mut by_sum = [0.0; WIDTH];
        let unless_clipped = |sum: f32, slope: f32| if (sum > 0.0) & (sum < 1.0) { slope } else { 0.0 };
        for (at, slope) in by_product.iter().enumerate() {
            by_sum[at] = unless_clipped(sums[at], slope * sums[at + PRODUCTS]);
            by_sum[at + PRODUCTS] = unless_clipped(sums[at + PRODUCTS], slope * sums[at]);
        }
        add_scaled(&mut gradient.bias, &by_sum, 1.0);
        for plane in 0..PLANES {
            for square in squares(planes.0[plane]) {
                add_scaled(&mut gradient.rows[row_of(plane, square)], &by_sum, 1.0);
            }
        }
        logit
    }

    #[inline(always)]
    fn clip(&self, parameters: &mut Parameters) {
        clip(flat_mut(&mut parameters.rows), LARGEST_ROW_WEIGHT);
        clip(&mut parameters.bias, LARGEST_ROW_WEIGHT);
        for head in &mut parameters.heads {
            clip(flat_mut(&mut head.hidden), LARGEST_HIDDEN_WEIGHT);
        }
    }

    fn finish(&self, parameters: &Parameters, samples: &[(Planes, f32)]) -> Weights {
        let mut net = Nnue::zeroed();
        let rounded = |row: &[f32; WIDTH]| row.map(|weight| (weight * SUM).round() as i16);
        net.rows.iter_mut().zip(&parameters.rows).for_each(|(stored, row)| stored.0 = rounded(row));
        net.bias.0 = rounded(&parameters.bias);
        net.heads = parameters.heads.each_ref().map(Head::rounded);
        let per_logit = 100.0 / self.logits_per_man(parameters, samples).max(1e-3);
        net.hundredths_per_logit =
            per_logit.clamp(*HUNDREDTHS_PER_LOGIT.start(), *HUNDREDTHS_PER_LOGIT.end()) as u8;
        Weights::Draughts(Arc::new(net))
    }
}

impl DraughtsModel {
    /// What the loss of a man costs in level middle games. Scores are scaled to make that 1.00.
    fn logits_per_man(&self, parameters: &Parameters, samples: &[(Planes, f32)]) -> f32 {
        let mut total = 0.0;
        let mut count = 0.0_f32;
        for &(planes, _) in samples.iter().filter(|(planes, _)| head_for(*planes) == 0).take(4096) {
            let logit = self.judge(parameters, &planes, None);
            for man in bits(planes.0[0]).filter(|_| logit.abs() < 0.5) {
                let mut fewer = planes;
                fewer.0[0] ^= man;
                total += logit - self.judge(parameters, &fewer, None);
                count += 1.0;
            }
        }
        total / count.max(1.0)
    }
}

impl Head {
    fn of(stored: &draughts::Head) -> Self {
        Self {
            hidden: std::array::from_fn(|unit| {
                std::array::from_fn(|at| {
                    f32::from(stored.hidden[at / 4][unit][at % 4]) / scale::HIDDEN_WEIGHT
                })
            }),
            hidden_bias: stored.hidden_bias.map(|bias| bias as f32 / UNIT),
            output: stored.output.map(|weight| weight as f32 / scale::OUTPUT_WEIGHT),
            material: stored.material.map(|worth| worth as f32 / scale::LOGIT),
            bias: stored.bias as f32 / scale::LOGIT,
            ..Self::zeroed()
        }
    }

    fn rounded(&self) -> draughts::Head {
        let hidden = |unit: usize, at: usize| (self.hidden[unit][at] * scale::HIDDEN_WEIGHT).round() as i8;
        draughts::Head {
            hidden: std::array::from_fn(|four| {
                std::array::from_fn(|unit| std::array::from_fn(|at| hidden(unit, 4 * four + at)))
            }),
            hidden_bias: self.hidden_bias.map(|bias| (bias * UNIT).round() as i32),
            output: self.output.map(|weight| (weight * scale::OUTPUT_WEIGHT).round() as i32),
            material: self.material.map(|worth| (worth * scale::LOGIT).round() as i32),
            bias: (self.bias * scale::LOGIT).round() as i32,
        }
    }
}
