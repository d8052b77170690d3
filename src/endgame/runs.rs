//! From one entry of a slice to the next, one piece moves along the board. A run lasts until it starts again.

use super::slice::{MOST_PIECES, Slice};

/// The pieces of the index's last group.
pub struct Runs {
    count: usize,
    /// Their places, lowest first, and then the number of places that there are.
    places: [usize; MOST_PIECES as usize + 1],
}

impl Runs {
    /// The first run is what is left of it at `index`.
    pub fn from(slice: Slice, index: u64) -> Self {
        let groups = slice.groups();
        let group = groups.into_iter().rfind(|group| group.count > 0).unwrap_or(groups[0]);
        let mut places = [group.place_count(); MOST_PIECES as usize + 1];
        (0..group.count)
            .rev()
            .zip(group.places(index % group.placements()))
            .for_each(|(at, place)| places[at] = place);
        Self { count: group.count, places }
    }

    /// How many entries the run has, and how far back its piece last stood on the same square.
    #[inline(always)]
    pub fn next(&mut self) -> (usize, usize) {
        let [place, length, ..] = self.places;
        self.places[0] = 0;
        for at in 1..self.count {
            self.places[at] += 1;
            if self.places[at] < self.places[at + 1] {
                break;
            }
            self.places[at] = at;
        }
        (length - place, (length - usize::from(self.count > 1)).max(1))
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Layout;
    use crate::game::draughts::RuleSet;

    #[test]
    fn going_on_from_a_run_gives_what_starting_at_the_next_does() {
        let mut rng = SmallRng::seed_from_u64(1);
        for slice in Slice::up_to(MOST_PIECES, Layout::of(&RuleSet::FMJD)) {
            for mut index in [rng.random_range(0..slice.entries()), slice.entries() - 1] {
                let mut runs = Runs::from(slice, index);
                for _ in 0..100 {
                    let run = runs.next();
                    assert_eq!(run, Runs::from(slice, index).next(), "{slice} {index}");
                    index += run.0 as u64;
                }
            }
        }
    }
}
