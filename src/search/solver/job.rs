//! A long proof: it has the whole hash to itself, says how it is getting on, and can be saved.

use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::{RecvTimeoutError, bounded};

use super::certify::certificate;
use super::{Goal, Outlook, Proofs, checkpoint, solve, with_solvable};
use crate::eval::konane::CostNet;
use crate::files::Output;
use crate::game::{AnyGame, Description};
use crate::search::control::Monitor;
use crate::search::{Limits, Report, Request};

const TICK: Duration = Duration::from_millis(50);
/// In huge pages, on a slow virtual machine. Until all are touched, seconds can pass between looks at the clock.
const FIRST_TOUCH_OF_A_GIGABYTE: Duration = Duration::from_secs(30);

pub struct Job {
    game: &'static Description,
    proofs: Proofs,
}

impl Job {
    pub fn can_prove(game: &AnyGame) -> bool {
        with_solvable!(game, _position => ()).is_some()
    }

    pub fn new(
        game: &'static Description,
        cost_net: CostNet,
        bytes: usize,
        limits: &Limits,
    ) -> anyhow::Result<Self> {
        let proofs = Proofs::for_long_run(bytes, cost_net);
        let proofs = proofs.with_context(|| format!("cannot allocate a hash of {} MB", bytes >> 20))?;
        let time_to_fill = FIRST_TOUCH_OF_A_GIGABYTE.mul_f64(bytes as f64 / f64::from(1 << 30));
        if limits.move_time.is_none_or(|time| time > time_to_fill) {
            proofs.ask_for_huge_pages();
        }
        Ok(Self { game, proofs })
    }

    pub fn resume(&self, path: &Path) -> anyhow::Result<()> {
        for (position, verdict) in checkpoint::read(self.game, path)? {
            with_solvable!(position, position => self.proofs.restore(&position, verdict));
        }
        Ok(())
    }

    /// Works on `pool`, and meanwhile calls `watch` many times a second with the nodes so far. An error
    /// from it stops the proof. For a game that the solver does not play, there is no report.
    pub fn run(
        &self,
        position: &AnyGame,
        goal: Goal,
        request: &Request,
        pool: &rayon::ThreadPool,
        mut watch: impl FnMut(u64) -> anyhow::Result<()>,
    ) -> anyhow::Result<Option<Report>> {
        let proofs = &self.proofs;
        let monitor = &Monitor::new(request, position.description.tuning, false);
        let (sender, done) = bounded(1);
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| {
                drop(
                    sender
                        .send(with_solvable!(position, position => solve(&position, goal, proofs, monitor))),
                )
            });
            loop {
                match done.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Timeout) => {
                        watch(monitor.nodes()).inspect_err(|_| request.control.stop())?
                    }
                    report => return Ok(report?),
                }
            }
        })
    }

    /// The strategy behind a result that has been proved, unless `request` stops the work first.
    pub fn certificate(&self, position: &AnyGame, mover_wins: bool, request: &Request) -> Option<Vec<u8>> {
        let monitor = &Monitor::new(request, position.description.tuning, false);
        with_solvable!(position, position => certificate(&position, mover_wins, &self.proofs, monitor).ok())?
    }

    pub fn outlook(&self, position: &AnyGame) -> Option<Outlook> {
        with_solvable!(position, position => Outlook::of(&position, &self.proofs))?
    }

    /// Writes a checkpoint.
    pub fn save(&self, output: &Output) -> anyhow::Result<()> {
        let mut draft = output.draft()?;
        checkpoint::write(self.game, self.proofs.milestones(), &mut draft)?;
        Ok(draft.finish()?)
    }

    /// How many positions a checkpoint would hold.
    pub fn positions_kept(&self) -> usize {
        self.proofs.milestones().len()
    }
}
