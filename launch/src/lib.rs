//! Starts a game for play or on a recording: all of its command line that a shipped build needs. Not for direct
//! use: depend on `afteraction` with its `launch` or `cli` feature.

mod flags;
pub mod interrupt;
mod launch;
mod play;
mod signals;

pub use flags::launch;
pub use launch::{Launch, exit, finish_play};
pub use play::{Play, PlayError};
