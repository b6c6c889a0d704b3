//! Live recording. Not for direct use: depend on `afteraction`.
//!
//! Invariant: no failure here stops the game, and nothing is dropped silently.

mod build;
mod controller;
mod detail;
mod encoder;
mod error;
mod facts;
mod files;
mod handle;
mod link;
mod open_recording;
mod options;
mod output;
mod panics;
mod protocol;
mod status;
mod tail;
mod worker;

pub use build::build_fingerprint;
pub use handle::Recorder;
pub use open_recording::platform;
pub use options::{Extent, RecorderBuilder, for_comparison};
pub use panics::{install_panic_hook, panic_crash, quiet_panics};
pub use status::RecorderStatus;
