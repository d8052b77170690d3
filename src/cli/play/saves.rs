//! Finding and reading saved games.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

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
    is_single && load(Some(path), rules).is_ok_and(|record| record.tags.get("Event") == Some(EVENT))
}

/// The first game of a file.
pub fn load(path: Option<&Path>, rules: &AnyGame) -> Result<Record> {
    let path = path
        .map(Path::to_owned)
        .or(last_game_path().filter(|path| path.exists()))
        .context("there is no earlier game to resume")?;
    match Reader::new(files::open(&path)?, *rules).next().transpose()?.map(|entry| entry.fate) {
        Some(Fate::Read(record, _)) => Ok(record),
        Some(Fate::Skipped(problem) | Fate::Failed(problem)) => Err(anyhow!("{}: {problem}", path.display())),
        None => Err(anyhow!("{} holds no game", path.display())),
    }
}
