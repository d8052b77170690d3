//! Move ordering: the transposition table's move first, then the history heuristic.

use crate::game::{Game, Move, MoveKey};

const CERTAIN: u16 = (1 << 12) - 1;
/// Each new result moves a rate a thirty-second of the way towards itself.
const FORGETTING_SHIFT: u32 = 5;

/// For each side and move, a running average of whether it was best when it was tried (relative history).
pub struct HistoryTable {
    rates: Box<[[u16; MoveKey::COUNT]; 2]>,
    /// Working space for sorting a long list.
    keys: Vec<u128>,
}

impl HistoryTable {
    pub fn new() -> Self {
        Self { rates: Box::new([[CERTAIN / 2; MoveKey::COUNT]; 2]), keys: Vec::new() }
    }

    #[inline(always)]
    pub fn is_rarely_best<G: Game>(&self, position: &G, mv: Move, percent: i16) -> bool {
        let rate = self.rates[position.turn().index()][position.move_key(mv).index()];
        (i32::from(rate) + 1) * 100 <= i32::from(CERTAIN) * i32::from(percent)
    }

    /// Learns that the last of `tried` was the best.
    #[inline(always)]
    pub fn reward_last<G: Game>(&mut self, position: &G, tried: &[Move]) {
        let Some((&best, others)) = tried.split_last() else { return };
        let rates = &mut self.rates[position.turn().index()];
        let rate = &mut rates[position.move_key(best).index()];
        *rate += (CERTAIN - *rate) >> FORGETTING_SHIFT;
        for &mv in others {
            let rate = &mut rates[position.move_key(mv).index()];
            *rate -= *rate >> FORGETTING_SHIFT;
        }
    }

    /// Puts the move most likely to be best at the front, or the one with the key `hint`.
    #[inline(always)]
    pub fn bring_best_forward<G: Game>(&self, position: &G, moves: &mut [Move], hint: Option<MoveKey>) {
        let rates = &self.rates[position.turn().index()];
        let mut best = 0;
        for (index, &mv) in moves.iter().enumerate() {
            let key = position.move_key(mv);
            let rate = std::hint::select_unpredictable(Some(key) == hint, u16::MAX, rates[key.index()]);
            best = best.max(u64::from(rate) << 32 | index as u64);
        }
        moves.swap(0, best as u32 as usize);
    }

    /// Sorts `moves`, most promising first.
    #[inline(always)]
    pub fn sort<G: Game>(&mut self, position: &G, moves: &mut [Move]) {
        const SHORT_LIST: usize = 16;
        let rates = &self.rates[position.turn().index()];
        let rate = |mv: Move| rates[position.move_key(mv).index()];
        if moves.len() > SHORT_LIST {
            // A move may need all 64 bits, so its rate goes above them.
            self.keys.clear();
            for &mv in &*moves {
                self.keys.push(u128::from(!rate(mv)) << 64 | u128::from(mv.0));
            }
            return sort_long_list(&mut self.keys, moves);
        }
        // Counting the better moves gives each its place with no branch to mispredict.
        let mut priorities = [0u16; SHORT_LIST];
        let mut unsorted = [Move::default(); SHORT_LIST];
        for (index, &mv) in moves.iter().enumerate() {
            priorities[index] = rate(mv) << 4 | index as u16;
            unsorted[index] = mv;
        }
        let mut places = [0u16; SHORT_LIST];
        for &rival in &priorities[..moves.len()] {
            for index in 0..SHORT_LIST {
                places[index] += u16::from(rival > priorities[index]);
            }
        }
        for index in 0..moves.len() {
            moves[usize::from(places[index])] = unsorted[index];
        }
    }
}

/// Kings, and Kōnane's middle game, can have more moves than a vector has lanes.
#[inline(never)]
fn sort_long_list(keys: &mut [u128], moves: &mut [Move]) {
    keys.sort_unstable();
    for (index, &key) in keys.iter().enumerate() {
        moves[index] = Move(key as u64);
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::game::{AnyGame, Notation};

    #[test]
    fn the_branchless_sort_orders_as_a_plain_one_does() {
        let mut rng = SmallRng::seed_from_u64(2);
        let mut position = AnyGame::start("konane").unwrap();
        let mut history = HistoryTable::new();
        while position.has_moves() {
            let mut moves = position.legal_moves();
            for _ in 0..20 {
                moves.shuffle(&mut rng);
                history.reward_last(&position, &moves[..rng.random_range(1..=moves.len())]);
            }
            let mut sorted = moves.clone();
            history.sort(&position, &mut sorted);
            let rate = |&mv: &Move| history.rates[position.turn().index()][position.move_key(mv).index()];
            assert!(sorted.iter().rev().map(rate).is_sorted());
            assert!(moves.iter().all(|mv| sorted.contains(mv)));
            position = position.play(moves[0]);
        }
    }
}
