//! `damier train`: fit weights to self-play.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::{NamedGame, WorkerArguments};
use super::console::{Console, progress_bar};
use crate::eval::WeightsSource;
use crate::text::grouped;
use crate::train::{Epoch, Fit, game_of};

pub const BAR_STEPS: u64 = 1000;

#[derive(clap::Args)]
#[command(after_help = "The files say which game it is. The same command resumes a run that was stopped.")]
pub struct Arguments {
    /// Files that `selfplay` wrote
    #[arg(value_name = "FILE", required = true)]
    data: Vec<PathBuf>,

    /// The file of weights
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The weights to start from: material, built-in or a file
    #[arg(long, value_name = "WEIGHTS", default_value = "material")]
    from: WeightsSource,

    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..))]
    epochs: u64,

    /// The first learning rate, which falls evenly to nothing
    #[arg(long, value_name = "X", default_value_t = 0.003, value_parser = parse_fraction)]
    rate: f32,

    /// How far ahead a target looks: 0 is the search's score, and 1 the game's result
    #[arg(long, value_name = "X", default_value_t = 0.8, value_parser = parse_fraction)]
    lambda: f32,

    /// Chooses the first weights and the order of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    workers: WorkerArguments,

    #[arg(from_global)]
    game: Option<NamedGame>,
}

pub fn parse_fraction(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or_else(|| "it must be from 0 to 1".to_owned())
}

pub fn run(arguments: Arguments, console: Console) -> anyhow::Result<()> {
    let Arguments { data, out, from, epochs, rate, lambda, seed, workers, game } = arguments;
    for path in &data {
        if let Some(told) = game
            && let Some(found) = game_of(path)
        {
            told.check(&path.display(), &found)?;
        }
    }
    let bar = progress_bar(BAR_STEPS);
    let mut progress = |done: f32, epoch: Option<Epoch>| {
        bar.set_position((done * BAR_STEPS as f32) as u64);
        let Some(Epoch { number, positions, loss, held_out_loss }) = epoch else { return Ok(()) };
        bar.suspend(|| {
            console.text(format!("epoch {number}: {} positions, loss {loss:.5}, held out {held_out_loss:.5}", grouped(positions)))?;
            console.json(json!({ "epoch": number, "positions": positions, "loss": loss, "held_out_loss": held_out_loss }))
        })
    };
    workers.pool()?.install(|| Fit { data, from, epochs, rate, lambda, seed }.run(&out, &mut progress))
}
