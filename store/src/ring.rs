//! Reads a ring buffer from the folder in which it lies while it runs, and after its process has died.
//!
//! Each stretch from one keyframe to the next is an unclosed recording of its own there. Together they have one crash tail.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_format::{BlockKind, PREAMBLE_BYTES};

use crate::contents::Contents;
use crate::error::{ReplayError, Result};
use crate::layout::Layout;
use crate::names::ring_path;
use crate::source::{Source, read_error};
use crate::{NewRecording, Recording, intact};

const SEGMENT_ENDING: &str = "segment";

/// The file of a ring's stretch. They are numbered in order.
pub fn segment_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number}.{SEGMENT_ENDING}"))
}

/// The crash tail of a ring.
pub fn ring_tail_path(folder: &Path) -> PathBuf {
    folder.join("tail")
}

/// The files of a ring's stretches, the oldest first.
pub fn segment_paths(folder: &Path) -> Vec<PathBuf> {
    let number_of = |entry: std::fs::DirEntry| {
        entry.file_name().to_str()?.strip_suffix(SEGMENT_ENDING)?.strip_suffix('.')?.parse().ok()
    };
    let mut numbers: Vec<u64> =
        folder.read_dir().into_iter().flatten().flatten().filter_map(number_of).collect();
    numbers.sort_unstable();
    numbers.into_iter().map(|number| segment_path(folder, number)).collect()
}

/// The ring that a path stands for: the folder itself, or the one that would become a file of that name.
pub(crate) fn folder_at(path: &Path) -> Option<PathBuf> {
    let folder = if path.exists() { path.to_owned() } else { ring_path(path) };
    (!segment_paths(&folder).is_empty()).then_some(folder)
}

/// Its stretches joined into one recording, under the header of the oldest.
pub(crate) fn join_folder(folder: &Path, name: &Path) -> Result<Source> {
    Ok(join_segments(segment_paths(folder).iter().map(|path| Source::open(path)), name)?.at_path())
}

/// A ring as a closed recording.
pub struct ClosedRing {
    /// What its file would hold.
    pub bytes: Vec<u8>,
    /// Whether it ends with a crash.
    pub has_crashed: bool,
}

/// The closed recording that is made of a ring's stretches and crash tail, unless they have no tick.
pub fn close_ring(name: &Path, segments: Vec<Vec<u8>>, tail: &[u8]) -> Result<Option<ClosedRing>> {
    let joined = join_segments(segments.into_iter().map(|bytes| Source::new(name, bytes)), name)?;
    let ring = intact(&Recording(Arc::new(Contents::load(joined, tail)?)))?;
    if ring.start() == ring.end() {
        return Ok(None);
    }
    let mut copy = NewRecording::in_memory(name, ring.0.header.clone())?;
    copy.append_all(&ring.0)?;
    Ok(Some(ClosedRing { bytes: copy.into_bytes()?, has_crashed: ring.crash().is_some() }))
}

fn join_segments(segments: impl Iterator<Item = Result<Source>>, name: &Path) -> Result<Source> {
    let mut joined = Vec::new();
    for segment in segments {
        let segment = match segment {
            // The ring has moved on, so those before this one have gone too.
            Err(ReplayError::Read { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
                joined.clear();
                continue;
            }
            opened => opened?,
        };
        // One that has only just been begun has nothing yet. If it has lost more, its ticks become a gap.
        let Ok(Layout { entries, .. }) = Layout::of(&segment) else { continue };
        let header = entries.first().filter(|first| first.kind == BlockKind::HEADER);
        let body_start = header.map_or(PREAMBLE_BYTES as u64, |header| header.offset + header.bytes);
        let start = if joined.is_empty() { 0 } else { body_start };
        let end = entries.last().map_or(start, |last| last.offset + last.bytes);
        joined.extend(segment.read(start, end - start)?);
    }
    if joined.is_empty() {
        return Err(read_error(name)(io::Error::other("its ring buffer ended before anything was written")));
    }
    Source::new(name, joined)
}
