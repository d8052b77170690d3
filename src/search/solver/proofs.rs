//! What has been proved, shared between the solver's threads without locks.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use dashmap::DashMap;

use super::Solvable;
use crate::game::AnyGame;
use crate::search::memory::{LargeArray, prefetch};

/// A slot's second word gives up these bits of the key: one for the result, and six for the logarithm
/// of the work. The other 121 must match, so a slot that two threads wrote at once matches no key.
const DATA: u64 = 0x7f;
const WINS: u64 = 1;
const BUSY_SLOTS: usize = 1 << 12;

#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

pub struct Proofs {
    buckets: LargeArray<Bucket>,
    /// The positions that some thread is at work on.
    busy: Box<[AtomicU64]>,
    /// The results that are worth a place in a checkpoint, if there is to be one.
    milestones: Option<DashMap<u128, (AnyGame, bool)>>,
}

impl Proofs {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            buckets: LargeArray::new(bytes)?,
            busy: bytemuck::zeroed_slice_box(BUSY_SLOTS),
            milestones: None,
        })
    }

    /// For a long proof, which no clock waits on.
    pub fn for_long_run(bytes: usize) -> io::Result<Self> {
        let proofs = Self { milestones: Some(DashMap::new()), ..Self::new(bytes)? };
        proofs.buckets.ask_for_huge_pages();
        Ok(proofs)
    }

    #[inline(always)]
    fn bucket(&self, key: u128) -> &Bucket {
        &self.buckets[(((key >> 64) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u128) {
        prefetch(self.bucket(key));
    }

    /// Whether the side to move wins, if that is known.
    #[inline(always)]
    pub fn probe(&self, key: u128) -> Option<bool> {
        self.bucket(key).0.iter().find_map(|[high, low]| {
            let low = low.load(Relaxed);
            (low | DATA == key as u64 | DATA && high.load(Relaxed) == (key >> 64) as u64)
                .then_some(low & WINS != 0)
        })
    }

    pub fn knows<G: Solvable>(&self, position: &G) -> bool {
        self.probe(position.key()).is_some()
    }

    /// Replaces the result in the bucket that took the fewest nodes to prove.
    #[inline(always)]
    pub fn store(&self, key: u128, wins: bool, nodes: u64) {
        let slots = self.bucket(key).0.iter();
        if let Some([high, low]) = slots.min_by_key(|[_, low]| low.load(Relaxed) & DATA) {
            high.store((key >> 64) as u64, Relaxed);
            low.store(key as u64 & !DATA | u64::from((nodes | 2).ilog2()) << 1 | u64::from(wins), Relaxed);
        }
    }

    /// Keeps a result for the checkpoint, and ahead of all others in the table.
    #[cold]
    pub fn record<G: Solvable>(&self, position: &G, wins: bool) {
        if let Some(milestones) = &self.milestones
            && milestones.insert(position.key(), ((*position).into(), wins)).is_none()
        {
            self.store(position.key(), wins, u64::MAX);
        }
    }

    pub fn milestones(&self) -> Vec<(AnyGame, bool)> {
        self.milestones.iter().flatten().map(|milestone| *milestone.value()).collect()
    }

    fn busy_slot(&self, key: u128) -> &AtomicU64 {
        &self.busy[key as usize % BUSY_SLOTS]
    }

    pub fn is_busy(&self, key: u128) -> bool {
        self.busy_slot(key).load(Relaxed) == key as u64
    }

    pub fn set_busy(&self, key: u128, is_busy: bool) {
        self.busy_slot(key).store(if is_busy { key as u64 } else { 0 }, Relaxed);
    }
}
