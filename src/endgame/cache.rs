//! The blocks that have lately been expanded, shared by all threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashmap::DashMap;

use super::codec::{BLOCK, Block, COMMON, OTHER, class_of};
use super::file::SliceFile;
use super::value::Value;

const BUDGET_BYTES: usize = 12 << 20;

/// A block at two bits an entry, with its few uncommon values apart.
struct PackedBlock {
    classes: [u8; BLOCK / 4],
    uncommon: Box<[(u16, u8)]>,
}

impl PackedBlock {
    fn new(values: &Block) -> Self {
        let pack = |four: &[u8]| four.iter().rev().fold(0, |packed, &value| packed << 2 | class_of(value));
        let uncommon =
            (0..).zip(values.iter().copied()).filter(|&(_, value)| class_of(value) == OTHER).collect();
        Self { classes: std::array::from_fn(|byte| pack(&values[4 * byte..][..4])), uncommon }
    }

    fn get(&self, at: usize) -> Value {
        let class = self.classes[at / 4] >> (at % 4 * 2) & 3;
        COMMON.get(usize::from(class)).copied().unwrap_or_else(|| {
            Value(self.uncommon[self.uncommon.partition_point(|&(place, _)| usize::from(place) < at)].1)
        })
    }
}

#[derive(Default)]
pub struct Cache {
    blocks: DashMap<u64, Box<PackedBlock>>,
    bytes: AtomicUsize,
}

impl Cache {
    pub fn value(&self, file: &SliceFile, index: u64) -> Value {
        let (number, at) = (index / BLOCK as u64, (index % BLOCK as u64) as usize);
        let key = number << 16 | file.slice.id() as u64;
        let known = file.uniform_value(number as usize).or_else(|| Some(self.blocks.get(&key)?.get(at)));
        known.unwrap_or_else(|| {
            let mut values = [Value::DRAW.0; BLOCK];
            let length = (file.slice.entries() - number * BLOCK as u64).min(BLOCK as u64) as usize;
            file.expand_block(number as usize, &mut values[..length]);
            self.insert(key, Box::new(PackedBlock::new(&values)));
            Value(values[at])
        })
    }

    fn insert(&self, key: u64, block: Box<PackedBlock>) {
        let bytes = size_of::<PackedBlock>() + size_of_val(&*block.uncommon);
        // A search soon brings back the blocks that it needs, so forgetting all of them costs little.
        if self.bytes.fetch_add(bytes, Relaxed) > BUDGET_BYTES {
            self.bytes.store(bytes, Relaxed);
            self.blocks.clear();
        }
        self.blocks.insert(key, block);
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Tables;

    #[test]
    fn the_cache_gives_what_expanding_the_whole_file_does() {
        let (tables, cache) = (Tables::open(crate::game::catalogue::DEFAULT, 4, None), Cache::default());
        let mut rng = SmallRng::seed_from_u64(1);
        assert_eq!(tables.files().count(), 41);
        for file in tables.files() {
            let plain = file.expand();
            for index in (0..2000).map(|_| rng.random_range(0..plain.len())).chain([plain.len() - 1]) {
                assert_eq!(cache.value(file, index as u64), Value(plain[index]));
            }
        }
    }
}
