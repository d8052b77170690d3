//! What the fuzzers in `fuzz/` do with their input. Each fails by a panic, a hang or too much memory.

mod dialogues;
mod stored;
mod texts;

use std::path::PathBuf;

pub use dialogues::{dxp, hub, ugi, web};
pub use stored::formats;
pub use texts::{event, moves, pdn, position};

use crate::game::{AnyGame, Notation};

/// The first line, if it names a game, and the rest.
fn game_and_rest(input: &[u8]) -> (AnyGame, &[u8]) {
    let named = input.iter().position(|&byte| byte == b'\n').and_then(|end| {
        Some((AnyGame::start(std::str::from_utf8(&input[..end]).ok()?).ok()?, &input[end + 1..]))
    });
    named.unwrap_or_else(|| (AnyGame::start("international").unwrap(), input))
}

/// A file in a folder of this process's own, which goes when it is dropped.
struct Saved(PathBuf);

impl Saved {
    fn folder() -> PathBuf {
        std::env::temp_dir().join(format!("damier-fuzz-{}", std::process::id()))
    }

    fn new(name: &str, bytes: &[u8]) -> Self {
        let path = Self::folder().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(&path, bytes)).unwrap();
        Self(path)
    }
}

impl Drop for Saved {
    fn drop(&mut self) {
        std::fs::remove_file(&self.0).unwrap();
    }
}
