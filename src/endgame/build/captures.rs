//! The values of the positions with a capture that must be made. They depend on smaller slices alone.

use rayon::prelude::*;

use super::expanded::Expanded;
use super::placements::{Placements, Ranks};
use super::strips::Strips;
use crate::cpu::call_with_best_isa;
use crate::endgame::slice::Slice;
use crate::endgame::value::{Source, Value};
use crate::game::draughts::board::Bitboard;
use crate::game::draughts::{Draughts, Kings, Position, Rules, WHITE};
use crate::game::{Game, Move, Tension, generate_by_call};

/// Which of a slice's captures are of use. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// Those where the enemy may have just crowned a man.
    AfterCrowning,
    All,
    AllAndWhichTheyAre,
}

impl Wanted {
    /// The ranks and the squares of the enemy's kings in those positions.
    fn enemy_kings(self, slice: Slice, placements: &Placements) -> Vec<(usize, Bitboard)> {
        let far_row = slice.1.size.far_row(WHITE.opponent());
        let all = placements.0[3].iter().map(|&(kings, _)| kings).enumerate();
        all.filter(|&(_, kings)| self != Self::AfterCrowning || kings & far_row != 0).collect()
    }
}

pub fn add<R: Rules>(slice: Slice, wanted: Wanted, tables: &Expanded) {
    let placements = Placements::new(slice);
    let enemy_kings = wanted.enemy_kings(slice, &placements);
    // With a lone king the count may run on through a capture, which strips know nothing of.
    if const { R::HAS_USUAL_JUMPS && !R::CAPTURE_IS_FREE && matches!(R::SET.kings, Kings::Free) }
        && !slice.has_exact_distances()
    {
        Strips::<R>::new(slice, &placements, tables).add_captures(&enemy_kings);
    } else {
        add_one_by_one::<R>(slice, &placements, &enemy_kings, tables);
    }
}

fn add_one_by_one<R: Rules>(
    slice: Slice,
    placements: &Placements,
    enemy_kings: &[(usize, Bitboard)],
    tables: &Expanded,
) {
    let rows = (0..slice.entries() as usize / placements.count(3)).into_par_iter();
    rows.for_each_init(Vec::new, |scratch, row| {
        let [men, enemy_men, kings, _] = placements.ranks(row * placements.count(3));
        for &(rank, _) in enemy_kings {
            let ranks = [men, enemy_men, kings, rank];
            call_with_best_isa!(add_one::<R>, (slice, placements, tables), ranks, &mut *scratch);
        }
    });
}

#[inline(always)]
fn add_one<R: Rules>(
    (slice, placements, tables): (Slice, &Placements, &Expanded),
    ranks: Ranks,
    scratch: &mut Vec<Move>,
) {
    if let Some(game) = placements.game::<R>(ranks)
        && game.tension() == Tension::MustCapture
    {
        let value = tables.best_move_value(&game, scratch).unwrap_or(Value::ANY);
        tables.of(slice).set_forced(placements.index(ranks), value);
    }
}

/// The best capture where the rules leave it free, or `ANY` if there is none.
#[inline(always)]
pub fn best_free_capture<R: Rules>(position: Position, tables: &Expanded, scratch: &mut Vec<Move>) -> Value {
    let game = Draughts::<R>::new(position);
    let mut best = Value::ANY;
    if game.tension() != Tension::Calm {
        scratch.clear();
        generate_by_call(&game, scratch);
        scratch.retain(|mv| mv.0 & position.enemy != 0);
        for index in 0..scratch.len() {
            best = best.max(tables.move_value(&game, scratch[index], scratch).unwrap_or(Value::ANY));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Layout;
    use crate::endgame::codec::COMMON;
    use crate::game::catalogue::International;

    /// Made-up values show up a wrong look-up where real ones, which are mostly alike, would hide it.
    #[test]
    fn strips_give_what_playing_each_capture_does() {
        let layout = Layout::of(&International::SET);
        let mut rng = SmallRng::seed_from_u64(1);
        let mut tables = Expanded::new(|_, _, _| ());
        for slice in Slice::up_to(4, layout) {
            let values = (0..slice.entries()).map(|_| COMMON[rng.random_range(0..COMMON.len())].0);
            tables.add(slice, values.collect(), Wanted::All);
        }
        let larger =
            [[1, 0, 2, 2], [2, 2, 0, 1], [0, 4, 1, 0], [3, 2, 0, 0]].map(|material| Slice(material, layout));
        for slice in larger {
            let placements = Placements::new(slice);
            let all = Wanted::All.enemy_kings(slice, &placements);
            let enemy_kings: Vec<_> = all.sample(&mut rng, 3).copied().collect();
            let mut by = |add: &dyn Fn(&Expanded)| {
                tables.add(slice, vec![0; slice.entries() as usize], Wanted::All);
                add(&tables);
                tables.take(slice).values.into_iter().map(|value| value.into_inner()).collect::<Vec<_>>()
            };
            let fast = by(&|tables| {
                Strips::<International>::new(slice, &placements, tables).add_captures(&enemy_kings)
            });
            let plain =
                by(&|tables| add_one_by_one::<International>(slice, &placements, &enemy_kings, tables));
            assert!(fast == plain && plain.contains(&Value::DRAW.0), "{slice}");
        }
    }
}
