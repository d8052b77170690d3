//! `damier bench`: a fixed search. On one thread its node count changes only when the search does.

use serde_json::json;

use super::arguments::{EngineArguments, parse_depth};
use super::console::Console;
use crate::engine::{Depth, Engine, Limits};
use crate::game::hash::mix;
use crate::game::{AnyGame, Game, History, Notation};
use crate::text::grouped;

/// The positions are those after this many plies of one fixed, random game.
const PLIES: [usize; 6] = [0, 8, 16, 24, 32, 40];

#[derive(clap::Args)]
pub struct Arguments {
    /// The depth of each search
    #[arg(long, value_name = "N", default_value = "16", value_parser = parse_depth)]
    depth: Depth,

    #[command(flatten)]
    engine: EngineArguments,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let mut engine = Engine::new(History::new(*rules));
    *engine.options_mut() = arguments.engine.options()?;
    // The signature must not depend on what the user has built.
    engine.options_mut().set_table_pieces(0)?;
    let mut nodes = 0;
    let mut seconds = 0.0;
    for position in positions(rules) {
        engine.set_game(History::new(position));
        engine.forget();
        engine.prepare()?;
        let report = engine.start(Limits { depth: Some(arguments.depth), ..Limits::default() })?.wait()?;
        console.text(format!("{:>12}  {}", grouped(report.nodes), position.position_text()))?;
        nodes += report.nodes;
        seconds += report.elapsed.as_secs_f64();
    }
    console.text(format!(
        "{nodes} nodes in {seconds:.3} s ({} a second)",
        grouped((nodes as f64 / seconds) as u64)
    ))?;
    Ok(console.json(json!({ "nodes": nodes, "seconds": seconds }))?)
}

fn positions(start: &AnyGame) -> Vec<AnyGame> {
    // The move with the lowest hash is random enough, and does not depend on the order of the list.
    let game = std::iter::successors(Some(*start), |position| {
        let children = position.legal_moves().into_iter().map(|mv| position.play(mv));
        children.min_by_key(|child| mix(child.hash(), 1))
    });
    let plies = game.take(PLIES[PLIES.len() - 1] + 1).enumerate();
    plies.filter(|(ply, _)| PLIES.contains(ply)).map(|(_, position)| position).collect()
}
