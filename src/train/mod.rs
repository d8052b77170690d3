//! Learning an evaluation: the engine plays itself, and a model is fitted to what happened.

mod adam;
mod archive;
mod bookmaker;
mod draughts;
mod fit;
mod konane;
mod konane_format_1;
mod model;
mod record;
mod samples;
mod selfplay;
mod sparring;

#[cfg(fuzzing)]
pub use {adam::Adam, archive::places};

pub use archive::{is_archive, merge};
pub use bookmaker::Bookmaker;
pub use fit::{Epoch, Fit};
pub use selfplay::{GamesPlayed, SelfPlay};
