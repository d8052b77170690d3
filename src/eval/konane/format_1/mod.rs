//! An old format: the net of 4×4 windows in Kōnane's weights of version 1. It is weaker than the present net,
//! and is here so that those files still open, play and train.

pub mod net;
pub mod windows;

pub use net::WindowNet;
