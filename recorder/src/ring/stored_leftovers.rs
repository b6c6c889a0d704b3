//! Turns the rings that closed tabs have left in a storage into recordings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use afteraction_store::close_ring;

use super::stored::{TAIL, prefix_of_ring, write_new};
use crate::error::Result;
use crate::{Storage, files};

/// Nearly every visit to a page ends with a closed tab, and a storage has only a few megabytes.
const CLOSED_TABS_KEPT: usize = 5;

struct Piece {
    name: String,
    bytes: Vec<u8>,
}

/// One run's pieces in their order, by segment. Those of the tail have none.
type Run = BTreeMap<Option<u64>, BTreeMap<u64, Piece>>;

/// The run, segment and piece in what follows a ring's prefix.
fn parse_name(name: &str) -> Option<(&str, Option<u64>, u64)> {
    let (run, place) = name.split_once('/')?;
    let (segment, piece) = place.split_once('.')?;
    let segment = if segment == TAIL { None } else { Some(segment.parse().ok()?) };
    Some((run, segment, piece.parse().ok()?))
}

/// Returns the names of the recordings.
pub(crate) fn save_stored_leftovers(storage: &dyn Storage, ring: &Path) -> Vec<PathBuf> {
    let prefix = prefix_of_ring(ring);
    let mut runs: BTreeMap<String, Run> = BTreeMap::new();
    for name in storage.names() {
        if let Some((id, segment, number)) = name.strip_prefix(&prefix).and_then(parse_name) {
            let piece = Piece { name: name.clone(), bytes: storage.read(&name).unwrap_or_default() };
            runs.entry(id.to_owned()).or_default().entry(segment).or_default().insert(number, piece);
        }
    }
    let saved = runs.iter().filter_map(|(id, run)| {
        let warn =
            |error: &_| tracing::warn!("an earlier run's ring buffer stays under {prefix}{id}: {error}");
        save(storage, ring, run).inspect_err(warn).ok()?
    });
    saved.collect()
}

fn joined(pieces: &BTreeMap<u64, Piece>) -> Vec<u8> {
    pieces.values().flat_map(|piece| &piece.bytes).copied().collect()
}

fn save(storage: &dyn Storage, ring: &Path, run: &Run) -> Result<Option<PathBuf>> {
    let tail = run.get(&None).map(joined).unwrap_or_default();
    let segments: Vec<_> = run.range(Some(0)..).map(|(_, pieces)| joined(pieces)).collect();
    // A tab that was closed just after another had taken its ring leaves only a tail, which cannot be read alone.
    let closed = (!segments.is_empty()).then(|| close_ring(ring, segments, &tail));
    let closed = closed.transpose().map_err(files::refusal(ring))?.flatten();
    // They go first, since a full storage has no other room for the recording.
    let pieces = || run.values().flat_map(BTreeMap::values);
    pieces().for_each(|piece| storage.remove(&piece.name));
    let Some(closed) = closed else { return Ok(None) };
    let write = |path: &Path| write_new(storage, path, &closed.bytes);
    let saved = if closed.has_crashed {
        files::under_next_name(ring, 1, write).map(|((), path)| path)
    } else {
        let path = make_room(storage, ring);
        write(&path).map(|()| path)
    };
    if saved.is_err() {
        pieces().try_for_each(|piece| storage.write(&piece.name, &piece.bytes))?;
    }
    saved.map(Some)
}

/// Removes the oldest of the series `NAME_closed_0001`, ... if it is full, and returns the next name.
fn make_room(storage: &dyn Storage, ring: &Path) -> PathBuf {
    let prefix = format!("{}_closed_", ring.with_extension("").display());
    let numbered = |name: String| {
        let number: u32 = name.strip_prefix(&prefix)?.split('.').next()?.parse().ok()?;
        Some((u64::from(number), name))
    };
    let earlier: BTreeMap<u64, String> = storage.names().into_iter().filter_map(numbered).collect();
    for name in earlier.values().rev().skip(CLOSED_TABS_KEPT - 1) {
        tracing::info!("{name:?} has made room for a later run");
        storage.remove(name);
    }
    let number = earlier.keys().last().map_or(1, |last| last + 1);
    PathBuf::from(format!("{prefix}{number:04}")).with_added_extension(ring.extension().unwrap_or_default())
}
