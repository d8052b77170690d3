//! The frame of every binary file: a magic, a version, the game, a length and a checksum.
//!
//! ```text
//! bytes 0-7 magic | 8-11 version | 12-31 game, padded with NUL | 32-39 payload length
//!       40-43 CRC-32 of bytes 0-39 and the payload | 44- payload
//! ```
//!
//! All numbers, here and in payloads, are little-endian.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::game::excerpt;

pub const HEADER_BYTES: usize = 44;
const GAME_BYTES: usize = 20;
const CHECKED_BYTES: usize = 40;

/// A kind of file.
#[derive(PartialEq)]
pub struct Format {
    pub magic: [u8; 8],
    pub version: u32,
    /// What users call it, with its article.
    pub name: &'static str,
}

impl Format {
    pub fn wrap(&self, game: &str, payload: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), game.as_bytes()].concat();
        bytes.resize(12 + GAME_BYTES, 0);
        bytes.extend((payload.len() as u64).to_le_bytes());
        bytes.extend(checksum(&bytes, payload).to_le_bytes());
        bytes.extend(payload);
        bytes
    }

    /// Whether `bytes` agree with the magic, as far as they go.
    pub fn could_begin(&self, bytes: &[u8]) -> bool {
        bytes.iter().zip(self.magic).all(|(&byte, magic)| byte == magic)
    }

    /// Whether the file has this format's magic.
    pub fn begins(&self, path: &Path) -> bool {
        let mut magic = [0; 8];
        File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == self.magic
    }

    pub fn is_later_version(&self, bytes: &[u8]) -> bool {
        Fields(bytes.get(self.magic.len()..).unwrap_or_default())
            .u32()
            .is_ok_and(|version| version > self.version)
    }

    /// Reads the header at the start of `bytes`. Returns the game, and the length of the whole frame.
    pub fn header(&self, bytes: &[u8]) -> Result<(String, u64), String> {
        if !self.could_begin(bytes) {
            return Err(format!("it is not {}", self.name));
        }
        let mut fields = Fields(bytes);
        let _magic = fields.array::<8>()?;
        let version = fields.u32()?;
        let game = fields.array::<GAME_BYTES>()?;
        let length = fields.u64()?;
        if version != self.version {
            return Err(format!("it has format version {version}, and this release reads {}", self.version));
        }
        let game = excerpt(String::from_utf8_lossy(&game).trim_end_matches('\0'));
        Ok((game, length.saturating_add(HEADER_BYTES as u64)))
    }

    /// As `header`, without reading the rest of the file.
    pub fn header_of(&self, path: &Path) -> Result<(String, u64), String> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(HEADER_BYTES as u64).read_to_end(&mut bytes))
            .map_err(|cause| cause.to_string())?;
        self.header(&bytes)
    }

    /// The payload of the one frame that `bytes` should be, if it is for `game` and is whole.
    pub fn unwrap<'a>(&self, game: &str, bytes: &'a [u8]) -> Result<&'a [u8], String> {
        let (found, length) = self.header(bytes)?;
        if found != game {
            return Err(format!("it is for {found}, not {game}"));
        }
        if length != bytes.len() as u64 {
            return Err(format!("it is truncated or damaged: it has {} bytes, not {length}", bytes.len()));
        }
        let (header, payload) = bytes.split_at(HEADER_BYTES);
        if checksum(&header[..CHECKED_BYTES], payload).to_le_bytes() != header[CHECKED_BYTES..] {
            return Err("it is damaged: its checksum is wrong".to_owned());
        }
        Ok(payload)
    }
}

fn checksum(header: &[u8], payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header);
    hasher.update(payload);
    hasher.finalize()
}

/// Takes fields from the front of some bytes.
pub struct Fields<'a>(pub &'a [u8]);

impl<'a> Fields<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], String> {
        self.0.split_off(..count).ok_or_else(|| "it is truncated".to_owned())
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let bytes = self.bytes(N)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub fn u32(&mut self) -> Result<u32, String> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, String> {
        self.array().map(u64::from_le_bytes)
    }

    /// `N` numbers of `BYTES` bytes each.
    pub fn numbers<T, const BYTES: usize, const N: usize>(
        &mut self,
        read: impl Fn([u8; BYTES]) -> T,
    ) -> Result<[T; N], String> {
        let (chunks, _) = self.bytes(N * BYTES)?.as_chunks();
        Ok(std::array::from_fn(|index| read(chunks[index])))
    }

    pub fn u16s(&mut self, count: usize) -> Result<impl Iterator<Item = u16> + use<'a>, String> {
        Ok(self.bytes(count.saturating_mul(2))?.as_chunks().0.iter().copied().map(u16::from_le_bytes))
    }
}
