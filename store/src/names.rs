//! The names that a recording's files get, and its id.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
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

/// The working directory, for paths in a report to start from, unless a user's name would be among what is left of them.
pub fn report_base() -> Option<String> {
    let folder = std::env::current_dir().ok()?;
    let is_above_users = folder.parent().is_none() || folder.ends_with("home") || folder.ends_with("Users");
    (!is_above_users).then(|| folder.to_string_lossy().into_owned())
}

/// How a report in the folder `out` names one of its files: from the working directory if that takes no absolute
/// path, and otherwise from `out`.
pub fn path_in_report(file: &Path, out: &Path) -> String {
    let from_base = report_base().and_then(|base| file.strip_prefix(base).ok());
    let relative = Some(file).filter(|file| file.is_relative()).or(from_base).or(file.strip_prefix(out).ok());
    relative.or(file.file_name().map(Path::new)).unwrap_or(file).to_string_lossy().into_owned()
}

/// A path from the working directory, with `..` if need be, unless that would pass through a user's own folder.
pub fn path_from_here(file: &Path) -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let relative = pathdiff::diff_paths(here.join(file), &here).filter(|path| path.is_relative())?;
    let names: Vec<_> = relative.iter().collect();
    let is_above_users = |name: &OsStr| name == "home" || name == "Users";
    let enters_a_home = names.iter().any(|name| is_above_users(name));
    // From within one home folder, the next is reached without naming what they are in.
    let steps_up = names.iter().take_while(|name| **name == "..").count();
    let turns_above_users =
        here.ancestors().nth(steps_up).and_then(Path::file_name).is_some_and(is_above_users);
    (!enters_a_home && !turns_above_users).then_some(relative)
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
