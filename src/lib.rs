//! An engine for international draughts and Kōnane.
//!
//! [`game`] has the rules and the notation, and [`engine`] finds moves. [`cli`] is the `damier`
//! program, which adds the protocols and the tools.

mod arena;
mod book;
pub mod cli;
mod container;
mod cpu;
mod endgame;
pub mod engine;
mod eval;
mod files;
#[cfg(fuzzing)]
pub mod fuzz;
pub mod game;
mod machine;
mod protocol;
mod record;
mod search;
mod shard;
mod sorting;
mod study;
mod text;
mod train;
mod web;
