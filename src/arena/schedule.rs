//! Who plays whom in each game. Games come in pairs: one opening, with both colours.

use crate::shard::Shard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1. Games 1 and 2 are a pair, and so on, whatever the length of the event.
    pub number: u64,
    /// The engines, the one that has the starting colour first.
    pub engines: [usize; 2],
    pub opening: u64,
}

pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    games_per_pairing: u64,
    shard: Shard,
}

impl Schedule {
    pub fn new(engines: usize, is_gauntlet: bool, games_per_pairing: u64, shard: Shard) -> Self {
        let challengers = if is_gauntlet { 1 } else { engines };
        let pairings = (0..challengers).flat_map(|a| (a + 1..engines).map(move |b| [a, b])).collect();
        Self { pairings, games_per_pairing, shard }
    }

    /// This share's games. Every pairing plays an opening before any plays the next.
    pub fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send {
        let pairings = self.pairings.len() as u64;
        let pairs = (0..self.games_per_pairing.div_ceil(2) * pairings).filter(|&pair| self.shard.owns(pair));
        pairs.flat_map(move |pair| {
            let [a, b] = self.pairings[(pair % pairings) as usize];
            let opening = pair / pairings;
            let legs = (0..2).filter(move |leg| 2 * opening + leg < self.games_per_pairing);
            legs.map(move |leg| Fixture {
                number: 2 * pair + leg + 1,
                engines: if leg == 0 { [a, b] } else { [b, a] },
                opening,
            })
        })
    }

    pub fn identity(&self) -> String {
        self.pairings.iter().map(|[a, b]| format!("{a}-{b} ")).collect()
    }
}
