//! Files of proven positions, which let a proof be resumed or shared out.
//!
//! The payload is text: a line for each position, with `win` or `loss` for the side to move.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use crate::container::Format;
use crate::files;
use crate::game::{AnyGame, Notation};

const FORMAT: Format = Format { magic: *b"DMRPROOF", version: 1, name: "a file of Damier's proofs" };
/// A position gives its own size.
const GAME: &str = "konane";

pub fn is_checkpoint(path: &Path) -> bool {
    FORMAT.begins(path)
}

/// Each position, and whether the side to move wins.
pub fn read(path: &Path) -> anyhow::Result<Vec<(AnyGame, bool)>> {
    let (mut bytes, rules) = (Vec::new(), AnyGame::start(GAME)?);
    files::open(path)?.read_to_end(&mut bytes)?;
    let result = |line: &str| match line.rsplit_once(' ') {
        Some((position, result @ ("win" | "loss"))) => {
            Ok((rules.parse_position(position).map_err(|cause| cause.to_string())?, result == "win"))
        }
        _ => Err("it is damaged".to_owned()),
    };
    let results = FORMAT
        .unwrap(GAME, &bytes)
        .and_then(|text| String::from_utf8_lossy(text).lines().map(result).collect());
    results.map_err(|cause| anyhow!("cannot use {}: {cause}", path.display()))
}

/// Writes each position once, and returns how many there are.
pub fn write(results: Vec<(AnyGame, bool)>, out: &mut dyn Write) -> anyhow::Result<usize> {
    let mut sorted = BTreeMap::new();
    for (position, wins) in results {
        let earlier = sorted.insert(position.position_text(), wins);
        ensure!(earlier != Some(!wins), "the proofs disagree about {}", position.position_text());
    }
    let text: String = sorted
        .iter()
        .map(|(position, &wins)| format!("{position} {}\n", if wins { "win" } else { "loss" }))
        .collect();
    out.write_all(&FORMAT.wrap(GAME, text.as_bytes()))?;
    Ok(sorted.len())
}

pub fn merge(paths: &[PathBuf], out: &mut dyn Write) -> anyhow::Result<usize> {
    write(paths.iter().map(|path| read(path)).collect::<anyhow::Result<Vec<_>>>()?.concat(), out)
}
