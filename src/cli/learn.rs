//! `damier learn`: play, train and test, generation after generation.

use std::path::PathBuf;

use clap::value_parser;
use serde_json::json;

use super::arguments::WorkerArguments;
use super::console::{Console, interruptions, progress_bar};
use super::standings::elo_text;
use super::train::{BAR_STEPS, parse_fraction};
use crate::arena::Estimate;
use crate::eval::WeightsSource;
use crate::game::AnyGame;
use crate::train::{Learner, Recipe, Rung};

#[derive(clap::Args)]
#[command(
    after_help = "The same command resumes a run that was stopped, and a larger --generations extends it.
Endings are labelled by the largest tables that have been built."
)]
pub struct Arguments {
    /// Where the games, the weights and the record go
    #[arg(value_name = "FOLDER")]
    folder: PathBuf,

    /// Stop once the record has this many
    #[arg(long, value_name = "N", default_value_t = 1)]
    generations: usize,

    /// The weights of the first players: built-in, material, or a file
    #[arg(long, value_name = "WEIGHTS", default_value = "built-in")]
    from: WeightsSource,

    /// Games of self-play in each generation
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = value_parser!(u64).range(100..))]
    games: u64,

    /// The size of each search in them
    #[arg(long, value_name = "N", default_value_t = 1_500, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    /// Train on the games of this many generations
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u64).range(1..))]
    window: u64,

    /// Passes over them
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u64).range(1..))]
    epochs: u64,

    /// The first learning rate, which falls evenly to nothing
    #[arg(long, value_name = "X", default_value_t = 0.0003, value_parser = parse_fraction)]
    rate: f32,

    /// How far ahead a target looks: 0 is the search's score, and 1 the game's result
    #[arg(long, value_name = "X", default_value_t = 0.9, value_parser = parse_fraction)]
    lambda: f32,

    /// Games of the new weights against the best so far. They are kept if they score over half
    #[arg(long, value_name = "N", default_value_t = 2_000, value_parser = value_parser!(u64).range(2..=1_000_000))]
    test_games: u64,

    /// The size of each search in those
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u64).range(1..))]
    test_nodes: u64,

    /// The first generation's seed. Each later one has the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    workers: WorkerArguments,
}

pub fn run(arguments: &Arguments, &start: &AnyGame, console: Console) -> anyhow::Result<()> {
    let &Arguments { games, nodes, window, epochs, rate, lambda, test_games, test_nodes, seed, .. } =
        arguments;
    let recipe = Recipe { games, nodes, window, epochs, rate, lambda, test_games, test_nodes, seed };
    let tables = super::tables::open_for_self_play(start.description);
    let mut learner = Learner::open(&arguments.folder, start, arguments.from.clone(), &tables)?;
    let interrupted = interruptions()?;
    let pool = arguments.workers.pool()?;
    learner.rungs().iter().try_for_each(|rung| show(rung, console))?;
    while learner.rungs().len() < arguments.generations {
        let bar = progress_bar(BAR_STEPS);
        let progress = |step: &str, done: f32| {
            bar.set_message(step.to_owned());
            bar.set_position((done * BAR_STEPS as f32) as u64);
            interrupted.is_empty()
        };
        pool.install(|| learner.climb(recipe, &progress))?;
        drop(bar);
        learner.rungs().last().into_iter().try_for_each(|rung| show(rung, console))?;
    }
    let best = learner.best_file().map(|path| path.display().to_string());
    console.text(match &best {
        Some(path) => format!("The best weights are in {path}."),
        None => "No generation has beaten the first weights.".to_owned(),
    })?;
    Ok(console.json(json!({ "generations": learner.rungs().len(), "best": best }))?)
}

fn show(rung: &Rung, console: Console) -> std::io::Result<()> {
    let pairs = rung.pairs.map(u64::from);
    let estimate = Estimate::of(&pairs);
    let games = 2 * pairs.iter().sum::<u64>();
    let fate = if rung.kept { "kept" } else { "not kept" };
    console.text(format!(
        "generation {}: {} Elo in {games} games, {fate}",
        rung.generation,
        elo_text(estimate)
    ))?;
    console.json(json!({ "generation": rung.generation, "pairs": rung.pairs, "elo": estimate.map(|estimate| estimate.elo), "kept": rung.kept }))
}
