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
    slices: Vec<Held>,
    add_captures: AddCaptures,
}

#[derive(Default)]
struct Held {
    entries: Entries,
    /// Those that have been worked out, if it is loaded.
    captures: Option<Wanted>,
}

impl Expanded {
    pub fn new(add_captures: AddCaptures) -> Self {
        Self { slices: std::iter::repeat_with(Held::default).take(Slice::IDS).collect(), add_captures }
    }

    /// Holds exactly those of `needed` that `tables` has. Each must come after all the smaller slices.
    pub fn load(&mut self, needed: &[(Slice, Wanted)], tables: &Tables) -> anyhow::Result<()> {
        let mut kept = Self::new(self.add_captures);
        for &(slice, wanted) in needed {
            let held = &mut self.slices[slice.id()];
            if held.captures >= Some(wanted) {
                if wanted < Wanted::AllAndWhichTheyAre {
                    held.entries.forget_which_are_forced();
                    held.captures = held.captures.min(Some(Wanted::All));
                }
                kept.slices[slice.id()] = std::mem::take(held);
            }
        }
        *self = kept;
        for &(slice, wanted) in needed {
            if let Some(file) = tables.file(slice).filter(|_| self.slices[slice.id()].captures.is_none()) {
                self.add(slice, file.expand()?, wanted);
            }
        }
        Ok(())
    }

    pub fn add(&mut self, slice: Slice, values: Vec<u8>, wanted: Wanted) {
        let entries = Entries::new(values, wanted == Wanted::AllAndWhichTheyAre);
        self.slices[slice.id()] = Held { entries, captures: Some(wanted) };
        (self.add_captures)(slice, wanted, self);
    }

    pub fn take(&mut self, slice: Slice) -> Entries {
        std::mem::take(&mut self.slices[slice.id()]).entries
    }

    #[inline(always)]
    pub fn of(&self, slice: Slice) -> &Entries {
        &self.slices[slice.id()].entries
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
