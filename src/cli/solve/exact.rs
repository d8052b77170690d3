//! Driving the exact solver: progress, Ctrl-C and checkpoints.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use crossbeam_channel::{Receiver, bounded, select};
use serde_json::json;

use super::Arguments;
use super::progress::Progress;
use crate::cli::arguments::Usage;
use crate::cli::console::Console;
use crate::endgame::Tables;
use crate::engine::{Engine, Limits, Report, thread_pool};
use crate::eval::Weights;
use crate::eval::konane::CostNet;
use crate::files::{Kind, Output};
use crate::game::{AnyGame, Notation, Outcome};
use crate::machine;
use crate::search::solver::{Goal, Job};
use crate::search::{Control, Request};
use crate::shard::Shard;
use crate::text::grouped;
use crate::train::STOPPED;

const DEFAULT_HASH_BYTES: u64 = 1 << 30;
/// Positions with no more stones than this are proved before a large table would be filled.
const FEW_STONES: usize = 36;
const TIME_BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(5);
/// A large checkpoint is written less often, to keep the proof this many times as long as the writing.
const WORK_PER_SAVING: u32 = 200;

/// A short run would spend its time on touching the pages of a large hash.
fn usual_hash_bytes(limits: &Limits) -> usize {
    const BYTES_PER_SECOND: u64 = 32 << 20;
    let by_time = limits.move_time.map(|time| time.as_secs().saturating_mul(BYTES_PER_SECOND));
    let by_machine = machine::memory_bytes().map(|installed| installed / 4);
    by_time.into_iter().chain(by_machine).fold(DEFAULT_HASH_BYTES, u64::min) as usize
}

pub struct Solver<'a> {
    job: Job,
    pool: rayon::ThreadPool,
    weights: Weights,
    limits: Limits,
    checkpoint: Option<Output>,
    interrupted: &'a Receiver<()>,
}

impl<'a> Solver<'a> {
    pub fn new(
        arguments: &'a Arguments,
        engine: &Engine,
        interrupted: &'a Receiver<()>,
    ) -> anyhow::Result<Self> {
        let given = &arguments.search.engine;
        let options = engine.options();
        let position = engine.game().position();
        let limits = arguments.search.limits.limits(None);
        if let Some(flag) = limits.depth.map(|_| "--depth").or(given.choice_of_search()) {
            let game = position.game_name();
            let cause = format!(
                "the exact solver of {game} takes no {flag}: limit it with --time or --nodes, or use `analyse`"
            );
            return Err(Usage(cause).into());
        }
        let least = options.hash_megabytes() << 20;
        let is_small = position.position_text().matches(['b', 'w']).count() <= FEW_STONES + 1;
        let bytes = if given.has_hash() || is_small { least } else { usual_hash_bytes(&limits).max(least) };
        let checkpoint = arguments.out.as_ref().map(|path| Output::claim(path, Kind::Proofs)).transpose()?;
        let cost_net = CostNet::open(arguments.costs.as_deref()).map_err(anyhow::Error::msg)?;
        let job = Job::new(position.description, cost_net, bytes, &limits)?;
        if let Some(output) = &checkpoint {
            if output.has_content() {
                job.resume(output.path())?;
            }
            // A full disk should show now, and not after the work.
            job.save(output)?;
        }
        Ok(Self {
            job,
            pool: thread_pool(if given.has_threads() { options.threads() } else { machine::cores() })?,
            weights: options.weights_source().weights_for(position).map_err(anyhow::Error::msg)?,
            limits,
            checkpoint,
            interrupted,
        })
    }

    /// `nodes` takes the place of the user's limit of nodes.
    pub fn solve(&mut self, position: &AnyGame, nodes: Option<u64>) -> anyhow::Result<Report> {
        let report =
            self.run(position, Goal::Result, Limits { nodes: nodes.or(self.limits.nodes), ..self.limits })?;
        // Such tries are many, and too short to be worth keeping.
        if nodes.is_none() {
            self.save()?;
        }
        Ok(report)
    }

    /// Proves the position, and writes the strategy. The limits are for the proof alone.
    pub fn certify(&mut self, position: &AnyGame, output: &Output) -> anyhow::Result<Report> {
        let report = self.solve(position, None)?;
        let result = report.proven.context("the proof was stopped, so there is no certificate")?;
        let control = Control::new();
        let no_tables = Tables::default();
        let request = Request::plain(Limits::default(), &control, &no_tables, &self.weights);
        let (job, interrupted) = (&self.job, self.interrupted);
        let (done, is_done) = bounded(1);
        let bytes = std::thread::scope(|scope| {
            scope.spawn(|| done.send(job.certificate(position, result == Outcome::Win, &request)));
            select! {
                recv(is_done) -> bytes => bytes.ok().flatten(),
                recv(interrupted) -> _ => {
                    control.stop();
                    None
                }
            }
        });
        output.write(&bytes.context("it was stopped, so there is no certificate")?)?;
        Ok(report)
    }

    fn save(&self) -> anyhow::Result<()> {
        self.checkpoint.iter().try_for_each(|output| self.job.save(output))
    }

    pub fn share(&mut self, position: &AnyGame, shard: Shard, console: Console) -> anyhow::Result<()> {
        let report = self.run(position, Goal::Share(shard), self.limits)?;
        self.save()?;
        let judged = self.job.positions_kept();
        let seconds = report.elapsed.as_secs_f64();
        console
            .text(format!("{judged} positions saved; {} nodes in {seconds:.3} s", grouped(report.nodes)))?;
        console.json(json!({ "result": "unknown", "best": null, "positions": judged, "nodes": report.nodes, "seconds": seconds }))?;
        ensure!(self.interrupted.is_empty(), STOPPED);
        Ok(())
    }

    fn run(&mut self, position: &AnyGame, goal: Goal, limits: Limits) -> anyhow::Result<Report> {
        let control = Control::new();
        let mut progress = Progress::new();
        let mut next_save = Instant::now() + TIME_BETWEEN_CHECKPOINTS;
        let threads = self.pool.current_num_threads();
        let no_tables = Tables::default();
        let request = Request { threads, ..Request::plain(limits, &control, &no_tables, &self.weights) };
        let report = self.job.run(position, goal, &request, &self.pool, |nodes| {
            progress.show(nodes, || self.job.outlook(position));
            if !self.interrupted.is_empty() {
                control.stop();
            }
            let now = Instant::now();
            if now >= next_save {
                self.save()?;
                next_save = Instant::now() + TIME_BETWEEN_CHECKPOINTS.max(WORK_PER_SAVING * now.elapsed());
            }
            Ok(())
        })?;
        report.with_context(|| format!("there is no exact solver for {}", position.game_name()))
    }
}
