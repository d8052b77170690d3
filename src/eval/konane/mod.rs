//! The evaluation of Kōnane: a net that looks out from every cell, and so serves a board of any size.

pub mod arms;
mod costs;
pub mod format_1;
mod mobility;
pub mod net;
pub mod policy;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::sync::Arc;

pub use costs::CostNet;
use format_1::{WindowNet, windows};
use mobility::Mobility;
pub use net::Net;

use super::cache::EvalCache;
use super::{Evaluated, Evaluator, Score, Weights};
use crate::cpu::vectorised;
use crate::game::konane::{Cells, Konane};
use crate::game::{Game, Move};

/// Kōnane has no men, so a "man" is the lead that multiplies the odds of winning by e.
pub const HUNDREDTHS_PER_LOGIT: f32 = 100.0;

pub enum KonaneEvaluator<C> {
    Net(Arc<Net>, Arc<arms::Sight>, arms::Patterns<C>, EvalCache),
    /// For want of weights, or of room for their patterns.
    Mobility(Mobility<C>),
    Format1(Arc<WindowNet>, windows::Patterns<C>),
}

impl<C: Cells> Evaluated for Konane<C> {
    type Evaluator = KonaneEvaluator<C>;

    fn evaluator(&self, weights: &Weights) -> KonaneEvaluator<C> {
        match weights {
            Weights::Konane(net, sights) if arms::fit(self.size()) => {
                let sight = sights.of::<C>(self.size());
                KonaneEvaluator::Net(
                    Arc::clone(net),
                    Arc::clone(sight),
                    sight.empty_board(),
                    EvalCache::new(),
                )
            }
            Weights::KonaneFormat1(net) if windows::fit(self.size()) => {
                KonaneEvaluator::Format1(Arc::clone(net), windows::Patterns::new(self.size()))
            }
            _ => KonaneEvaluator::Mobility(Mobility::new(self.size())),
        }
    }
}

impl<C: Cells> Evaluator<Konane<C>> for KonaneEvaluator<C> {
    #[inline(always)]
    fn evaluate(&mut self, position: &Konane<C>) -> Score {
        vectorised(
            self,
            position,
            #[inline(always)]
            |evaluator, position| match evaluator {
                Self::Net(net, sight, patterns, cache) => cache.get_or(
                    position.hash(),
                    #[inline(always)]
                    || score(net.logit(sight.read(position, patterns))),
                ),
                Self::Mobility(mobility) => mobility.evaluate(position),
                Self::Format1(net, patterns) => score(format_1::logit(net, patterns, position)),
            },
        )
    }

    #[inline(always)]
    fn guess_moves(&mut self, position: &Konane<C>, moves: &[Move], guesses: &mut Vec<i32>) {
        if let Self::Net(net, sight, patterns, _) = self
            && let Some(policy) = &net.policy
            && position.removals_left() == 0
        {
            vectorised(
                patterns,
                guesses,
                #[inline(always)]
                |patterns, guesses| {
                    let arms = sight.read(position, patterns);
                    for &jump in moves {
                        guesses.push(policy.guess(position, arms, jump));
                    }
                },
            );
        }
    }
}

#[inline(always)]
fn score(logit: f32) -> Score {
    Score::estimate((logit * HUNDREDTHS_PER_LOGIT) as i32)
}
