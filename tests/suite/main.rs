//! The integration tests, in one program so that they link once.

mod clients;
mod commands;
mod draws;
mod dxp;
mod game_files;
mod generators;
mod learning;
#[cfg(unix)]
mod matches;
mod notation;
mod plain;
mod protocols;
mod reference;
mod search;
mod server;
mod solver;
mod study;
mod support;
mod tables;
