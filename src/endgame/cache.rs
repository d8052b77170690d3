//! The blocks that have lately been expanded, shared by all threads.

use std::sync::{Arc, OnceLock};

use quick_cache::Weighter;

use super::codec::{BLOCK, Block, COMMON, OTHER, class_of};
use super::file::SliceFile;
use super::value::Value;

pub const DEFAULT_CACHE_BYTES: u64 = 12 << 20;

/// A block at two bits an entry, with its few uncommon values apart.
struct PackedBlock {
    classes: [u8; BLOCK / 4],
    uncommon: Box<[(u16, u8)]>,
}

impl PackedBlock {
    fn new(values: &Block) -> Self {
        let mut classes = [0; BLOCK / 4];
        let mut uncommon = Vec::new();
        for (at, &value) in values.iter().enumerate() {
            classes[at / 4] |= class_of(value) << (at % 4 * 2);
            if class_of(value) == OTHER {
                uncommon.push((at as u16, value));
            }
        }
        Self { classes, uncommon: uncommon.into() }
    }

    fn get(&self, at: usize) -> Value {
        let class = self.classes[at / 4] >> (at % 4 * 2) & 3;
        COMMON.get(usize::from(class)).copied().unwrap_or_else(|| {
            Value(self.uncommon[self.uncommon.partition_point(|&(place, _)| usize::from(place) < at)].1)
        })
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<u64, Arc<PackedBlock>> for ByBytes {
    fn weight(&self, _: &u64, block: &Arc<PackedBlock>) -> u64 {
        (size_of::<PackedBlock>() + size_of_val(&*block.uncommon)) as u64
    }
}

pub struct Cache {
    bytes: u64,
    /// Made at the first probe: most searches never come to one.
    blocks: OnceLock<quick_cache::sync::Cache<u64, Arc<PackedBlock>, ByBytes>>,
}

impl Default for Cache {
    fn default() -> Self {
        Self::new(DEFAULT_CACHE_BYTES)
    }
}

impl Cache {
    pub fn new(bytes: u64) -> Self {
        Self { bytes, blocks: OnceLock::new() }
    }

    /// There is none if the file has changed since it was opened.
    #[inline]
    pub fn value(&self, file: &SliceFile, index: u64) -> Option<Value> {
        let (number, at) = (index / BLOCK as u64, (index % BLOCK as u64) as usize);
        if let Some(value) = file.uniform_value(number as usize) {
            return Some(value);
        }
        let blocks = self.blocks.get_or_init(|| {
            let count = self.bytes / size_of::<PackedBlock>() as u64;
            quick_cache::sync::Cache::with_weighter(count as usize, self.bytes, ByBytes)
        });
        let key = number << 16 | file.slice.id() as u64;
        if let Some(block) = blocks.get(&key) {
            return Some(block.get(at));
        }
        let mut values = [Value::DRAW.0; BLOCK];
        let length = (file.slice.entries() - number * BLOCK as u64).min(BLOCK as u64) as usize;
        file.expand_block(number as usize, &mut values[..length])?;
        blocks.insert(key, Arc::new(PackedBlock::new(&values)));
        Some(Value(values[at]))
    }
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;
    use crate::endgame::Tables;

    #[test]
    fn the_cache_gives_what_expanding_the_whole_file_does() {
        let tables = Tables::open(crate::game::catalogue::DEFAULT, 4, None);
        // Small enough that most blocks are dropped and expanded again.
        let cache = Cache::new(256 << 10);
        let mut rng = SmallRng::seed_from_u64(1);
        assert_eq!(tables.files().count(), 41);
        for file in tables.files() {
            let plain = file.expand().unwrap();
            for index in (0..400).map(|_| rng.random_range(0..plain.len())).chain([plain.len() - 1]) {
                assert_eq!(cache.value(file, index as u64), Some(Value(plain[index])));
            }
        }
    }
}
