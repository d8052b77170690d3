//! Opening files, and writing them so that a crash never leaves half of one.

use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::Path;

use anyhow::Context;

/// Fills a file beside `path`, and renames it into place only if `fill` succeeds.
pub fn write_atomically<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let cannot_write = || format!("cannot write {}", path.display());
    // A rename must go through a link, and must not replace a device or a pipe.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return fill(&mut File::options().write(true).open(path).with_context(cannot_write)?);
    }
    let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut name = path.file_name().with_context(cannot_write)?.to_owned();
    name.push(format!(".{}.partial", std::process::id()));
    let partial = path.with_file_name(name);
    let written = (|| {
        let mut writer = BufWriter::new(File::create(&partial).with_context(cannot_write)?);
        let value = fill(&mut writer)?;
        writer.flush().and_then(|()| writer.get_ref().sync_data()).with_context(cannot_write)?;
        drop(writer);
        std::fs::rename(&partial, path).with_context(cannot_write)?;
        Ok(value)
    })();
    if written.is_err() {
        let _it_may_never_have_been_made = std::fs::remove_file(&partial);
    }
    written
}

pub fn open(path: &Path) -> anyhow::Result<File> {
    File::open(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The bytes of an ordinary file, up to `most`. Opening a pipe or a device could block for ever.
pub fn read_whole(path: &Path, most: u64) -> Result<Vec<u8>, String> {
    if !path.metadata().map_err(|cause| cause.to_string())?.is_file() {
        return Err("it is not a file".to_owned());
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|cause| cause.to_string())?;
    Ok(bytes)
}
