//! An event's games on disk. The PDN file is the whole state: each game is appended as it ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::summary::Summary;
use crate::files::{self, Kind, Output};
use crate::game::{AnyGame, Notation, catalogue};
use crate::record::{Fate, Reader, Record};

const GAME_START: &[u8] = b"[Event \"Damier match\"]\n";
/// A game is far shorter than this, so the start of one that was cut off lies within it.
const TAIL_BYTES: u64 = 8 << 20;

pub struct Journal {
    file: File,
    output: Output,
}

impl Journal {
    /// Opens or creates the file of the event `identity`, and returns the games that it already has.
    pub fn open(path: &Path, identity: &str, rules: impl Notation) -> Result<(Self, Vec<Summary>)> {
        let name = path.display();
        let output = Output::claim(path, Kind::Games)?;
        let mut file = output.append()?;
        ensure!(
            file.metadata()?.is_file(),
            "{name} is not a regular file, so a match could not resume from it"
        );
        let mut games = BTreeMap::new();
        let whole = read_games(&mut file, path, rules, |summary, _| {
            ensure!(
                summary.event == identity,
                "{name} holds a match with other engines or settings: choose another file"
            );
            games.entry(summary.number).or_insert(summary);
            Ok(())
        })?;
        if whole < file.metadata()?.len() {
            output.truncate(whole)?;
        }
        Ok((Self { file, output }, games.into_values().collect()))
    }

    pub fn append(&mut self, record: &Record<impl Notation>) -> Result<()> {
        let written = self.file.write_all(record.to_string().as_bytes()).and_then(|()| self.file.sync_data());
        written.with_context(|| format!("cannot write {}", self.output.path().display()))
    }
}

/// Reads every whole game, and returns their length in bytes.
fn read_games<G: Notation>(
    file: &mut File,
    path: &Path,
    rules: G,
    mut visit: impl FnMut(Summary, Record<G>) -> Result<()>,
) -> Result<u64> {
    let name = path.display();
    let whole = length_of_whole_games(file).with_context(|| format!("cannot read {name}"))?;
    file.rewind()?;
    let mut is_empty = true;
    for entry in Reader::new(Read::take(&*file, whole), rules) {
        let entry = entry.with_context(|| format!("cannot read {name}"))?;
        let record = match entry.fate {
            Fate::Read(record, _) => record,
            Fate::Skipped(problem) | Fate::Failed(problem) => bail!("{name}: {problem}"),
        };
        let summary = Summary::of(&record)
            .with_context(|| format!("{name}: game {} is not from damier match", entry.number))?;
        visit(summary, record)?;
        is_empty = false;
    }
    ensure!(!is_empty || whole <= 2, "{name} holds something other than a match");
    Ok(whole)
}

/// The file's length without a last game that was cut off as it was being written.
fn length_of_whole_games(file: &mut File) -> io::Result<u64> {
    let length = file.metadata()?.len();
    let offset = file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    // A star at the end of a line is always the end of a game: in a comment it is escaped.
    let is_game_end = |end: &[u8]| matches!(end, [b' ' | b'\n', b'*', b'\n', b'\n']);
    let last_end = tail.windows(4).rposition(is_game_end).map_or(0, |at| at + 4);
    let rest = &tail[last_end..];
    let is_ours = rest.starts_with(GAME_START) || GAME_START.starts_with(rest);
    let is_one_game = !rest.windows(GAME_START.len()).skip(1).any(|text| text == GAME_START);
    Ok(if is_ours && is_one_game { offset + last_end as u64 } else { length })
}

/// Joins the shares of one event in the order of their games. A game found twice is kept once.
pub fn merge(paths: &[PathBuf], out: &mut dyn Write) -> Result<Vec<Summary>> {
    let mut games: BTreeMap<u64, (Summary, String)> = BTreeMap::new();
    for path in paths {
        read_games(&mut files::open(path)?, path, AnyGame::of(catalogue::DEFAULT)?, |summary, record| {
            let name = path.display();
            let number = summary.number;
            let is_same_event = games.values().next().is_none_or(|(known, _)| known.event == summary.event);
            ensure!(is_same_event, "{name} is from another event: its engines or settings differ");
            let text = record.to_string();
            let (_, kept) = games.entry(number).or_insert((summary, text.clone()));
            ensure!(*kept == text, "game {number} was played twice, once in {name}: the shares overlap");
            Ok(())
        })?;
    }
    games.into_values().map(|(summary, text)| Ok(out.write_all(text.as_bytes()).map(|()| summary)?)).collect()
}
