//! A long proof: it has the whole hash to itself, says how it is getting on, and can be saved.

use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::{RecvTimeoutError, bounded};

use super::{Goal, Outlook, Proofs, checkpoint, solve, with_solvable};
use crate::files::Output;
use crate::game::AnyGame;
use crate::search::control::Monitor;
use crate::search::{Report, Request};

const TICK: Duration = Duration::from_millis(50);

pub struct Job {
    proofs: Proofs,
}

impl Job {
    pub fn new(bytes: usize) -> anyhow::Result<Self> {
        let job = Proofs::for_long_run(bytes).map(|proofs| Self { proofs });
        job.with_context(|| format!("cannot allocate a hash of {} MB", bytes >> 20))
    }

    pub fn resume(&self, path: &Path) -> anyhow::Result<()> {
        for (position, verdict) in checkpoint::read(path)? {
            with_solvable!(position, position => self.proofs.record(&position, verdict));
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

    pub fn outlook(&self, position: &AnyGame) -> Option<Outlook> {
        with_solvable!(position, position => Outlook::of(&position, &self.proofs))?
    }

    /// Writes a checkpoint.
    pub fn save(&self, output: &Output) -> anyhow::Result<()> {
        let mut draft = output.draft()?;
        checkpoint::write(self.proofs.milestones(), &mut draft)?;
        Ok(draft.finish()?)
    }

    /// How many positions a checkpoint would hold.
    pub fn positions_kept(&self) -> usize {
        self.proofs.milestones().len()
    }
}
