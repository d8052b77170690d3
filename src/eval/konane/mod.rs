//! The evaluation of Kōnane: a net that looks out from every cell, and so serves a board of any size.

pub mod arms;
mod mobility;
pub mod net;
pub mod window_net;
pub mod windows;

use std::sync::Arc;

use mobility::Mobility;
pub use net::Net;
pub use window_net::WindowNet;

use super::recent::Recent;
use super::{Evaluated, Evaluator, Score, Weights};
use crate::cpu::vectorised;
use crate::game::Game;
use crate::game::konane::{Cells, Konane};

/// Kōnane has no men, so a "man" is the lead that multiplies the odds of winning by e.
pub const HUNDREDTHS_PER_LOGIT: f32 = 100.0;

pub enum Judge<C> {
    Net(Arc<Net>, Arc<arms::Sight>, arms::Patterns<C>, Recent),
    /// For want of weights, or of room for a window.
    Mobility(Mobility<C>),
    Windows(Arc<WindowNet>, windows::Patterns<C>),
}

impl<C: Cells> Evaluated for Konane<C> {
    type Evaluator = Judge<C>;

    fn evaluator(&self, weights: &Weights) -> Judge<C> {
        match weights {
            Weights::Konane(net, sights) => {
                let sight = sights.of::<C>(self.size());
                Judge::Net(Arc::clone(net), Arc::clone(sight), sight.empty_board(), Recent::new())
            }
            Weights::KonaneWindows(net) if windows::fit(self.size()) => {
                Judge::Windows(Arc::clone(net), windows::Patterns::new(self.size()))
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
                Self::Net(net, sight, patterns, recent) => recent.get_or(
                    position.hash(),
                    #[inline(always)]
                    || score(net.logit(sight.read(position, patterns))),
                ),
                Self::Mobility(mobility) => mobility.evaluate(position),
                Self::Windows(net, patterns) => {
                    patterns.update(position);
                    score(net.logit(patterns.by_colour(position.turn()), window_net::counts(position)))
                }
            },
        )
    }
}

#[inline(always)]
fn score(logit: f32) -> Score {
    Score::estimate((logit * HUNDREDTHS_PER_LOGIT) as i32)
}
