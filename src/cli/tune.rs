//! `damier tune`: fit the search's constants by SPSA.

use std::time::Duration;

use anyhow::ensure;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde_json::json;

use super::arguments::WorkerArguments;
use super::console::{Console, interruptions, progress_bar};
use super::train::parse_fraction;
use crate::engine::Limits;
use crate::eval::WeightsSource;
use crate::game::AnyGame;
use crate::game::constants::{CONSTANTS, Overrides};
use crate::text::parse_duration;
use crate::train::{Contender, Duel, Spsa, test_openings};

/// The values are moved, and printed, after this many pairs of games.
const PAIRS_PER_STEP: usize = 16;

#[derive(clap::Args)]
#[command(after_help = "To go on from where a run stopped, give its last values and another --seed.")]
pub struct Arguments {
    /// The constants to tune, with their first values, as NAME=N,NAME=N [default: all, from the game's own]
    #[arg(value_name = "VALUES")]
    values: Option<Overrides>,

    /// Games to play
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(2..=2_000_000))]
    games: u64,

    /// The time for each move
    #[arg(long, value_name = "TIME", default_value = "20ms", value_parser = parse_duration)]
    move_time: Duration,

    /// How much of its step a constant moves for each game won. It falls evenly to nothing
    #[arg(long, value_name = "X", default_value_t = 0.04, value_parser = parse_fraction)]
    rate: f32,

    /// Chooses the openings and the nudges
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    workers: WorkerArguments,
}

pub fn run(arguments: &Arguments, &start: &AnyGame, console: Console) -> anyhow::Result<()> {
    let own = start.description.tuning;
    let all = || Overrides(CONSTANTS.iter().map(|constant| (constant, (constant.get)(&own))).collect());
    let mut spsa = Spsa::new(arguments.values.clone().unwrap_or_else(all));
    let weights = &WeightsSource::BuiltIn.weights_for(&start).map_err(anyhow::Error::msg)?;
    let tables = &super::tables::open(start.description);
    let duel = Duel { tables, limits: Limits { move_time: Some(arguments.move_time), ..Limits::default() } };
    let openings = test_openings(start, arguments.games / 2, arguments.seed)?;
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(arguments.seed);
    let pool = arguments.workers.pool()?;
    let interrupted = interruptions()?;
    let bar = progress_bar(openings.len() as u64);
    for step in openings.chunks(PAIRS_PER_STEP) {
        ensure!(interrupted.is_empty(), "stopped at {}", spsa.values());
        let trials: Vec<_> = step.iter().map(|opening| (opening, spsa.nudge(rng))).collect();
        let play = |(opening, (_, sides)): &(&AnyGame, (_, [Overrides; 2]))| {
            duel.pair(
                opening,
                sides.each_ref().map(|values| Contender { weights, tuning: values.applied_to(own) }),
            )
        };
        let results: Vec<_> = pool.install(|| trials.par_iter().map(play).collect());
        let rate = f64::from(arguments.rate) * (1.0 - bar.position() as f64 / openings.len() as f64);
        for ((_, (nudge, _)), half_points) in trials.iter().zip(results) {
            spsa.learn(nudge, half_points? as f64 - 2.0, rate);
        }
        bar.inc(step.len() as u64);
        let games = 2 * bar.position();
        let values = spsa.values().to_string();
        bar.suspend(|| {
            console.text(format!("{games} games: {values}"))?;
            console.json(json!({ "games": games, "values": values }))
        })?;
    }
    Ok(())
}
