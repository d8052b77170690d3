//! Learning an evaluation: the engine plays itself, and a model is fitted to what happened.

mod adam;
mod archive;
mod as_pdn;
mod bookmaker;
mod costs;
mod draughts;
mod duel;
mod fit;
mod konane;
mod konane_format_1;
mod ladder;
mod learn;
mod model;
mod policy;
mod record;
mod samples;
mod selfplay;
mod sparring;
#[cfg(feature = "tune")]
mod spsa;

#[cfg(fuzzing)]
pub use {adam::Adam, archive::places};

#[cfg(feature = "tune")]
pub use {
    duel::{Contender, Duel},
    learn::test_openings,
    spsa::Spsa,
};

pub use archive::{game_of, is_archive, merge};
pub use as_pdn::{for_each_record, has_records};
pub use bookmaker::Bookmaker;
pub use costs::CostFit;
pub use fit::{Epoch, Fit};
pub use ladder::{Recipe, Rung};
pub use learn::{Learner, STOPPED};
pub use selfplay::{GamesPlayed, SelfPlay};
