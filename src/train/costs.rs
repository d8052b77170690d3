//! Teaching the solver's net what proofs cost.
//!
//! No proof is made. A position's target is what the net itself expects two plies on: the sum, over its moves, of
//! the cheapest answer. That is exact at the end of the game, and the truth spreads back from there.

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::adam::Adam;
use super::fit::learn;
use super::konane::KonaneModel;
use super::model::Model;
use super::record::expectation;
use crate::eval::konane::{CostNet, HUNDREDTHS_PER_LOGIT, KonaneEvaluator};
use crate::eval::{Evaluated, Evaluator, Weights};
use crate::game::hash::mix;
use crate::game::konane::{Konane, Small};
use crate::game::{AnyGame, Game};
use crate::search::solver::Cost;

const BATCH: usize = 1024;
/// Each board gives this many new positions before the net that labels them is brought up to date.
const NEW_PER_BOARD: usize = 4096;
/// Labels take longer than learning does, so each is learned this many times, from a pool of the latest.
const USES: usize = 3;
const POOL: usize = 1 << 20;
/// Of a move that has no answer.
const COST_OF_FAILURE: Cost = Cost::doublings(8);
/// Added, in steps, where the evaluation is sure that the claim is false. A sum would hide one false line among
/// many true ones, but this adds up along it.
const COST_OF_DOUBT: f32 = Cost::STEPS_PER_DOUBLING as f32;
/// The solver prices the answers that it does not choose too, and sometimes has to play one.
const CHANCE_OF_LABELLING_ANOTHER: f64 = 0.7;
const CHANCE_OF_PLAYING_ANOTHER: f64 = 0.1;
/// No proof is in reach while a larger board than 8×8 has more stones than this, so those plies get no labels.
const MOST_STONES_ON_A_LARGE_BOARD: u32 = 56;

type Board = Konane<Small>;
type Sample = (AnyGame, f32);

pub struct CostFit {
    /// Initial positions. Each gives as many samples as another.
    pub boards: Vec<Board>,
    /// The first net. The evaluation will do, since what it sees is of use here too.
    pub from: Weights,
    pub evaluation: Weights,
    pub positions: u64,
    /// The first learning rate. It falls evenly to nothing.
    pub rate: f32,
    pub seed: u64,
}

impl CostFit {
    /// Trains on the current rayon pool. `progress` gets the share that is done, and stops the work by saying no.
    pub fn run(&self, progress: &mut dyn FnMut(f32) -> bool) -> Option<CostNet> {
        let model = KonaneModel::with_loss(huber_slope);
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut adam = Adam::zeroed();
        model.begin(&mut adam.parameters, &self.from, rng);
        let mut gradients: Vec<_> =
            (0..rayon::current_num_threads()).map(|_| bytemuck::zeroed_box()).collect();
        let mut pool: Vec<Sample> = Vec::new();
        let rounds = self.positions.div_ceil((NEW_PER_BOARD * self.boards.len()) as u64);
        for round in 0..rounds {
            let done = round as f32 / rounds as f32;
            progress(done).then_some(())?;
            let new = self.label(&model.finish(&adam.parameters, &[]), mix(mix(0, self.seed), round));
            pool.drain(..(pool.len() + new.len()).saturating_sub(POOL).min(pool.len()));
            pool.extend_from_slice(&new);
            // While the net changes fast, old labels are wrong.
            let recent = &pool[pool.len().saturating_sub(new.len() * (1 + round as usize / 4))..];
            let mut samples = new;
            samples.extend(
                std::iter::repeat_with(|| recent.choose(rng)).flatten().take((USES - 1) * samples.len()),
            );
            samples.shuffle(rng);
            for batch in samples.chunks(BATCH) {
                learn(&model, &mut adam, &mut gradients, batch, self.rate * (1.0 - done));
            }
        }
        Some(CostNet::new(model.finish(&adam.parameters, &[])))
    }

    fn label(&self, net: &Weights, seed: u64) -> Vec<Sample> {
        let of_board = |(number, board): (usize, &Board)| {
            let mut labeller = Labeller {
                net: board.evaluator(net),
                evaluation: board.evaluator(&self.evaluation),
                rng: Xoshiro256PlusPlus::seed_from_u64(mix(seed, number as u64)),
                samples: Vec::new(),
            };
            while labeller.samples.len() < NEW_PER_BOARD {
                labeller.follow_a_line(board);
            }
            labeller.samples
        };
        self.boards.par_iter().enumerate().map(of_board).collect::<Vec<_>>().concat()
    }
}

