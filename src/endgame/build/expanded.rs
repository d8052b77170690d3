//! Finished slices, uncompressed in memory, for a build to look things up in.

use crate::endgame::index::locate;
use crate::endgame::slice::Slice;
use crate::endgame::tables::Tables;
use crate::endgame::value::{Source, Value};
use crate::game::draughts::{Draughts, Rules};

/// By slice id. A slice that is not loaded is empty.
pub struct Expanded(Vec<Vec<u8>>);

impl Expanded {
    pub fn new() -> Self {
        Self(vec![Vec::new(); Slice::IDS])
    }

    /// Holds exactly those of `wanted` that `tables` has.
    pub fn load(&mut self, wanted: &[Slice], tables: &Tables) -> anyhow::Result<()> {
        let mut kept = Self::new();
        wanted.iter().for_each(|slice| std::mem::swap(&mut kept.0[slice.id()], &mut self.0[slice.id()]));
        *self = kept;
        for file in wanted.iter().filter_map(|&slice| tables.file(slice)) {
            if self.0[file.slice.id()].is_empty() {
                self.0[file.slice.id()] = file.expand()?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn get(&self, slice: Slice, index: u64) -> Option<Value> {
        self.0[slice.id()].get(index as usize).copied().map(Value)
    }
}

impl Source for Expanded {
    #[inline(always)]
    fn stored<R: Rules>(&self, game: &Draughts<R>) -> Option<Value> {
        let (slice, index) = locate(game);
        self.get(slice, index)
    }
}
