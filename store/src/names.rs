//! The names that a recording's files get, and its id.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use afteraction_format::{RecordingId, recording_id};
use xxhash_rust::xxh3::xxh3_64;

use crate::disk::folder_of;

/// The crash tail of a recording, which lies beside the file itself and not beside a link to it.
pub fn tail_path(recording: &Path) -> PathBuf {
    let target = recording.is_symlink().then(|| recording.canonicalize().ok()).flatten();
    target.as_deref().unwrap_or(recording).with_added_extension("tail")
}

/// The folder in which a ring buffer with this path lies while it runs.
pub fn ring_path(recording: &Path) -> PathBuf {
    recording.with_added_extension("ring")
}

/// A fresh id.
pub fn new_id() -> RecordingId {
    new_id_of_run(0)
}

/// A fresh id. In a browser without a clock, the seed is all that tells one visit's from another's.
pub fn new_id_of_run(seed: u64) -> RecordingId {
    let bytes = crate::host::fresh_bytes(seed);
    recording_id(bytes.expect("the system has random numbers, without which no `HashMap` would work either"))
}

/// The `number`th of the series `NAME`, `NAME_0002`, ...
pub fn numbered_path(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{number:04}"));
    let numbered = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    if number <= 1 { path.to_owned() } else { numbered }
}

/// Those of the series after `NAME` for which a file or folder exists, in order. `ending` is added to each name first.
pub fn numbered_paths(path: &Path, ending: &str) -> Vec<PathBuf> {
    let prefix = format!("{}_", path.file_stem().unwrap_or_default().to_string_lossy());
    let number_in = |name: OsString| {
        let text = name.to_string_lossy();
        let number: usize = text.strip_prefix(&prefix)?.split('.').next()?.parse().ok()?;
        let is_of_series = numbered_path(path, number).with_added_extension(ending).file_name()? == name;
        is_of_series.then_some(number)
    };
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten();
    let numbers: BTreeSet<usize> = entries.filter_map(|entry| number_in(entry.file_name())).collect();
    numbers.into_iter().map(|number| numbered_path(path, number).with_added_extension(ending)).collect()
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
