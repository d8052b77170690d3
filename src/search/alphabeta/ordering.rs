//! Move ordering: the table's move first, then the others by how often they have been best.

use crate::game::{Game, Move, MoveKey};

const CERTAIN: u16 = (1 << 12) - 1;
/// Each new result moves a rate a thirty-second of the way towards itself.
const FORGETTING_SHIFT: u32 = 5;

/// For each side and move, a running average of whether it was best when it was tried.
pub struct SuccessRates(Box<[[u16; MoveKey::COUNT]; 2]>);

impl SuccessRates {
    pub fn new() -> Self {
        Self(Box::new([[CERTAIN / 2; MoveKey::COUNT]; 2]))
    }

    #[inline(always)]
    pub fn is_rarely_best<G: Game>(&self, position: &G, mv: Move) -> bool {
        self.0[position.turn().index()][position.move_key(mv).index()] < CERTAIN / 4
    }

    /// Learns that the last of `tried` was the best.
    #[inline(always)]
    pub fn reward_last<G: Game>(&mut self, position: &G, tried: &[Move]) {
        let Some((&best, others)) = tried.split_last() else { return };
        let rates = &mut self.0[position.turn().index()];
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
        let rates = &self.0[position.turn().index()];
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
    pub fn sort<G: Game>(&self, position: &G, moves: &mut [Move]) {
        const SHORT_LIST: usize = 16;
        let rates = &self.0[position.turn().index()];
        let rate = |mv: Move| rates[position.move_key(mv).index()];
        if moves.len() > SHORT_LIST {
            return moves.sort_unstable_by_key(|&mv| (std::cmp::Reverse(rate(mv)), mv));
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
            places = std::array::from_fn(|index| places[index] + u16::from(rival > priorities[index]));
        }
        for index in 0..moves.len() {
            moves[usize::from(places[index])] = unsorted[index];
        }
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
        let (mut position, mut rates) = (AnyGame::start("konane").unwrap(), SuccessRates::new());
        while position.has_moves() {
            let mut moves = position.legal_moves();
            for _ in 0..20 {
                moves.shuffle(&mut rng);
                rates.reward_last(&position, &moves[..rng.random_range(1..=moves.len())]);
            }
            let mut sorted = moves.clone();
            rates.sort(&position, &mut sorted);
            let rate = |&mv: &Move| rates.0[position.turn().index()][position.move_key(mv).index()];
            assert!(sorted.iter().rev().map(rate).is_sorted());
            assert!(moves.iter().all(|mv| sorted.contains(mv)));
            position = position.play(moves[0]);
        }
    }
}
