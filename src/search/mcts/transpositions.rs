//! Where to find the children of a position that another order of moves has already reached.

use std::io;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::game::hash::mix;
use crate::search::memory::LargeArray;

pub struct Transpositions {
    /// The key XOR the range, and the range. A slot that two threads wrote at once matches no key.
    slots: LargeArray<[AtomicU64; 2]>,
    /// It is part of every key, so a new one empties the table.
    epoch: u64,
}

impl Transpositions {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { slots: LargeArray::new(bytes)?, epoch: 0 })
    }

    pub fn clear(&mut self) {
        self.epoch += 1;
    }

    #[inline(always)]
    fn slot(&self, hash: u64) -> (u64, &[AtomicU64; 2]) {
        let slot = &self.slots[((u128::from(hash) * self.slots.len() as u128) >> 64) as usize];
        (mix(mix(0, self.epoch), hash), slot)
    }

    #[inline(always)]
    pub fn children(&self, hash: u64) -> Option<Range<usize>> {
        let (key, [check, range]) = self.slot(hash);
        let range = range.load(Acquire);
        (check.load(Relaxed) ^ range == key).then_some((range >> 32) as usize..range as u32 as usize)
    }

    #[inline(always)]
    pub fn add(&self, hash: u64, children: &Range<usize>) {
        let (key, [check, range]) = self.slot(hash);
        let packed = (children.start as u64) << 32 | children.end as u64;
        check.store(key ^ packed, Relaxed);
        range.store(packed, Release);
    }
}
