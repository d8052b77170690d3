//! Going through a slice's placements of men, a layer at a time.
//!
//! A layer is all the positions whose men have advanced the same number of rows in all. A man's move
//! leads to the next layer and a king's move stays in its own, so the layers can be solved one by one,
//! from the most advanced back.

use rayon::prelude::*;

use crate::endgame::slice::Slice;

const ENTRIES_PER_TASK: usize = 1 << 16;

/// The ranks of the mover's men and of the enemy's.
pub type Men = [usize; 2];

pub struct Layers {
    /// For each side, by rows advanced: the ranks of its men.
    men: [Vec<Vec<usize>>; 2],
    placements_of_kings: usize,
}

impl Layers {
    pub fn new(slice: Slice) -> Self {
        let groups = slice.groups();
        let size = slice.1.size;
        let most_rows_advanced = size.side() - 2;
        let men = [0, 1].map(|side| {
            let mut by_advance = vec![Vec::new(); most_rows_advanced as usize * groups[side].count + 1];
            for rank in 0..groups[side].ranks() {
                let (set, _) = groups[side].unrank(rank, false);
                let advance: u32 = (1..=most_rows_advanced)
                    .map(|rows| rows * (set & size.row(size.side() - 1 - rows)).count_ones())
                    .sum();
                by_advance[advance as usize].push(rank as usize);
            }
            by_advance
        });
        Self { men, placements_of_kings: (groups[2].ranks() * groups[3].ranks()) as usize }
    }

    /// The layers, in the order to solve them.
    pub fn order(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.men[0].len() + self.men[1].len() - 1).rev()
    }

    /// The entries of a layer, including those where pieces overlap.
    pub fn entries(&self, layer: usize) -> u64 {
        let men: usize = self.men_of(layer).map(|(own, enemy)| own.len() * enemy.len()).sum();
        (men * self.placements_of_kings) as u64
    }

    fn men_of(&self, layer: usize) -> impl Iterator<Item = (&[usize], &[usize])> {
        let splits = self.men[0].iter().enumerate().take(layer + 1);
        splits.filter_map(move |(advance, own)| {
            Some((own.as_slice(), self.men[1].get(layer - advance)?.as_slice()))
        })
    }

    /// Visits a layer's placements of men in parallel, each with some working space.
    pub fn visit<Space: Default>(&self, layer: usize, visit: impl Fn(Men, &mut Space) + Sync) {
        self.men_of(layer).collect::<Vec<_>>().into_par_iter().for_each(|(own, enemy)| {
            let tasks = (0..own.len() * enemy.len()).into_par_iter();
            tasks
                .with_min_len(ENTRIES_PER_TASK.div_ceil(self.placements_of_kings))
                .for_each_init(Space::default, |space, at| {
                    visit([own[at / enemy.len()], enemy[at % enemy.len()]], space)
                });
        });
    }
}
