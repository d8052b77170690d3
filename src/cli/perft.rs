//! `damier perft`: count the leaves of the move tree.

use std::time::Instant;

use anyhow::{Context, ensure};
use rayon::prelude::*;
use serde_json::json;

use super::arguments::{PositionArguments, Usage};
use super::console::{Console, progress_bar};
use super::moves::in_reading_order;
use crate::engine::{Options, thread_pool};
use crate::game::{AnyGame, Game, Perft};
use crate::text::grouped;

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of plies
    #[arg(value_parser = clap::value_parser!(u8).range(..=120))]
    depth: u8,

    #[command(flatten)]
    position: PositionArguments,

    /// Give the count below each move
    #[arg(long)]
    divide: bool,

    /// Threads to count with
    #[arg(long, value_name = "N", default_value_t = 1)]
    threads: u64,

    /// Remember subtrees, in this many MB (64 if no size is given)
    #[arg(long, value_name = "MB", num_args = 0..=1, default_missing_value = "64")]
    hash: Option<u64>,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let position = *arguments.position.history(rules)?.position();
    let mut options = Options::default();
    options.set_threads(arguments.threads).map_err(Usage::from)?;
    let mut perft = Perft::default();
    if let Some(megabytes) = arguments.hash {
        options.set_hash_megabytes(megabytes).map_err(Usage::from)?;
        perft = Perft::with_cache(options.hash_megabytes() << 20)
            .with_context(|| format!("cannot allocate a hash of {megabytes} MB"))?;
    }
    let pool = thread_pool(options.threads())?;

    let started = Instant::now();
    let moves = if arguments.depth == 0 { Vec::new() } else { in_reading_order(&position) };
    let bar = progress_bar(moves.len() as u64);
    let counts: Vec<u64> = pool.install(|| {
        let counts =
            moves.par_iter().map(|&(_, mv)| perft.count_in_parallel(&position.play(mv), arguments.depth - 1));
        counts.inspect(|_| bar.inc(1)).collect()
    });
    let seconds = started.elapsed().as_secs_f64();
    drop(bar);

    let nodes = counts.iter().fold(u64::from(arguments.depth == 0), |sum, &count| sum.saturating_add(count));
    ensure!(nodes < u64::MAX, "the count does not fit in 64 bits");
    for ((name, _), count) in moves.iter().zip(counts).filter(|_| arguments.divide) {
        console.text(format!("{name:<8} {count}"))?;
        console.json(json!({ "move": name, "nodes": count }))?;
    }
    let rate = grouped((nodes as f64 / seconds) as u64);
    console
        .text(format!("{nodes} leaves at depth {}, in {seconds:.3} s ({rate} a second)", arguments.depth))?;
    Ok(console.json(json!({ "depth": arguments.depth, "nodes": nodes, "seconds": seconds }))?)
}
