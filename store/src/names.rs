//! The names that a recording's files get, and its id.

use std::path::{Path, PathBuf};

use afteraction_format::{RecordingId, recording_id};
use xxhash_rust::xxh3::xxh3_64;

/// The crash tail of a recording.
pub fn tail_path(recording: &Path) -> PathBuf {
    recording.with_added_extension("tail")
}

/// A fresh id.
pub fn new_id() -> RecordingId {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .expect("the system has random numbers, without which no `HashMap` would work either");
    recording_id(bytes)
}

/// The `number`th of the series `NAME`, `NAME_0002`, ...
pub fn numbered_path(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{number:04}"));
    let numbered = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    if number <= 1 { path.to_owned() } else { numbered }
}

/// Text as one harmless part of a file's name or a URL. Different texts stay different.
pub fn file_name(text: &str) -> String {
    let kept: String =
        text.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).collect();
    if kept == text && !kept.is_empty() {
        kept
    } else {
        format!("{kept}-{:08x}", xxh3_64(text.as_bytes()) as u32)
    }
}
