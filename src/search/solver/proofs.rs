//! The verdicts so far, shared between the solver's threads without locks.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use dashmap::DashMap;

use super::{Solvable, Verdict};
use crate::game::AnyGame;
use crate::search::memory::{LargeArray, prefetch};

/// A slot's second word gives up these bits of the key: four for the verdict, and five for the logarithm
/// of the work. The other 119 must match, so a slot that two threads wrote at once matches no key.
const DATA: u64 = 0x1ff;
const BUSY_SLOTS: usize = 1 << 12;

#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

pub struct Proofs {
    buckets: LargeArray<Bucket>,
    /// The positions that some thread is at work on.
    busy: Box<[AtomicU64]>,
    /// The verdicts that are worth a place in a checkpoint, if there is to be one.
    milestones: Option<DashMap<u128, (AnyGame, Verdict)>>,
}

impl Proofs {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self {
            buckets: LargeArray::new(bytes)?,
            busy: bytemuck::zeroed_slice_box(BUSY_SLOTS),
            milestones: None,
        })
    }

    /// For a proof that may be saved.
    pub fn for_long_run(bytes: usize) -> io::Result<Self> {
        Ok(Self { milestones: Some(DashMap::new()), ..Self::new(bytes)? })
    }

    pub fn ask_for_huge_pages(&self) {
        self.buckets.ask_for_huge_pages();
    }

    #[inline(always)]
    fn bucket(&self, key: u128) -> &Bucket {
        &self.buckets[(((key >> 64) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u128) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    fn find(&self, key: u128) -> Option<(&AtomicU64, u64)> {
        self.bucket(key).0.iter().find_map(|[high, slot]| {
            let low = slot.load(Relaxed);
            (low | DATA == key as u64 | DATA && high.load(Relaxed) == (key >> 64) as u64)
                .then_some((slot, low))
        })
    }

    #[inline(always)]
    pub fn probe(&self, key: u128) -> Option<Verdict> {
        self.find(key).map(|(_, low)| Verdict::unpack(low))
    }

    /// Whether the side to move wins, if that is proven.
    pub fn result<G: Solvable>(&self, position: &G) -> Option<bool> {
        self.probe(position.key()).filter(|verdict| verdict.is_proven()).map(|verdict| verdict.wins)
    }

    /// Replaces a less sure verdict of the position, or else the one in the bucket that took the fewest nodes.
    #[inline(always)]
    pub fn store(&self, key: u128, verdict: Verdict, nodes: u64) {
        let work = u64::from((nodes | 2).ilog2()).min(DATA >> Verdict::BITS) << Verdict::BITS;
        let word = |work: u64| key as u64 & !DATA | work >> Verdict::BITS << Verdict::BITS | verdict.pack();
        if let Some((slot, old)) = self.find(key) {
            if Verdict::unpack(old).confidence <= verdict.confidence {
                slot.store(word(work.max(old & DATA)), Relaxed);
            }
        } else {
            let mut cheapest = &self.bucket(key).0[0];
            for slot in &self.bucket(key).0 {
                if slot[1].load(Relaxed) & DATA < cheapest[1].load(Relaxed) & DATA {
                    cheapest = slot;
                }
            }
            let [high, low] = cheapest;
            high.store((key >> 64) as u64, Relaxed);
            low.store(word(work), Relaxed);
        }
    }

    /// Keeps a verdict for the checkpoint, and ahead of all others in the table.
    #[cold]
    pub fn record<G: Solvable>(&self, position: &G, verdict: Verdict) {
        if let Some(milestones) = &self.milestones {
            let (_, kept) = &mut *milestones.entry(position.key()).or_insert(((*position).into(), verdict));
            *kept = std::cmp::max_by_key(*kept, verdict, |verdict| verdict.confidence);
            self.store(position.key(), verdict, u64::MAX);
        }
    }

    pub fn milestones(&self) -> Vec<(AnyGame, Verdict)> {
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
