//! One slice's values in memory.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use rayon::prelude::*;

use crate::endgame::file::Counts;
use crate::endgame::slice::Slice;
use crate::endgame::value::Value;

#[derive(Default)]
pub struct Entries {
    pub values: Vec<AtomicU8>,
    /// A bit for each position with a capture that must be made, which is left out of the file. It is empty in a
    /// slice that is only looked up.
    forced: Vec<AtomicU64>,
}

pub struct Solved {
    pub slice: Slice,
    pub counts: Counts,
    /// As they are to be stored.
    pub values: Vec<u8>,
}

impl Entries {
    pub fn new(values: Vec<u8>, notes_captures: bool) -> Self {
        let forced = bytemuck::zeroed_vec(if notes_captures { values.len() / 64 + 2 } else { 0 });
        Self { values: values.into_iter().map(AtomicU8::new).collect(), forced }
    }

    pub fn memory_for(slice: Slice) -> u64 {
        slice.entries() + slice.entries() / 8
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        Value(self.values[index].load(Relaxed))
    }

    #[inline(always)]
    pub fn set_forced(&self, index: usize, value: Value) {
        self.values[index].store(value.0, Relaxed);
        if let Some(word) = self.forced.get(index / 64) {
            word.fetch_or(1 << (index % 64), Relaxed);
        }
    }

    /// A bit for each of 64 entries.
    #[inline(always)]
    pub fn forced_from(&self, index: usize) -> u64 {
        let word = |at: usize| u128::from(self.forced[at].load(Relaxed));
        ((word(index / 64) | word(index / 64 + 1) << 64) >> (index % 64)) as u64
    }

    pub fn forget_which_are_forced(&mut self) {
        self.forced = Vec::new();
    }

    pub fn finish(self, slice: Slice) -> Solved {
        const CHUNK: usize = 1 << 16;
        let mut values: Vec<u8> = self.values.into_iter().map(AtomicU8::into_inner).collect();
        let is_exact = slice.has_exact_distances();
        let kept: [u8; 256] =
            std::array::from_fn(|value| if is_exact { value as u8 } else { Value(value as u8).rounded().0 });
        let chunks = values.par_chunks_mut(CHUNK).zip(self.forced.par_chunks(CHUNK / 64));
        let histograms = chunks.map(|(values, forced)| {
            let mut histogram = [0u64; 256];
            for (values, forced) in values.chunks_mut(64).zip(forced) {
                let mut forced = forced.load(Relaxed);
                for value in values {
                    histogram[usize::from(*value)] += 1;
                    *value = kept[usize::from(*value)] * u8::from(forced & 1 == 0);
                    forced >>= 1;
                }
            }
            histogram
        });
        let histogram =
            histograms.reduce(|| [0; 256], |a, b| std::array::from_fn(|value| a[value] + b[value]));
        Solved { slice, counts: Counts::of(&histogram), values }
    }
}
