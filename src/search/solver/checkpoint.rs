//! Files of verdicts, which let a proof be resumed or shared out.
//!
//! The payload is text: a line for each position, with `win` or `loss` for the side to move. If that
//! is not yet proven, `?` and the number of its pass follow, as in `win?3`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use super::{Confidence, Verdict};
use crate::container::Format;
use crate::files;
use crate::game::catalogue::KONANE;
use crate::game::{AnyGame, Notation};

const FORMAT: Format = Format { magic: *b"DMRPROOF", version: 1, name: "a file of Damier's proofs" };
const LARGEST_FILE: u64 = 4 << 30;

pub fn is_checkpoint(path: &Path) -> bool {
    FORMAT.begins(path)
}

pub fn read(path: &Path) -> anyhow::Result<Vec<(AnyGame, Verdict)>> {
    // A position gives its own size.
    let rules = AnyGame::of(&KONANE)?;
    let verdicts: BTreeMap<String, Verdict> = Confidence::passes()
        .flat_map(|confidence| [true, false].map(|wins| Verdict { wins, confidence }))
        .map(|verdict| (word(verdict), verdict))
        .collect();
    let result = |line: &str| {
        let (position, word) = line.rsplit_once(' ').unwrap_or_default();
        let &verdict = verdicts.get(word).ok_or("it is damaged")?;
        Ok((rules.parse_position(position).map_err(|cause| cause.to_string())?, verdict))
    };
    let results = files::read_whole(path, LARGEST_FILE).and_then(|bytes| {
        String::from_utf8_lossy(FORMAT.unwrap(KONANE.name, &bytes)?).lines().map(result).collect()
    });
    results.map_err(|cause| anyhow!("cannot use {}: {cause}", path.display()))
}

fn word(verdict: Verdict) -> String {
    let result = if verdict.wins { "win" } else { "loss" };
    if verdict.is_proven() { result.to_owned() } else { format!("{result}?{}", verdict.confidence.number()) }
}

/// Writes the surest verdict of each position, and returns how many there are.
pub fn write(verdicts: Vec<(AnyGame, Verdict)>, out: &mut dyn Write) -> anyhow::Result<usize> {
    let mut sorted = BTreeMap::new();
    for (position, verdict) in verdicts {
        let kept = sorted.entry(position.position_text()).or_insert(verdict);
        ensure!(
            !verdict.is_proven() || *kept != -verdict,
            "the proofs disagree about {}",
            position.position_text()
        );
        *kept = std::cmp::max_by_key(*kept, verdict, |verdict| (verdict.confidence, verdict.wins));
    }
    let text: String =
        sorted.iter().map(|(position, &verdict)| format!("{position} {}\n", word(verdict))).collect();
    out.write_all(&FORMAT.wrap(KONANE.name, text.as_bytes()))?;
    Ok(sorted.len())
}

pub fn merge(paths: &[PathBuf], out: &mut dyn Write) -> anyhow::Result<usize> {
    write(paths.iter().map(|path| read(path)).collect::<anyhow::Result<Vec<_>>>()?.concat(), out)
}
