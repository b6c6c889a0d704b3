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
mod opening;
mod options;
mod output;
mod panics;
mod protocol;
mod ring;
mod shutdown;
mod status;
mod storage;
mod synced;
mod tail;
mod tap;
mod worker;

pub use build::build_fingerprint;
pub use handle::Recorder;
pub use opening::platform;
pub use options::{Extent, RecorderBuilder, for_comparison, inherit_labels};
pub use panics::{forget_earlier_panics, install_panic_hook, panic_crash, quiet_panics};
pub use shutdown::close_all_recordings;
pub use status::RecorderStatus;
pub use storage::Storage;
