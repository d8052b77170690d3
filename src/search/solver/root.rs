//! The top of a proof. One more claim joins those of the moves there: that the side to move loses.

use super::prover::{Prover, Task};
use super::{Cost, Estimate, Pass, Solvable};
use crate::game::{Move, MoveKey};
use crate::search::control::Stopped;

/// The claim that looks cheapest.
#[derive(Clone, Copy)]
pub struct Finding {
    /// There is none if it is the side to move that loses.
    pub winning_move: Option<Move>,
    pub estimate: Estimate,
}

impl<G: Solvable> Prover<'_, G> {
    /// Makes pass after pass, down to `task`'s, unless every claim comes to look dearer than its limit.
    pub fn find(&mut self, position: &G, task: Task) -> Result<Finding, Stopped> {
        self.find_among(position, task, true)
    }

    /// The same, for a position that is thought to be won.
    pub fn find_move(&mut self, position: &G, task: Task) -> Result<Finding, Stopped> {
        self.find_among(position, task, false)
    }

    fn find_among(&mut self, position: &G, task: Task, may_lose: bool) -> Result<Finding, Stopped> {
        self.claims.clear();
        let no_move = MoveKey::new(0);
        let mut choice = match self.list_claims(position, Move::default(), no_move) {
            Ok(choice) => choice,
            Err(last) => {
                return Ok(Finding { winning_move: Some(last), estimate: Estimate::exact(Cost::NOTHING) });
            }
        };
        let moves = choice.claims();
        if may_lose || moves.is_empty() {
            self.list_counterclaim(*position);
            choice.end += 1;
        }
        let (mut best, mut estimate) = self.look_up(&choice).unwrap_or_else(|| {
            self.ask_net(&choice, true);
            (0, Estimate::guess(Cost::MOST))
        });
        for pass in Pass::in_order().take_while(|&pass| pass >= task.pass) {
            if estimate.pass == Pass::EXACT {
                break;
            }
            if !pass.trusts(estimate.cost) || pass == task.pass || pass == Pass::ROUGHEST {
                (best, estimate) = self.choose(&choice, None, Task { pass, ..task })?;
                if estimate.pass > pass {
                    break;
                }
            }
        }
        Ok(Finding { winning_move: moves.contains(&best).then(|| self.claims[best].mv), estimate })
    }
}
