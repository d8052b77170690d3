//! `damier moves`: the legal moves.

use serde_json::json;

use super::arguments::PositionArguments;
use super::console::Console;
use crate::game::{AnyGame, Game, Move, Notation};
use crate::sorting::sort_by_key;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    position: PositionArguments,
}

pub fn run(arguments: &Arguments, rules: &AnyGame, console: Console) -> anyhow::Result<()> {
    let position = *arguments.position.history(rules)?.position();
    let names: Vec<String> = in_reading_order(&position).into_iter().map(|(name, _)| name).collect();
    for name in &names {
        console.text(name)?;
    }
    Ok(console.json(json!({ "position": position.position_text(), "moves": names }))?)
}

/// The legal moves with their names, sorted so that 9-14 comes before 10-14.
pub fn in_reading_order(position: &AnyGame) -> Vec<(String, Move)> {
    let mut moves: Vec<_> =
        position.legal_moves().into_iter().map(|mv| (position.move_text(mv), mv)).collect();
    sort_by_key(&mut moves, |(name, _)| {
        let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        runs.map(|run| (run.len(), run.to_vec())).collect::<Vec<_>>()
    });
    moves
}
