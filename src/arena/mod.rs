//! Matches and tournaments between any engines: driving them, refereeing, and statistics.

mod adjudication;
mod contestant;
mod entrant;
mod event;
mod journal;
mod openings;
mod referee;
mod runner;
mod schedule;
mod settings;
mod standings;
mod statistics;
mod summary;
mod time_control;

#[cfg(fuzzing)]
pub use contestant::hear_in_every_language;
pub use event::Event;
pub use journal::merge;
pub use runner::run;
pub use settings::Settings;
pub use standings::Standings;
pub use statistics::{Estimate, Sprt};
