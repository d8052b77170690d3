//! `damier selfplay`: games of the engine against itself, to train on.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::arguments::WorkerArguments;
use super::console::{Console, interruptions, progress_bar};
use crate::eval::WeightsSource;
use crate::game::AnyGame;
use crate::shard::Shard;
use crate::text::grouped;
use crate::train::{GamesPlayed, STOPPED, SelfPlay};

#[derive(clap::Args)]
#[command(after_help = "The same command resumes a run that was stopped, and a larger --games extends it.")]
pub struct Arguments {
    /// The file of games
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// Games in the whole job
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,

    /// Each search ends with the depth at which it has visited this many positions
    #[arg(long, value_name = "N", default_value_t = 1_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,

    /// The players' weights: built-in, material, or a file that `train` wrote
    #[arg(long, value_name = "WEIGHTS", default_value = "built-in")]
    weights: WeightsSource,

    /// Chooses the openings and the random moves
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// Play only share K of N; `merge` joins the files
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,

    #[command(flatten)]
    workers: WorkerArguments,
}

pub fn run(arguments: &Arguments, &start: &AnyGame, console: Console) -> anyhow::Result<()> {
    let &Arguments { games, nodes, seed, shard, .. } = arguments;
    let weights = &arguments.weights.weights_for(&start).map_err(anyhow::Error::msg)?;
    let tables = &super::tables::open_for_self_play(start.description);
    let job = SelfPlay { start, weights, tables, games, nodes, seed, shard };
    let interrupted = interruptions()?;
    let bar = progress_bar(games / shard.count());
    let began = Instant::now();
    let progress = |so_far: GamesPlayed| {
        bar.set_position(so_far.earlier_games + so_far.games);
        interrupted.is_empty()
    };
    let GamesPlayed { earlier_games, games, positions } =
        arguments.workers.pool()?.install(|| job.run(&arguments.out, &progress))?;
    drop(bar);
    let seconds = began.elapsed().as_secs_f64();
    let total = earlier_games + games;
    console.text(format!(
        "{} games played, with {} positions to learn from, in {seconds:.1} s ({} a second). {} has {} games.",
        grouped(games),
        grouped(positions),
        grouped((positions as f64 / seconds) as u64),
        arguments.out.display(),
        grouped(total)
    ))?;
    console
        .json(json!({ "games": total, "new_games": games, "positions": positions, "seconds": seconds }))?;
    anyhow::ensure!(interrupted.is_empty(), STOPPED);
    Ok(())
}
