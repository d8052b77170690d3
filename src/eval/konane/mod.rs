//! The evaluation of Kōnane: learned tables of 4×4 windows, which serve a board of any size.

mod mobility;
mod net;
pub mod windows;

use std::sync::Arc;

use mobility::Mobility;
pub use net::{COUNTS, ENTRY_SCALE, HIDDEN, Head, INPUTS, LANES, Net, SIGNED_LANES, counts};
use windows::Patterns;

use super::{Evaluated, Evaluator, Score, Weights};
use crate::cpu::vectorised;
use crate::game::Game;
use crate::game::konane::{Cells, Konane};

/// Kōnane has no men, so a "man" is the lead that multiplies the odds of winning by e.
pub const HUNDREDTHS_PER_LOGIT: f32 = 100.0;

pub enum Judge<C> {
    /// For want of weights, or of room for a window.
    Mobility(Mobility<C>),
    Learned(Arc<Net>, Patterns<C>),
}

impl<C: Cells> Evaluated for Konane<C> {
    type Evaluator = Judge<C>;

    fn evaluator(&self, weights: &Weights) -> Judge<C> {
        match weights {
            Weights::Konane(net) if windows::fit(self.size()) => {
                Judge::Learned(Arc::clone(net), Patterns::new(self.size()))
            }
            _ => Judge::Mobility(Mobility::new(self.size())),
        }
    }
}

impl<C: Cells> Evaluator<Konane<C>> for Judge<C> {
    #[inline(always)]
    fn evaluate(&mut self, position: &Konane<C>) -> Score {
        vectorised(
            self,
            position,
            #[inline(always)]
            |judge, position| match judge {
                Self::Mobility(mobility) => mobility.evaluate(position),
                Self::Learned(net, patterns) => {
                    patterns.update(position);
                    let logit = net.logit(patterns.by_colour(position.turn()), counts(position));
                    Score::estimate((logit * HUNDREDTHS_PER_LOGIT) as i32)
                }
            },
        )
    }
}
