//! The estimates and results so far, shared between the solver's threads without locks.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use dashmap::DashMap;

use super::prover::LEAST_SHARED;
use super::{Cost, Estimate, Pass, Solvable, Verdict};
use crate::eval::konane::CostNet;
use crate::game::AnyGame;
use crate::search::memory::{LargeArray, prefetch};

/// A slot's second word gives up these bits of the key: the estimate, and five above it for the logarithm
/// of the work. The other 105 must match, so a slot that two threads wrote at once matches no key.
const DATA: u64 = (1 << (Estimate::BITS + 5)) - 1;
const BUSY_SLOTS: usize = 1 << 12;
/// Of a claim that a checkpoint has as begun. It is so low that the claim is looked at before any other, and its
/// true cost found. Any lower, and it would not be marked busy, which the outlook needs.
pub const BEGUN: Estimate = Estimate { cost: LEAST_SHARED, pass: Pass::ROUGHEST };

#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; 4]);

pub struct Proofs {
    buckets: LargeArray<Bucket>,
    cost_net: CostNet,
    /// The positions that some thread is at work on.
    busy: Box<[AtomicU64]>,
    /// The verdicts that are worth a place in a checkpoint, if there is to be one.
    milestones: Option<DashMap<u128, (AnyGame, Verdict)>>,
}

impl Proofs {
    pub fn new(bytes: usize, cost_net: CostNet) -> io::Result<Self> {
        Ok(Self {
            buckets: LargeArray::new(bytes)?,
            cost_net,
            busy: bytemuck::zeroed_slice_box(BUSY_SLOTS),
            milestones: None,
        })
    }

    /// For a proof that may be saved.
    pub fn for_long_run(bytes: usize, cost_net: CostNet) -> io::Result<Self> {
        Ok(Self { milestones: Some(DashMap::new()), ..Self::new(bytes, cost_net)? })
    }

    pub fn cost_net(&self) -> &CostNet {
        &self.cost_net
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
    pub fn probe(&self, key: u128) -> Option<Estimate> {
        self.find(key).map(|(_, low)| Estimate::unpack(low))
    }

    /// Replaces what is not proven of the position, or else the entry of the bucket that took the fewest nodes.
    #[inline(always)]
    pub fn store(&self, key: u128, estimate: Estimate, nodes: u64) {
        let work = u64::from((nodes | 2).ilog2()).min(DATA >> Estimate::BITS);
        let word = |work: u64| key as u64 & !DATA | work << Estimate::BITS | estimate.pack();
        if let Some((slot, old)) = self.find(key) {
            if Estimate::unpack(old).mover_wins().is_none() {
                slot.store(word(work.max((old & DATA) >> Estimate::BITS)), Relaxed);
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

    /// Keeps a verdict for the checkpoint.
    #[cold]
    pub fn note<G: Solvable>(&self, position: &G, verdict: Verdict) {
        if let Some(milestones) = &self.milestones {
            let (_, kept) = &mut *milestones.entry(position.key()).or_insert(((*position).into(), verdict));
            *kept = verdict.max(*kept);
        }
    }

    /// Drops a claim that was begun and given up, which a resumed proof would otherwise try first.
    #[cold]
    pub fn withdraw(&self, key: u128) {
        if let Some(milestones) = &self.milestones {
            milestones.remove_if(&key, |_, (_, verdict)| !verdict.is_proven());
        }
    }

    /// Takes in a verdict of a checkpoint, ahead of all others in the table.
    pub fn restore<G: Solvable>(&self, position: &G, verdict: Verdict) {
        self.note(position, verdict);
        let estimate = match (verdict.is_proven(), verdict.wins) {
            (true, true) => Estimate::REFUTED,
            (true, false) => Estimate::exact(Cost::NOTHING),
            (false, false) => BEGUN,
            (false, true) => return,
        };
        self.store(position.key(), estimate, u64::MAX);
    }

    pub fn milestones(&self) -> Vec<(AnyGame, Verdict)> {
        self.milestones.iter().flatten().map(|milestone| *milestone.value()).collect()
    }

    #[inline(always)]
    fn busy_slot(&self, key: u128) -> &AtomicU64 {
        &self.busy[key as usize % BUSY_SLOTS]
    }

    #[inline(always)]
    pub fn is_busy(&self, key: u128) -> bool {
        self.busy_slot(key).load(Relaxed) == key as u64
    }

    /// A slot stays with the claim that took it first, or the many small claims would erase the few large ones.
    #[inline(always)]
    pub fn set_busy(&self, key: u128, is_busy: bool) {
        let (old, new) = if is_busy { (0, key as u64) } else { (key as u64, 0) };
        let _is_taken = self.busy_slot(key).compare_exchange(old, new, Relaxed, Relaxed).is_err();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_stays_busy_while_others_of_its_slot_come_and_go() {
        let proofs = Proofs::new(1 << 16, CostNet::built_in().unwrap()).unwrap();
        let (large, small) = (7, 7 + BUSY_SLOTS as u128);
        proofs.set_busy(large, true);
        proofs.set_busy(small, true);
        proofs.set_busy(small, false);
        assert!(proofs.is_busy(large) && !proofs.is_busy(small));
        proofs.set_busy(large, false);
        proofs.set_busy(small, true);
        assert!(!proofs.is_busy(large) && proofs.is_busy(small));
    }
}
