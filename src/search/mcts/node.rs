//! One node of the search tree, which many threads update at once.

use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use crate::eval::Score;
use crate::game::Move;

/// Results and priors are fixed-point fractions of this.
const ONE: f32 = u16::MAX as f32;
/// Keeps a packed proof away from zero, which means "not proven".
const PROOF_MARK: u16 = 0x8000;
/// The lowest bit of a prior.
const GUESS_MARK: u16 = 1;
const CLAIMED: u32 = u32::MAX;
pub const MOST_CHILDREN: usize = u16::MAX as usize;

/// A position, known by the move that leads to it. Its results are those of that move's player.
#[derive(Zeroable)]
#[repr(align(32))]
pub struct Node {
    mv: AtomicU64,
    result_sum: AtomicU64,
    visits: AtomicU32,
    /// 0 in a leaf, and `CLAIMED` while a thread is expanding it.
    first_child: AtomicU32,
    child_count: AtomicU16,
    prior: AtomicU16,
    proof: AtomicU16,
    minimax: AtomicU16,
}

impl Node {
    /// Makes this a leaf that has been visited once.
    #[inline]
    pub fn reset(&self, mv: Move, result: f32, prior: f32, proof: Option<Score>) {
        self.mv.store(mv.0, Relaxed);
        self.result_sum.store((result * ONE) as u64, Relaxed);
        self.visits.store(1, Relaxed);
        self.first_child.store(0, Relaxed);
        self.prior.store((prior * ONE) as u16 & !GUESS_MARK, Relaxed);
        self.set_proof(proof);
        self.set_minimax(result);
    }

    /// Makes this a leaf with the statistics of `other`.
    #[inline]
    pub fn copy_from(&self, other: &Self) {
        self.reset(other.mv(), 0.0, 0.0, other.proof());
        self.result_sum.store(other.result_sum.load(Relaxed), Relaxed);
        self.visits.store(other.visits(), Relaxed);
        self.prior.store(other.prior.load(Relaxed), Relaxed);
        self.minimax.store(other.minimax.load(Relaxed), Relaxed);
    }

    #[inline]
    pub fn mv(&self) -> Move {
        Move(self.mv.load(Relaxed))
    }

    #[inline]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline]
    pub fn prior(&self) -> f32 {
        f32::from(self.prior.load(Relaxed)) / ONE
    }

    /// Says that its first result came from a policy, and not from the evaluation.
    #[inline]
    pub fn mark_as_guess(&self) {
        self.prior.store(self.prior.load(Relaxed) | GUESS_MARK, Relaxed);
    }

    /// Whether that guess is still all that is known of it.
    #[inline]
    pub fn is_guess(&self) -> bool {
        self.prior.load(Relaxed) & GUESS_MARK != 0 && self.visits() == 1
    }

    /// Replaces the guess and scales the prior, unless another thread has brought a result meanwhile.
    #[inline]
    pub fn correct(&self, result: f32, factor: f32) {
        let guess = self.minimax.load(Relaxed).into();
        if self.result_sum.compare_exchange(guess, (result * ONE) as u64, Relaxed, Relaxed).is_ok() {
            self.set_minimax(result);
            self.prior.store((self.prior() * factor * ONE) as u16 & !GUESS_MARK, Relaxed);
        }
    }

    #[inline]
    pub fn mean_result(&self) -> f32 {
        self.result_sum.load(Relaxed) as f32 / (ONE * self.visits() as f32)
    }

    /// The result at the end of the line in which both sides follow the best estimates in the tree.
    #[inline]
    pub fn minimax(&self) -> f32 {
        f32::from(self.minimax.load(Relaxed)) / ONE
    }

    #[inline]
    pub fn set_minimax(&self, result: f32) {
        self.minimax.store((result * ONE) as u16, Relaxed);
    }

    /// Counts visits before their result is in. Until then they look like losses, which steers other
    /// threads elsewhere (a virtual loss).
    #[inline]
    pub fn begin_visits(&self, count: u32) {
        self.visits.fetch_add(count, Relaxed);
    }

    #[inline]
    pub fn end_visits(&self, count: u32, result: f32) {
        self.result_sum.fetch_add((result * ONE) as u64 * u64::from(count), Relaxed);
    }

    #[inline]
    pub fn cancel_visits(&self, count: u32) {
        self.visits.fetch_sub(count, Relaxed);
    }

    /// Keeps the mean, and makes room in the count of visits.
    #[inline]
    pub fn halve(&self) {
        let mean = self.mean_result();
        let visits = self.visits().div_ceil(2);
        self.result_sum.store((f64::from(mean * ONE) * f64::from(visits)) as u64, Relaxed);
        self.visits.store(visits, Relaxed);
    }

    /// The proven score of the move, with distances counted from the position before it.
    #[inline]
    pub fn proof(&self) -> Option<Score> {
        let bits = self.proof.load(Relaxed);
        (bits != 0).then(|| Score::unpack(bits ^ PROOF_MARK))
    }

    #[inline]
    pub fn set_proof(&self, proof: Option<Score>) {
        self.proof.store(proof.map_or(0, |score| score.pack() ^ PROOF_MARK), Relaxed);
    }

    /// The indices of the children, which are none in a leaf.
    #[inline]
    pub fn children(&self) -> Range<usize> {
        match self.first_child.load(Acquire) {
            0 | CLAIMED => 0..0,
            first => first as usize..first as usize + usize::from(self.child_count.load(Relaxed)),
        }
    }

    /// Takes the sole right to expand this leaf, which lasts until `set_children`.
    #[inline]
    pub fn claim(&self) -> bool {
        self.first_child.compare_exchange(0, CLAIMED, AcqRel, Relaxed).is_ok()
    }

    #[inline]
    pub fn set_children(&self, children: Range<usize>) {
        self.child_count.store(children.len() as u16, Relaxed);
        self.first_child.store(children.start as u32, Release);
    }
}
