//! Files of self-play games: a run of frames, each whole in itself, so that a kill costs only the last.
//!
//! A frame holds its job's fingerprint, then games of one unit of that job.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};

use super::record::Record;
use crate::container::{Fields, Format, HEADER_BYTES};
use crate::files;
use crate::game::{AnyGame, Notation};
use crate::sorting::sort_by_key;

const FORMAT: Format = Format { magic: *b"DMRGAMES", version: 1, name: "a file of Damier's self-play" };
const LARGEST_FRAME: u64 = 16 << 20;
/// The share of a job that is played, stored and shuffled as one.
pub const GAMES_PER_UNIT: u64 = 50;

pub struct Frame {
    pub start: AnyGame,
    pub job: u64,
    pub records: Vec<Record>,
}

impl Frame {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut payload = self.job.to_le_bytes().to_vec();
        self.records.iter().for_each(|record| record.write(&mut payload));
        FORMAT.wrap(&self.start.game_name(), &payload)
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let (game, _) = FORMAT.header(bytes)?;
        let fields = &mut Fields(FORMAT.unwrap(&game, bytes)?);
        let start = AnyGame::start(&game).map_err(|cause| cause.to_string())?;
        let job = fields.u64()?;
        let records = std::iter::from_fn(|| (!fields.0.is_empty()).then(|| Record::read(fields)));
        Ok(Self { start, job, records: records.collect::<Result<_, _>>()? })
    }

    pub fn unit(&self) -> u64 {
        self.records.first().map_or(0, |record| record.number / GAMES_PER_UNIT)
    }
}

/// Where a frame is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub path: &'a Path,
    offset: u64,
    pub length: u64,
}

impl Place<'_> {
    pub fn end(self) -> u64 {
        self.offset + self.length
    }

    pub fn load(self) -> anyhow::Result<Frame> {
        let bytes = read_at(&mut files::open(self.path)?, self.offset, self.length);
        bytes.and_then(|bytes| Frame::parse(&bytes)).map_err(|cause| self.fault(&cause))
    }

    pub fn fault(self, cause: &str) -> anyhow::Error {
        anyhow!("cannot use {}, at byte {}: {cause}", self.path.display(), self.offset)
    }
}

fn read_at(file: &mut File, offset: u64, most: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(most as usize);
    let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.take(most).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| cause.to_string())
}

/// The frames of a file, without a last one that was only partly written.
pub fn places(path: &Path) -> anyhow::Result<Vec<Place<'_>>> {
    let mut file = files::open(path)?;
    let size = file.metadata().with_context(|| format!("cannot read {}", path.display()))?.len();
    let mut places = Vec::new();
    let mut place = Place { path, offset: 0, length: 0 };
    while place.end() < size {
        place.offset = place.end();
        let header =
            read_at(&mut file, place.offset, HEADER_BYTES as u64).map_err(|cause| place.fault(&cause))?;
        place.length = match FORMAT.header(&header) {
            Ok((_, length)) if length > LARGEST_FRAME => return Err(place.fault("it is damaged")),
            Ok((_, length)) => length,
            Err(_) if header.len() < HEADER_BYTES && FORMAT.could_begin(&header) => break,
            Err(cause) => return Err(place.fault(&cause)),
        };
        if place.end() <= size {
            places.push(place);
        } else if has_later_frame(&read_at(&mut file, place.offset, place.length).unwrap_or_default()) {
            return Err(place.fault("it is damaged"));
        }
    }
    Ok(places)
}

/// Tells a damaged length from a write that was cut short.
fn has_later_frame(tail: &[u8]) -> bool {
    tail.windows(FORMAT.magic.len()).skip(1).any(|bytes| bytes == FORMAT.magic)
}

/// The initial position of the file's first game, if it can be read.
pub fn game_of(path: &Path) -> Option<AnyGame> {
    Some(places(path).ok()?.first()?.load().ok()?.start)
}

pub fn is_archive(path: &Path) -> bool {
    FORMAT.begins(path)
}

/// Writes each game of `paths` once, by job and number, and returns how many there are.
pub fn merge(paths: &[PathBuf], out: &mut dyn Write) -> anyhow::Result<u64> {
    let mut units: BTreeMap<(u64, u64), Vec<Place>> = BTreeMap::new();
    for path in paths {
        for place in places(path)? {
            let frame = place.load()?;
            units.entry((frame.job, frame.unit())).or_default().push(place);
        }
    }
    let mut games = 0;
    for places in units.values() {
        let mut frame = places[0].load()?;
        for other in &places[1..] {
            frame.records.extend(other.load()?.records);
        }
        sort_by_key(&mut frame.records, |record| record.number);
        frame.records.dedup_by_key(|record| record.number);
        games += frame.records.len() as u64;
        out.write_all(&frame.to_bytes())?;
    }
    Ok(games)
}
