//! The scores of positions that were lately judged. Each iteration, ProbCut and every search made
//! again come back to many of the same leaves, and so do other orders of the same moves.

use crate::eval::Score;

/// Few enough to stay in the processor's second cache beside the net.
const SLOTS: usize = 1 << 14;
const SCORE_BITS: u64 = 0xffff;

/// A slot holds a score in place of the low bits of its hash, most of which the slot's number gives.
pub struct EvalCache(Box<[u64; SLOTS]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn get_or(&mut self, hash: u64, judge: impl FnOnce() -> Score) -> Score {
        let slot = &mut self.0[hash as usize % SLOTS];
        if (*slot ^ hash) > SCORE_BITS {
            *slot = hash & !SCORE_BITS | u64::from(judge().pack());
        }
        Score::unpack(*slot as u16)
    }
}