/// An error counts for no more than one doubling, since a claim that proves false is far from any guess.
fn huber_slope(logit: f32, steps: f32) -> f32 {
    const SCALE: f32 = 0.125;
    ((logit * HUNDREDTHS_PER_LOGIT - steps) / Cost::STEPS_PER_DOUBLING as f32).clamp(-1.0, 1.0) * SCALE
}

struct Labeller {
    net: KonaneEvaluator<Small>,
    evaluation: KonaneEvaluator<Small>,
    rng: Xoshiro256PlusPlus,
    samples: Vec<Sample>,
}

/// A move of the side that is claimed to lose: the position after it, and after the cheapest answer.
struct Branch {
    reply: Board,
    claim: Option<Board>,
    size: f32,
}

impl Labeller {
    /// Goes down a proof, most often where it is largest.
    fn follow_a_line(&mut self, start: &Board) -> Option<()> {
        let mut claim = self.opening(start);
        loop {
            let branches = self.label(&claim);
            let branch = branches.choose_weighted(&mut self.rng, |branch| branch.size.sqrt()).ok()?;
            let (best, other) = (branch.claim?, self.random_child(&branch.reply)?);
            let is_other_played = self.rng.random_bool(CHANCE_OF_PLAYING_ANOTHER);
            if other != best && !is_other_played && self.rng.random_bool(CHANCE_OF_LABELLING_ANOTHER) {
                self.label(&other);
            }
            claim = Some(if is_other_played { other } else { best }).filter(Game::has_moves)?;
        }
    }

    fn opening(&mut self, start: &Board) -> Board {
        let stones = |position: &Board| position.stones().map(u64::count_ones).iter().sum::<u32>();
        let mut position = *start;
        for _ in 0..self.rng.random_range(0..4) {
            position = self.random_child(&position).unwrap_or(position);
        }
        while stones(start) > u64::BITS && stones(&position) > MOST_STONES_ON_A_LARGE_BOARD {
            let tries = [(); 4].map(|()| self.random_child(&position));
            let Some(best) = tries.into_iter().flatten().min_by_key(|it| self.evaluation.evaluate(it)) else {
                break;
            };
            position = best;
        }
        position
    }

    fn random_child(&mut self, position: &Board) -> Option<Board> {
        position.legal_moves().choose(&mut self.rng).map(|&mv| position.play(mv))
    }

    fn label(&mut self, claim: &Board) -> Vec<Branch> {
        let branches: Vec<_> =
            claim.legal_moves().into_iter().map(|mv| self.branch(claim.play(mv))).collect();
        let doubt = branches.iter().map(|branch| self.doubt(branch)).fold(0.0, f32::max);
        let cost = Cost::of_size(1.0 + branches.iter().map(|branch| branch.size).sum::<f32>());
        self.samples.push(((*claim).into(), cost.steps() as f32 + COST_OF_DOUBT * doubt));
        branches
    }

    fn branch(&mut self, reply: Board) -> Branch {
        let claims = reply.legal_moves().into_iter().map(|mv| reply.play(mv));
        let cheapest = match claims.clone().find(|claim| !claim.has_moves()) {
            Some(end) => Some((Cost::NOTHING, end)),
            None => claims
                .map(|claim| (Cost::of_steps(self.net.evaluate(&claim).hundredths()), claim))
                .min_by_key(|&(cost, _)| cost),
        };
        let cost = cheapest.map_or(COST_OF_FAILURE, |(cost, _)| cost);
        Branch { reply, claim: cheapest.map(|(_, claim)| claim), size: cost.size() }
    }

    /// The chance that the answer does not win.
    fn doubt(&mut self, branch: &Branch) -> f32 {
        match branch.claim {
            None => 1.0,
            Some(end) if !end.has_moves() => 0.0,
            Some(claim) => {
                expectation(self.evaluation.evaluate(&claim).hundredths() as f32 / HUNDREDTHS_PER_LOGIT)
            }
        }
    }
}
