//! The results of a thread's latest probes of the endgame tables. An ending's lines transpose all the time,
//! and the tables' own cache is behind a lock.

use crate::game::hash::mix;
use crate::game::{Game, Outcome};

const SLOTS: usize = 1 << 13;
const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Draw, Outcome::Win];
const OUTCOME_BITS: u64 = 3;

/// A slot holds an outcome in place of the low bits of its key. Most searches never probe, and need none.
#[derive(Default)]
pub struct ProbeCache(Option<Box<[u64; SLOTS]>>);

impl ProbeCache {
    #[inline(always)]
    pub fn get_or<G: Game>(
        &mut self,
        position: &G,
        probe: &mut dyn FnMut() -> Option<Outcome>,
    ) -> Option<Outcome> {
        let plies = position.draw_counter().map_or(0, |counter| counter.plies);
        self.by_key(mix(position.hash(), plies.into()), probe)
    }

    #[inline(never)]
    fn by_key(&mut self, key: u64, probe: &mut dyn FnMut() -> Option<Outcome>) -> Option<Outcome> {
        let slot = &mut self.0.get_or_insert_with(bytemuck::zeroed_box)[key as usize % SLOTS];
        if (*slot ^ key) > OUTCOME_BITS {
            *slot = key & !OUTCOME_BITS | probe()? as u64;
        }
        OUTCOMES.get((*slot & OUTCOME_BITS) as usize).copied()
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Tables;
    use crate::game::{AnyGame, Notation, catalogue};

    #[test]
    fn remembered_results_are_those_probed_afresh() {
        let tables = Tables::open(catalogue::DEFAULT, 4, None);
        let start = AnyGame::of(catalogue::DEFAULT).unwrap().parse_position("W:WK47,K48,K49:BK6").unwrap();
        let mut rng = SmallRng::seed_from_u64(1);
        let mut cache = ProbeCache::default();
        let mut hits = 0;
        for _ in 0..500 {
            let next = |game: &AnyGame| game.legal_moves().choose(&mut rng).map(|&mv| game.play(mv));
            for game in std::iter::successors(Some(start), next).take(32) {
                let probe = || game.table_outcome(&tables, &mut Vec::new());
                let mut was_probed = false;
                let remembered = cache.get_or(&game, &mut || {
                    was_probed = true;
                    probe()
                });
                assert_eq!(remembered, probe());
                hits += u32::from(!was_probed);
            }
        }
        assert!(hits > 500);
    }
}
