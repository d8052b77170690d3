//! A guess at the worth of each jump, for a small part of what it costs to evaluate the position after it.
//!
//! It adds up a weight for each arm of the cells that the jump touches. An arm's table depends on its cell's part
//! in the jump, and on whether it points along the jump, against it or aside.

use bytemuck::Zeroable;

use super::arms::{ARMS, ENTRIES, SPACING};
use crate::container::Fields;
use crate::game::Move;
use crate::game::konane::{Cells, Konane};

/// By quarter turns from the direction of the jump.
const TABLE_OF_TURN: [usize; ARMS] = [0, 1, 2, 1];
const TABLES_PER_PART: usize = 3;
const START: usize = 0;
const VICTIM: usize = 1;
const LANDING: usize = 2;
pub const WEIGHTS: usize = 3 * TABLES_PER_PART * ENTRIES;
pub const HUNDREDTHS_PER_UNIT: i32 = 2;

/// The entries of the mover's cells, and of the others.
pub type Arms<'a> = [&'a [[u16; ARMS]]; 2];

#[derive(Zeroable)]
pub struct Policy(pub [i8; WEIGHTS]);

impl Policy {
    /// In hundredths of score. Only the differences between the jumps of one position mean anything.
    #[inline(always)]
    pub fn guess<C: Cells>(&self, position: &Konane<C>, arms: Arms, jump: Move) -> i32 {
        let mut sum = 0;
        for_each_weight(
            position,
            arms,
            jump,
            #[inline(always)]
            |place| sum += i32::from(self.0[place]),
        );
        sum * HUNDREDTHS_PER_UNIT
    }

    pub fn to_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub fn read(fields: &mut Fields) -> Result<Box<Self>, String> {
        let mut policy: Box<Self> = bytemuck::zeroed_box();
        policy.0.copy_from_slice(bytemuck::cast_slice(fields.bytes(WEIGHTS)?));
        Ok(policy)
    }
}

/// Visits the place of each weight that a jump adds.
#[inline(always)]
pub fn for_each_weight<C: Cells>(
    position: &Konane<C>,
    [ours, theirs]: Arms,
    jump: Move,
    mut visit: impl FnMut(usize),
) {
    let (from, to) = position.cells_of(jump);
    let width = position.size().width() as isize;
    let first = from.row as isize * width + from.column as isize;
    let last = to.row as isize * width + to.column as isize;
    let (step, direction) = if from.row == to.row { (1, 0) } else { (width, 1) };
    let (step, direction) = if first < last { (step, direction) } else { (-step, direction + 2) };
    let mut add = {
        #[inline(always)]
        |part: usize, cells: &[[u16; ARMS]], number: isize| {
            // Every second cell is of the same colour.
            let entries = cells[number as usize / 2];
            for turn in 0..ARMS {
                let table = part * TABLES_PER_PART + TABLE_OF_TURN[turn];
                visit(table * ENTRIES + usize::from(entries[(direction + turn) % ARMS]) / SPACING);
            }
        }
    };
    add(START, ours, first);
    add(LANDING, ours, last);
    let mut take_off = first;
    while take_off != last {
        add(VICTIM, theirs, take_off + step);
        take_off += 2 * step;
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use crate::eval::{Evaluated, Evaluator, WeightsSource};
    use crate::game::konane::{Cells, Konane, Large, Small};
    use crate::game::{AnyGame, Game, Notation};

    /// The share of positions in which the best guess is the jump that the net likes best, and what chance gives.
    fn agreement<C: Cells>(name: &str) -> (f32, f32) {
        let weights = WeightsSource::BuiltIn.weights_for(&AnyGame::start(name).unwrap()).unwrap();
        let start = Konane::<C>::start(name).unwrap();
        let mut evaluator = start.evaluator(&weights);
        let mut rng = SmallRng::seed_from_u64(1);
        let (mut agreed, mut by_chance, mut positions) = (0.0, 0.0, 0.0);
        for _ in 0..10 {
            let next = |game: &Konane<C>| game.legal_moves().choose(&mut rng).map(|&mv| game.play(mv));
            for position in std::iter::successors(Some(start), next).skip(2).filter(Game::has_moves) {
                let mut guess_all = |position: &Konane<C>| {
                    let mut guesses = Vec::new();
                    evaluator.guess_moves(position, &position.legal_moves(), &mut guesses);
                    guesses
                };
                let guesses = guess_all(&position);
                for image in position.images() {
                    assert_eq!(guess_all(&image).iter().sum::<i32>(), guesses.iter().sum::<i32>(), "{name}");
                }
                let moves = position.legal_moves();
                let best = (0..moves.len()).min_by_key(|&at| evaluator.evaluate(&position.play(moves[at])));
                agreed += f32::from(Some(&guesses[best.unwrap()]) == guesses.iter().max());
                by_chance += 1.0 / moves.len() as f32;
                positions += 1.0;
            }
        }
        (agreed / positions, by_chance / positions)
    }

    #[test]
    fn it_foretells_the_net_and_takes_every_reflection_alike() {
        let small = ["konane-7x9", "konane-8x5", "konane"].map(agreement::<Small>);
        for (agreed, by_chance) in small.into_iter().chain([agreement::<Large>("konane-12x13")]) {
            assert!(agreed > by_chance + 0.2, "{agreed} and {by_chance}");
        }
    }
}
