//! Finding and reading saved games.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use crate::cli::console::note;
use crate::game::AnyGame;
use crate::record::{Fate, Reader, Record};
use crate::{files, machine};

/// The `Event` tag of a game that `play` saved.
pub const EVENT: &str = "Damier game";

pub fn last_game_path() -> Option<PathBuf> {
    machine::data_directory().map(|data| data.join("last-game.pdn"))
}

/// Whether the file is one game that `play` saved, and so may be replaced.
pub fn is_own_save(path: &Path, rules: &AnyGame) -> bool {
    let is_single = files::open(path).is_ok_and(|file| Reader::new(file, *rules).nth(1).is_none());
    let is_ours = |(record, _): (Record, _)| record.tags.get("Event") == Some(EVENT);
    is_single && first_game(path, rules).is_ok_and(is_ours)
}

/// The first game of a file. Whatever that leaves out is named.
pub fn load(path: Option<&Path>, rules: &AnyGame) -> Result<Record> {
    let path = path
        .map(Path::to_owned)
        .or(last_game_path().filter(|path| path.exists()))
        .context("there is no earlier game to resume")?;
    let (record, warnings) = first_game(&path, rules)?;
    warnings.iter().for_each(|warning| note(format!("{}: {warning}", path.display())));
    Ok(record)
}

fn first_game(path: &Path, rules: &AnyGame) -> Result<(Record, Vec<String>)> {
    let mut entries = Reader::new(files::open(path)?, *rules);
    match entries.next().transpose()?.map(|entry| entry.fate) {
        Some(Fate::Read(record, warnings)) => {
            let more = entries.next().map(|_| "it has more games, and this is the first".to_owned());
            Ok((record, warnings.iter().map(ToString::to_string).chain(more).collect()))
        }
        Some(Fate::Skipped(problem) | Fate::Failed(problem)) => Err(anyhow!("{}: {problem}", path.display())),
        None => Err(anyhow!("{} holds no game", path.display())),
    }
}
