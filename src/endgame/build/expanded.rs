//! The slices that a build has in memory, uncompressed and with the values of their captures.

use super::captures::Wanted;
use super::entries::Entries;
use crate::endgame::index::locate;
use crate::endgame::slice::Slice;
use crate::endgame::tables::Tables;
use crate::endgame::value::{Source, Value};
use crate::game::draughts::{Draughts, Rules};

/// Fills in a slice's captures, from the smaller slices.
pub type AddCaptures = fn(Slice, Wanted, &Expanded);

/// By slice id. A slice that is not loaded is empty.
pub struct Expanded {
    slices: Vec<(Entries, Option<Wanted>)>,
    add_captures: AddCaptures,
}

impl Expanded {
    pub fn new(add_captures: AddCaptures) -> Self {
        Self { slices: std::iter::repeat_with(Default::default).take(Slice::IDS).collect(), add_captures }
    }

    /// Holds exactly those of `needed` that `tables` has. Each must come after all the smaller slices.
    pub fn load(&mut self, needed: &[(Slice, Wanted)], tables: &Tables) -> anyhow::Result<()> {
        let mut kept = Self::new(self.add_captures);
        for &(slice, wanted) in needed {
            let held = &mut self.slices[slice.id()];
            if held.1 >= Some(wanted) {
                if wanted < Wanted::AllAndWhichTheyAre {
                    held.0.forget_which_are_forced();
                    held.1 = held.1.min(Some(Wanted::All));
                }
                kept.slices[slice.id()] = std::mem::take(held);
            }
        }
        *self = kept;
        for &(slice, wanted) in needed {
            if let Some(file) = tables.file(slice).filter(|_| self.slices[slice.id()].1.is_none()) {
                self.add(slice, file.expand()?, wanted);
            }
        }
        Ok(())
    }

    pub fn add(&mut self, slice: Slice, values: Vec<u8>, wanted: Wanted) {
        self.slices[slice.id()] = (Entries::new(values, wanted == Wanted::AllAndWhichTheyAre), Some(wanted));
        (self.add_captures)(slice, wanted, self);
    }

    pub fn take(&mut self, slice: Slice) -> Entries {
        std::mem::take(&mut self.slices[slice.id()]).0
    }

    #[inline(always)]
    pub fn of(&self, slice: Slice) -> &Entries {
        &self.slices[slice.id()].0
    }
}

impl Source for Expanded {
    const HAS_CAPTURES: bool = true;

    #[inline(always)]
    fn stored<R: Rules>(&self, game: &Draughts<R>) -> Option<Value> {
        let (slice, index) = locate(game);
        Some(self.of(slice).get(index as usize))
    }
}
