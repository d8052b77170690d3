//! Late move reductions: a move that the ordering puts late is seldom best, so it is first searched
//! less deeply.

use super::node::Node;
use crate::game::Tuning;

pub const MIN_DEPTH: i16 = 2;
/// The plies of depth that do not add to a reduction.
const SHALLOW: i16 = 3;

#[inline(always)]
pub fn plies(tuning: &Tuning, moves_before: usize, node: Node, is_rarely_best: impl FnOnce() -> bool) -> i16 {
    let plain = if node.window.is_open() {
        i16::from(moves_before >= 3)
    } else {
        i16::from(moves_before >= 1) + i16::from(moves_before >= 4 && node.depth > MIN_DEPTH)
    };
    if !tuning.reduces_further || moves_before == 0 || node.depth < SHALLOW {
        return plain;
    }
    let lateness = (node.depth - SHALLOW) as u32 * (moves_before + 1).ilog2();
    let for_depth = (lateness * tuning.reduction_growth as u32 / 100) as i16;
    (plain + for_depth + i16::from(is_rarely_best())).min(node.depth - 1)
}
