//! Checking the files of a slice and its mirror: each position must have the value that its successors give it.
//!
//! One sweep checks them all. That shares its tables of moves with the solver, so a sample is also checked by playing
//! the moves that the engine itself generates.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::expanded::Expanded;
use super::grid::{Change, Start};
use super::placements::Placements;
use super::solve::{Progress, RulesOf, for_each_men};
use crate::cpu::call_with_best_isa;
use crate::endgame::slice::Slice;
use crate::endgame::value::{Source, Value};
use crate::game::draughts::{Position, Rules};

/// One entry in so many is in the sample. No number of placements has this factor, so it takes in every rank.
pub const SAMPLE: usize = 101;

/// A position whose value is wrong, if there is one. `tables` must hold the slices and all that they lead to.
pub fn find_error(
    slices: &[Slice],
    rules: RulesOf,
    tables: &Expanded,
    progress: Progress,
) -> Option<(Slice, Position)> {
    let error = OnceLock::new();
    for_each_men(slices, (rules, tables), Start::AsStored, progress, &|sides, grids, men| {
        for ((side, grid), [own, enemy]) in sides.into_iter().zip(grids).zip(men) {
            grid.sweep(
                side,
                #[inline(always)]
                |Change { row, column, old, new }| {
                    if !agree(side.slice, old, new)
                        && let Some(position) = side.placements.position([own, enemy, row, column])
                    {
                        error.get_or_init(|| (side.slice, position));
                    }
                },
            );
        }
    });
    error.into_inner()
}

/// The same by the plain rules, for one entry in `every`.
pub fn find_error_by_playing<R: Rules>(slice: Slice, tables: &Expanded, every: usize) -> Option<Position> {
    let placements = Placements::new(slice);
    let sample = (0..slice.entries() as usize).into_par_iter().step_by(every);
    let errors = sample.map_init(Vec::new, |scratch, index| {
        let game = placements.game::<R>(placements.ranks(index))?;
        let found = call_with_best_isa!(Expanded::best_move_value, tables, &game, &mut *scratch);
        found.is_none_or(|found| !agree(slice, tables.of(slice).get(index), found)).then_some(game.position)
    });
    errors.find_map_any(|error| error)
}

/// A successor's rounded distance may make a short one look one ply too long to be rounded.
#[inline(always)]
fn agree(slice: Slice, stored: Value, by_successors: Value) -> bool {
    let may_be_short = by_successors.distance().is_some_and(|distance| distance <= Value::SHORT + 1);
    stored == by_successors
        || may_be_short
            && !slice.has_exact_distances()
            && stored == by_successors.at_distance(Value::SHORT, u8::MAX)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use rand::prelude::*;

    use super::super::captures::{self, Wanted};
    use super::super::quiet_moves::SliceRules;
    use super::super::{Pair, solve};
    use super::*;
    use crate::endgame::codec::COMMON;
    use crate::endgame::{Layout, Tables};
    use crate::game::catalogue::{
        Antidraughts, Breakthrough, DEFAULT, English, Frisian, House, International, Russian,
    };
    use crate::game::draughts::RuleSet;
    use crate::game::{Game, Tension};

    const NOTED: Wanted = Wanted::AllAndWhichTheyAre;

    fn built_in<R: Rules>(pieces: u8) -> Expanded {
        let slices = Slice::up_to(pieces, Layout::of(&RuleSet::FMJD));
        let mut tables = Expanded::new(captures::add::<R>);
        let needed: Vec<_> = slices.into_iter().map(|slice| (slice, NOTED)).collect();
        tables.load(&needed, &Tables::open(DEFAULT, pieces, None)).unwrap();
        tables
    }

    /// Whether a sweep finds an error, and whether playing does.
    fn errors<R: Rules>(pair: &Pair, tables: &Expanded) -> [bool; 2] {
        [
            find_error(&pair.0, SliceRules::new::<R>, tables, &|_| ()).is_some(),
            pair.0.iter().any(|&slice| find_error_by_playing::<R>(slice, tables, 1).is_some()),
        ]
    }

    #[test]
    fn tables_fail_under_other_rules() {
        let slice = Slice([2, 1, 0, 0], Layout::of(&RuleSet::FMJD));
        assert_eq!(errors::<House>(&Pair(vec![slice, slice.mirror()]), &built_in::<House>(3)), [true; 2]);
    }

    #[test]
    fn one_wrong_result_is_found_both_ways() {
        let tables = built_in::<International>(3);
        let mut rng = SmallRng::seed_from_u64(1);
        for pair in Pair::all(3, Layout::of(&RuleSet::FMJD)) {
            assert_eq!(errors::<International>(&pair, &tables), [false; 2]);
            for &slice in &pair.0 {
                let placements = Placements::new(slice);
                let is_stored = |&index: &usize| {
                    let game = placements.game::<International>(placements.ranks(index));
                    game.is_some_and(|game| game.tension() == Tension::Calm)
                };
                let index = std::iter::repeat_with(|| rng.random_range(0..slice.entries() as usize))
                    .find(is_stored)
                    .unwrap();
                let entry = &tables.of(slice).values[index];
                let right = Value(entry.load(Relaxed));
                for wrong in COMMON.into_iter().filter(|wrong| wrong.in_theory() != right.in_theory()) {
                    entry.store(wrong.0, Relaxed);
                    assert_eq!(errors::<International>(&pair, &tables), [true; 2], "{slice} {index}");
                }
                entry.store(right.0, Relaxed);
            }
        }
    }

    fn check_solving<R: Rules>() {
        let mut tables = Expanded::new(captures::add::<R>);
        for pair in Pair::all(3, Layout::of(&R::SET)) {
            for solved in solve::solve(&pair.0, SliceRules::new::<R>, &mut tables, &|_| ()) {
                tables.add(solved.slice, solved.values, NOTED);
            }
            assert_eq!(errors::<R>(&pair, &tables), [false; 2], "{}", pair.0[0]);
        }
    }

    #[test]
    fn what_the_sweeps_solve_agrees_everywhere_with_playing_the_moves() {
        check_solving::<House>();
        check_solving::<Frisian>();
        check_solving::<Antidraughts>();
        check_solving::<Breakthrough>();
        check_solving::<Russian>();
        check_solving::<English>();
    }
}
