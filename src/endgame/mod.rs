//! Endgame tables for draughts: building them and probing them. `docs/tables.md` explains the design.

pub mod build;
mod cache;
mod codec;
mod distance;
mod file;
mod index;
mod probe;
mod range_coder;
mod ranking;
mod runs;
mod slice;
mod store;
mod tables;
mod value;

pub use cache::DEFAULT_CACHE_BYTES;
pub use file::Counts;
pub use probe::Probe;
pub use ranking::TableVerdict;
pub use slice::{Layout, MOST_PIECES, Slice};
pub use tables::Tables;
