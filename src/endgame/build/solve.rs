//! Solving a slice and its mirror.
//!
//! Captures come first. Then, layer by layer, each placement of the men is solved on its own: a position starts as a
//! draw, and takes the value of its best move again and again until nothing changes.

use super::captures::Wanted;
use super::entries::Solved;
use super::expanded::Expanded;
use super::grid::{Grid, Start};
use super::layers::{Layers, Men};
use super::quiet_moves::SliceRules;
use super::side::Side;
use crate::endgame::slice::Slice;

pub type RulesOf = fn(Slice) -> SliceRules;
/// Told of the entries done.
pub type Progress<'a> = &'a dyn Fn(u64);

/// `tables` must hold every slice that these lead to.
pub fn solve(slices: &[Slice], rules: RulesOf, tables: &mut Expanded, progress: Progress) -> Vec<Solved> {
    for &slice in slices {
        tables.add(slice, vec![0; slice.entries() as usize], Wanted::AllAndWhichTheyAre);
    }
    for_each_men(slices, (rules, tables), Start::Unsolved, progress, &|sides, [first, second], _| {
        let mut turns = [(sides[0], first), (sides[1], second)];
        while turns.iter().any(|(side, grid)| side.has_kings() && grid.is_stale()) {
            let [(side, grid), (other_side, other)] = &mut turns;
            if side.has_kings() {
                grid.sweep(
                    side,
                    #[inline(always)]
                    |change| other.learn(other_side, change),
                );
            }
            turns.swap(0, 1);
        }
        turns.iter().for_each(|(side, grid)| grid.store(side));
    });
    slices.iter().map(|&slice| tables.take(slice).finish(slice)).collect()
}

type Work<'w> = &'w (dyn for<'a> Fn([&'a Side; 2], &mut [Grid<'a>; 2], [Men; 2]) + Sync);

/// Gives `work` the two grids of each placement of the men, after those that their men's moves lead to.
pub fn for_each_men(
    slices: &[Slice],
    (rules, tables): (RulesOf, &Expanded),
    start: Start,
    progress: Progress,
    work: Work,
) {
    let sides: Vec<Side> = slices.iter().map(|&slice| Side::new(slice, rules(slice), tables)).collect();
    let sides = [&sides[0], &sides[slices.len() - 1]];
    let layers = Layers::new(slices[0]);
    for layer in layers.order() {
        layers.visit(layer, |men, grids: &mut [Grid; 2]| {
            let turned = [men[1], men[0]];
            // A slice that is its own mirror has both grids.
            if (slices.len() == 2 || men <= turned)
                && let Some((occupied, occupied_turned)) =
                    sides[0].squares_of(men).zip(sides[1].squares_of(turned))
            {
                let [first, second] = grids;
                first.load(sides[0], (men, occupied), start);
                second.load(sides[1], (turned, occupied_turned), start);
                first.face(sides[0], second);
                second.face(sides[1], first);
                work(sides, grids, [men, turned]);
            }
        });
        progress(layers.entries(layer) * slices.len() as u64);
    }
}
