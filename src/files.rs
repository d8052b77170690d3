//! Opening files, and writing them so that a crash never leaves half of one.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

const PARTIAL: &str = ".partial";

/// Fills a file beside `path`, and renames it into place only if `fill` succeeds.
pub fn write_atomically<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut draft = BufWriter::new(Draft::begin(path).map_err(|cause| cannot_write(path, &cause))?);
    let value = fill(&mut draft)?;
    draft.flush()?;
    draft.get_mut().finish().map_err(|cause| cannot_write(path, &cause))?;
    Ok(value)
}

fn cannot_write(path: &Path, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()))
}

/// A file on its way to `target`. It is locked, which tells it from one whose writer was killed.
struct Draft {
    file: File,
    target: PathBuf,
    /// Its name until it is renamed.
    partial: Option<PathBuf>,
}

impl Draft {
    fn begin(path: &Path) -> io::Result<Self> {
        // A rename must go through a link, and must not replace a device or a pipe.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(Self {
                file: File::options().write(true).open(path)?,
                target: path.to_owned(),
                partial: None,
            });
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = target.file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        remove_abandoned(&target, name);
        loop {
            // Machines that share a folder may also share a process number.
            let mut own_name = name.to_owned();
            own_name.push(format!(".{}{PARTIAL}", rand::random::<u32>()));
            let partial = target.with_file_name(own_name);
            let file = File::create_new(&partial)?;
            let _some_file_systems_have_no_locks = file.lock();
            // Before it was locked, another writer could take it for abandoned.
            if partial.exists() {
                return Ok(Self { file, target, partial: Some(partial) });
            }
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(partial) = &self.partial {
            self.file.sync_data()?;
            std::fs::rename(partial, &self.target)?;
        }
        self.partial = None;
        Ok(())
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|cause| cannot_write(&self.target, &cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _the_next_writer_tries_again = self.partial.as_ref().map(std::fs::remove_file);
    }
}

fn remove_abandoned(target: &Path, name: &OsStr) {
    let is_draft = |other: &OsStr| {
        let rest = other.as_encoded_bytes().strip_prefix(name.as_encoded_bytes());
        let number = rest.and_then(|rest| rest.strip_prefix(b".")?.strip_suffix(PARTIAL.as_bytes()));
        number.is_some_and(|digits| digits.iter().all(u8::is_ascii_digit))
    };
    for entry in target.with_file_name(".").read_dir().into_iter().flatten().flatten() {
        if is_draft(&entry.file_name())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _it_only_takes_room = std::fs::remove_file(entry.path());
        }
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_is_removed_only_if_its_writer_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let [target, abandoned, other] =
            ["out", "out.7.partial", "out.old.partial"].map(|name| folder.path().join(name));
        [&abandoned, &other].into_iter().for_each(|path| std::fs::write(path, "half").unwrap());
        write_atomically(&target, |outer| {
            write_atomically(&target, |inner| Ok(inner.write_all(b"first")?))?;
            Ok(outer.write_all(b"second")?)
        })
        .unwrap();
        assert_eq!(std::fs::read(&target).unwrap(), b"second");
        assert!(other.exists() && folder.path().read_dir().unwrap().count() == 2);
    }
}
