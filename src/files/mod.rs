//! Opening files, and the one way to write them.

mod kind;
mod lock;
mod output;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Context;

pub use kind::Kind;
pub use output::Output;

pub fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The bytes of an ordinary file of up to `most`. Opening a pipe or a device could block for ever.
pub fn read_whole(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    let found = path.metadata().map_err(|cause| cause.to_string())?;
    if !found.is_file() {
        return Err("it is not a file".to_owned());
    }
    if found.len() > most {
        return Err(format!("it is too large (the limit is {} MB)", most >> 20));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|cause| cause.to_string())?;
    Ok(bytes)
}
