//! `damier verify`: check a certificate that `solve` wrote.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use serde_json::json;

use super::console::{Console, spinner};
use crate::files::read_whole;
use crate::machine;
use crate::search::certificate::{Claim, FORMAT, check};
use crate::text::grouped;

#[derive(clap::Args)]
pub struct Arguments {
    /// What `solve --certificate` wrote
    file: PathBuf,
}

pub fn run(Arguments { file }: &Arguments, console: Console) -> anyhow::Result<()> {
    let waiting = spinner();
    let checked = read(file).and_then(|bytes| check(&bytes));
    drop(waiting);
    let (claim, lost) = checked.map_err(|cause| anyhow!("{} proves nothing: {cause}", file.display()))?;
    let position = position_text(&claim);
    let side = if claim.black_moves { "Black" } else { "White" };
    let result = if claim.mover_wins { "win" } else { "loss" };
    console.text(format!(
        "{position}\n{side} to move: {result}, proved by {} positions",
        grouped(lost as u64)
    ))?;
    Ok(console.json(json!({ "result": result, "position": position, "positions": lost }))?)
}

/// Only memory limits what `solve` writes, so only memory limits this. Another kind of file is refused unread.
fn read(file: &Path) -> Result<Vec<u8>, String> {
    if file.is_file() {
        FORMAT.header_of(file)?;
    }
    read_whole(file, machine::memory_bytes().unwrap_or(u64::MAX))
}

/// From the claim itself, so that what is shown is what was checked.
fn position_text(claim: &Claim) -> String {
    let letters = if claim.corner_is_black { ["w", "b"] } else { ["b", "w"] };
    let row_text = |(row, stones): (usize, &[bool])| {
        let mut column = 0;
        let runs = stones.chunk_by(|&left, &right| !left && !right).map(|run| {
            column += run.len();
            if run[0] { letters[(row + column) % 2].to_owned() } else { run.len().to_string() }
        });
        runs.collect::<String>()
    };
    let rows: Vec<String> = claim.stones.chunks(claim.width).enumerate().map(row_text).collect();
    format!("{} {}", rows.join("/"), if claim.black_moves { 'b' } else { 'w' })
}
