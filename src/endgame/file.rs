//! One slice's file.
//!
//! Inside the usual frame: the slice (4 bytes), its counts (6 × u64), the model, each block's length
//! (u16), and the blocks.

use std::ops::Deref;
use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;

use super::codec::{BLOCK, Model};
use super::slice::Slice;
use super::value::Value;
use crate::container::{Fields, Format};
use crate::game::Outcome;
use crate::game::draughts::Variant;

pub const FORMAT: Format = Format { magic: *b"DamierTB", version: 1, name: "a Damier endgame table" };

/// How a slice's positions turn out for the side to move, those with a capture included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// With no account of the move limits.
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Those of the wins, and of the losses, that the move limits turn into draws.
    pub barred_wins: u64,
    pub barred_losses: u64,
    /// The greatest distance of a win or a loss that is not barred.
    pub longest: u64,
}

impl Counts {
    /// From the number of positions that have each value.
    pub(super) fn of(histogram: &[u64; 128]) -> Self {
        let present = || (1..).map(Value).zip(&histogram[1..]).filter(|&(_, &count)| count > 0);
        let total = |outcome| {
            present().filter(|(value, _)| value.in_theory() == outcome).map(|(_, count)| count).sum()
        };
        Self {
            wins: total(Outcome::Win),
            draws: total(Outcome::Draw),
            losses: total(Outcome::Loss),
            barred_wins: histogram[usize::from(Value::BARRED_WIN.0)],
            barred_losses: histogram[usize::from(Value::BARRED_LOSS.0)],
            longest: present().filter_map(|(value, _)| value.distance()).max().unwrap_or(0).into(),
        }
    }

    pub fn positions(&self) -> u64 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }
}

pub fn encode(game: &Variant, slice: Slice, counts: Counts, values: &[u8]) -> anyhow::Result<Vec<u8>> {
    let model = Model::fit(slice, values);
    let blocks = model.compress(values);
    let mut payload = slice.0.to_vec();
    let Counts { wins, draws, losses, barred_wins, barred_losses, longest } = counts;
    payload.extend(
        [wins, draws, losses, barred_wins, barred_losses, longest].into_iter().flat_map(u64::to_le_bytes),
    );
    model.write(&mut payload);
    for block in &blocks {
        payload.extend(u16::try_from(block.len()).context("a block does not compress")?.to_le_bytes());
    }
    payload.extend(blocks.into_iter().flatten());
    Ok(FORMAT.wrap(game.tables.name, &payload))
}

pub enum Bytes {
    Embedded(&'static [u8]),
    Mapped(memmap2::Mmap),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Embedded(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

/// A file that has passed every check.
pub struct SliceFile {
    pub slice: Slice,
    pub counts: Counts,
    pub bytes: Bytes,
    model: Model,
    /// Where each block starts in `bytes`, and where the last ends.
    offsets: Vec<usize>,
}

impl SliceFile {
    pub fn open(path: &Path, game: &Variant) -> Result<Self, String> {
        let file = std::fs::File::open(path).map_err(|cause| cause.to_string())?;
        let map = || {
            #[allow(unsafe_code)]
            // SAFETY: a table is never changed in place, only replaced by a rename. Mapping is what
            // lets tables be larger than memory, and be shared between the engines of a match.
            unsafe { memmap2::Mmap::map(&file) }.map_err(|cause| cause.to_string())
        };
        // The check reads every page. A second map leaves them out of this process's memory.
        let checked = Self::parse(Bytes::Mapped(map()?), game)?;
        if path.file_name().is_none_or(|name| *name != *checked.slice.file_name()) {
            return Err(format!("it holds the table {}", checked.slice.file_name()));
        }
        Ok(Self { bytes: Bytes::Mapped(map()?), ..checked })
    }

    pub fn parse(bytes: Bytes, game: &Variant) -> Result<Self, String> {
        let mut fields = Fields(FORMAT.unwrap(game.tables.name, &bytes)?);
        let slice = Some(Slice(fields.array()?, game.rules.kings))
            .filter(|slice| slice.is_valid())
            .ok_or("its material is impossible")?;
        let mut next = || fields.u64();
        let counts = Counts {
            wins: next()?,
            draws: next()?,
            losses: next()?,
            barred_wins: next()?,
            barred_losses: next()?,
            longest: next()?,
        };
        let model = Model::read(slice, &mut fields)?;
        let lengths = fields.u16s(slice.entries().div_ceil(BLOCK as u64) as usize)?;
        let mut offsets = vec![bytes.len() - fields.0.len()];
        lengths.for_each(|length| offsets.push(offsets[offsets.len() - 1] + usize::from(length)));
        if offsets.last() != Some(&bytes.len()) {
            return Err("its blocks do not fill it".to_owned());
        }
        Ok(Self { slice, counts, bytes, model, offsets })
    }

    fn block_bytes(&self, number: usize) -> &[u8] {
        &self.bytes[self.offsets[number]..self.offsets[number + 1]]
    }

    /// The value of a block that has only one.
    pub fn uniform_value(&self, number: usize) -> Option<Value> {
        if let &[value] = self.block_bytes(number) { Some(Value(value)) } else { None }
    }

    pub fn expand_block(&self, number: usize, values: &mut [u8]) {
        self.model.expand(number as u64, self.block_bytes(number), values);
    }

    pub fn expand(&self) -> Vec<u8> {
        let mut values = vec![0; self.slice.entries() as usize];
        values.par_chunks_mut(BLOCK).enumerate().for_each(|(number, block)| self.expand_block(number, block));
        values
    }
}
