//! Files of verdicts, which let a proof be resumed or shared out.
//!
//! The payload is text: a line for each position, with `win` or `loss` for the side to move. If that
//! is not yet proven, `?` and a confidence from 1 to 6 follow, as in `loss?6`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::Verdict;
use crate::container::Format;
use crate::files;
use crate::game::{AnyGame, Description, Notation};

const FORMAT: Format = Format { magic: *b"DMRPROOF", version: 1, name: "a file of Damier's proofs" };
const LARGEST_FILE: u64 = 4 << 30;

pub fn is_checkpoint(path: &Path) -> bool {
    FORMAT.begins(path)
}

pub fn read(game: &'static Description, path: &Path) -> anyhow::Result<Vec<(AnyGame, Verdict)>> {
    // A position gives its own size.
    let rules = AnyGame::of(game)?;
    let verdicts: BTreeMap<String, Verdict> =
        Verdict::all().map(|verdict| (verdict.word(), verdict)).collect();
    let result = |line: &str| {
        let (position, word) = line.rsplit_once(' ').unwrap_or_default();
        let &verdict = verdicts.get(word).ok_or("it is damaged")?;
        Ok((rules.parse_position(position).map_err(|cause| cause.to_string())?, verdict))
    };
    let results = files::read_whole(path, LARGEST_FILE).and_then(|bytes| {
        String::from_utf8_lossy(FORMAT.unwrap(game.name, &bytes)?).lines().map(result).collect()
    });
    results.map_err(|cause| anyhow!("cannot use {}: {cause}", path.display()))
}

/// Writes the surest verdict of each position, and returns how many there are.
pub fn write(
    game: &Description,
    verdicts: Vec<(AnyGame, Verdict)>,
    out: &mut dyn Write,
) -> anyhow::Result<usize> {
    let mut sorted = BTreeMap::new();
    for (position, verdict) in verdicts {
        let kept = sorted.entry(position.position_text()).or_insert(verdict);
        ensure!(
            !verdict.is_proven() || *kept != -verdict,
            "the proofs disagree about {}",
            position.position_text()
        );
        *kept = verdict.max(*kept);
    }
    let text: String =
        sorted.iter().map(|(position, &verdict)| format!("{position} {}\n", verdict.word())).collect();
    out.write_all(&FORMAT.wrap(game.name, text.as_bytes()))?;
    Ok(sorted.len())
}

pub fn merge(paths: &[PathBuf], out: &mut dyn Write) -> anyhow::Result<usize> {
    let game = game_of(paths.first().context("there is no proof to join")?)?;
    write(game, paths.iter().map(|path| read(game, path)).collect::<anyhow::Result<Vec<_>>>()?.concat(), out)
}

fn game_of(path: &Path) -> anyhow::Result<&'static Description> {
    let (name, _) =
        FORMAT.header_of(path).map_err(|cause| anyhow!("cannot use {}: {cause}", path.display()))?;
    Ok(AnyGame::start(&name).with_context(|| format!("cannot use {}", path.display()))?.description)
}
