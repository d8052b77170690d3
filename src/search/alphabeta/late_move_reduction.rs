//! Late move reductions: a move that the ordering puts late is seldom best, so it is first searched
//! less deeply.

use super::node::Node;
use crate::game::Tuning;

pub const MIN_DEPTH: i16 = 2;
/// Each this many plies of depth take off one more for each doubling of a move's place in the list.
const DEPTH_PER_PLY: i16 = 5;
/// The plies of depth that do not count towards that.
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
    let for_depth = (node.depth - SHALLOW) * (moves_before + 1).ilog2() as i16 / DEPTH_PER_PLY;
    (plain + for_depth + i16::from(is_rarely_best())).min(node.depth - 1)
}
