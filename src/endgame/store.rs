//! Where a table's bytes are. Only the blocks that a search wants are read, so tables may be larger than
//! memory, and the system's cache shares them between the engines of a match.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;

pub enum Store {
    BuiltIn(&'static [u8]),
    /// It is opened for each read and not mapped, since a map of a file that shrinks kills the process.
    File(PathBuf),
}

impl Store {
    /// There are none if the file has gone, or has become shorter.
    pub fn read(&self, range: Range<usize>) -> Option<Cow<'static, [u8]>> {
        match self {
            Self::BuiltIn(bytes) => bytes.get(range).map(Cow::Borrowed),
            Self::File(path) => {
                let mut bytes = vec![0; range.len()];
                let mut file = File::open(path).ok()?;
                file.seek(SeekFrom::Start(range.start as u64))
                    .and_then(|_| file.read_exact(&mut bytes))
                    .ok()?;
                Some(bytes.into())
            }
        }
    }
}
