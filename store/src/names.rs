//! The names that a recording's files get, and its id.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use afteraction_format::{RecordingId, recording_id};

/// The crash tail of a recording.
pub fn tail_path(recording: &Path) -> PathBuf {
    recording.with_added_extension("tail")
}

/// A fresh id. The standard library seeds its hashers from the operating system.
pub fn new_id() -> RecordingId {
    let half = || RandomState::new().hash_one((SystemTime::now(), std::process::id())).to_le_bytes();
    recording_id([half(), half()].as_flattened().try_into().expect("two halves make sixteen bytes"))
}
