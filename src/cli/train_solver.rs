//! `damier train-solver`: teach Kōnane's solver what proofs cost.

use std::path::PathBuf;

use anyhow::{Context, Error};
use serde_json::json;

use super::arguments::WorkerArguments;
use super::console::{Console, interruptions, progress_bar};
use super::train::{BAR_STEPS, parse_fraction};
use crate::eval::WeightsSource;
use crate::eval::konane::{CostNet, arms};
use crate::files::{Kind, Output};
use crate::game::Notation;
use crate::game::konane::{Konane, Small};
use crate::train::CostFit;

#[derive(clap::Args)]
#[command(
    after_help = "`solve --costs` uses the file. It changes how soon a proof is found, and never its result."
)]
pub struct Arguments {
    /// The file of the net
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The boards to learn, with sides from 2 to 10. One that is named twice counts double
    #[arg(long, value_name = "WxH,…", value_delimiter = ',', value_parser = parse_board,
        default_value = "4x9,6x6,6x7,7x7,6x8,7x8,7x8,8x8,8x8,7x9,10x10")]
    boards: Vec<Konane<Small>>,

    /// Go on from this net [default: start from the evaluation]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,

    /// Positions to label
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    positions: u64,

    /// The first learning rate, which falls evenly to nothing
    #[arg(long, value_name = "X", default_value_t = 0.003, value_parser = parse_fraction)]
    rate: f32,

    /// Chooses the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    workers: WorkerArguments,
}

fn parse_board(text: &str) -> Result<Konane<Small>, String> {
    let board = Konane::<Small>::start(&format!("konane-{}", text.trim())).ok();
    board
        .filter(|board| arms::fit(board.size()))
        .ok_or_else(|| "write WxH, with sides from 2 to 10".to_owned())
}

pub fn run(arguments: Arguments, console: Console) -> anyhow::Result<()> {
    let Arguments { out, boards, from, positions, rate, seed, workers } = arguments;
    let output = Output::claim(&out, Kind::Costs)?;
    let game = (*boards.first().context("there is no board to learn")?).into();
    let evaluation = WeightsSource::BuiltIn.weights_for(&game).map_err(Error::msg)?;
    let from = match from {
        Some(path) => CostNet::open(Some(&path)).map_err(Error::msg)?.weights().clone(),
        None => evaluation.clone(),
    };
    let interrupted = interruptions()?;
    let bar = progress_bar(BAR_STEPS);
    let mut progress = |done: f32| {
        bar.set_position((done * BAR_STEPS as f32) as u64);
        interrupted.is_empty()
    };
    let fit = CostFit { boards, from, evaluation, positions, rate, seed };
    let net = workers.pool()?.install(|| fit.run(&mut progress));
    drop(bar);
    output.write(&net.context("it was stopped, so no net was written")?.to_bytes())?;
    console.text(format!("The net is in {}.", out.display()))?;
    Ok(console.json(json!({ "positions": positions }))?)
}
