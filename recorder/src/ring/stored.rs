//! A ring's copy in a [`Storage`], which cannot append: an entry for each block, and one for each write to the crash tail.
//!
//! Their names are `RING.ring/RUN/SEGMENT.PIECE` and `RING.ring/RUN/tail.PIECE`. A segment's pieces, joined, are what its file would be.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_format::{Block, BlockKind, FileWriter, Header, Packer, RecordingId};
use afteraction_store::{RecordError, close_ring, ring_path};

use super::copy::{RingCopy, warn_of_memory_only};
use crate::error::Result;
use crate::{Storage, files};

/// Nearly every visit to a page ends with a closed tab, and a storage has only a few megabytes.
const LEFTOVERS_KEPT: usize = 5;
const TAIL: &str = "tail";

fn prefix_of_ring(ring: &Path) -> String {
    format!("{}/", ring_path(ring).display())
}

fn prefix_of_run(ring: &Path, run: RecordingId) -> String {
    format!("{}{run}/", prefix_of_ring(ring))
}

fn write(storage: &dyn Storage, name: &str, bytes: &[u8]) -> Result<()> {
    storage.write(name, bytes).map_err(|cause| RecordError::Create { path: name.into(), cause: cause.into() })
}

/// Writes a dump under a name that must be free.
pub(super) fn write_new(storage: &dyn Storage, path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.to_string_lossy().into_owned();
    if storage.names().contains(&name) {
        return Err(RecordError::Exists { path: path.to_owned() });
    }
    write(storage, &name, bytes)
}

pub(crate) struct StoredRing {
    storage: Arc<dyn Storage>,
    prefix: String,
    /// The number of each whole segment, and how many pieces it has.
    segments: VecDeque<(u64, u64)>,
    next_segment: u64,
    has_failed: bool,
}

impl StoredRing {
    pub fn new(storage: Arc<dyn Storage>, ring: &Path, run: RecordingId) -> Self {
        let prefix = prefix_of_run(ring, run);
        Self { storage, prefix, segments: VecDeque::new(), next_segment: 0, has_failed: false }
    }

    pub fn tail(&self) -> StoredTail {
        StoredTail {
            storage: self.storage.clone(),
            prefix: self.prefix.clone(),
            pieces: VecDeque::new(),
            next_piece: 0,
        }
    }

    fn name(&self, segment: u64, piece: u64) -> String {
        format!("{}{segment}.{piece}", self.prefix)
    }

    /// After a failure, what is there stays as it is.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if !self.has_failed
            && let Err(error) = work(self)
        {
            self.has_failed = true;
            warn_of_memory_only(&error);
        }
    }

    fn write_first_piece(&self, segment: u64, header: Header, blocks: &[Block]) -> Result<()> {
        let mut piece = FileWriter::new(Vec::new(), header, &mut Packer::default())?;
        blocks.iter().try_for_each(|block| piece.append(block))?;
        write(&*self.storage, &self.name(segment, 0), piece.sink())
    }

    /// Returns its number.
    fn remove_oldest(&mut self) -> Option<u64> {
        let (segment, pieces) = self.segments.pop_front()?;
        (0..pieces).rev().for_each(|piece| self.storage.remove(&self.name(segment, piece)));
        Some(segment)
    }
}

impl RingCopy for StoredRing {
    fn append(&mut self, block: &Block, header: &Header) {
        self.attempt(|copy| {
            if block.frame.kind == BlockKind::KEYFRAME {
                let segment = copy.next_segment;
                copy.next_segment += 1;
                copy.segments.push_back((segment, 1));
                let header = Header { start: block.frame.span, ..header.clone() };
                return copy.write_first_piece(segment, header, std::slice::from_ref(block));
            }
            let Some((segment, piece)) = copy.segments.pop_back() else { return Ok(()) };
            copy.segments.push_back((segment, piece + 1));
            write(&*copy.storage, &copy.name(segment, piece), &block.bytes)
        });
    }

    fn forget_oldest(&mut self) {
        if !self.has_failed {
            self.remove_oldest();
        }
    }

    fn thin_oldest(&mut self, header: Header, blocks: &[Block]) {
        self.attempt(|copy| {
            copy.remove_oldest().map_or(Ok(()), |segment| copy.write_first_piece(segment, header, blocks))
        });
    }

    /// A storage has no locks, so a second tab cannot tell that this one is alive.
    fn take_vanishing(&mut self) -> bool {
        let newest = self.segments.back().filter(|_| !self.has_failed);
        let has_vanished = newest
            .is_some_and(|&(segment, pieces)| self.storage.read(&self.name(segment, pieces - 1)).is_none());
        if has_vanished {
            while self.remove_oldest().is_some() {}
        }
        has_vanished
    }

    fn remove(self: Box<Self>) {
        remove_all(&*self.storage, &self.prefix);
    }
}

fn remove_all(storage: &dyn Storage, prefix: &str) {
    storage.names().iter().filter(|name| name.starts_with(prefix)).for_each(|name| storage.remove(name));
}

pub(crate) struct StoredTail {
    storage: Arc<dyn Storage>,
    prefix: String,
    /// The name of each, and its tick.
    pieces: VecDeque<(String, u64)>,
    next_piece: u64,
}

impl StoredTail {
    pub fn append(&mut self, records: &[u8], tick: u64, written_until: u64) -> io::Result<()> {
        self.forget_until(written_until);
        let name = format!("{}{TAIL}.{}", self.prefix, self.next_piece);
        self.next_piece += 1;
        self.storage.write(&name, records)?;
        self.pieces.push_back((name, tick));
        Ok(())
    }

    pub fn forget_until(&mut self, end: u64) {
        while let Some((name, _)) = self.pieces.pop_front_if(|(_, tick)| *tick < end) {
            self.storage.remove(&name);
        }
    }
}

/// The names of one run's pieces in their order, by segment. Those of the tail have none.
type Pieces = BTreeMap<Option<u64>, BTreeMap<u64, String>>;

/// The run, segment and piece in what follows a ring's prefix.
fn parse_name(name: &str) -> Option<(&str, Option<u64>, u64)> {
    let (run, place) = name.split_once('/')?;
    let (segment, piece) = place.split_once('.')?;
    let segment = if segment == TAIL { None } else { Some(segment.parse().ok()?) };
    Some((run, segment, piece.parse().ok()?))
}

/// Saves the rings of runs that never closed them, and returns the names of those dumps.
pub(crate) fn save_stored_leftovers(storage: &dyn Storage, ring: &Path) -> Vec<PathBuf> {
    let prefix = prefix_of_ring(ring);
    let mut runs: BTreeMap<String, Pieces> = BTreeMap::new();
    for name in storage.names() {
        if let Some((run, segment, piece)) = name.strip_prefix(&prefix).and_then(parse_name) {
            let run = runs.entry(format!("{prefix}{run}/")).or_default();
            run.entry(segment).or_default().insert(piece, name.clone());
        }
    }
    let saved = runs.into_iter().filter_map(|(run, pieces)| {
        let warn = |error: &_| tracing::warn!("an earlier run's ring buffer stays in {run:?}: {error}");
        let saved = save(storage, ring, pieces).inspect_err(warn).ok()?;
        remove_all(storage, &run);
        saved
    });
    saved.collect()
}

fn save(storage: &dyn Storage, ring: &Path, mut pieces: Pieces) -> Result<Option<PathBuf>> {
    let join = |pieces: BTreeMap<u64, String>| -> Vec<u8> {
        pieces.values().filter_map(|name| storage.read(name)).flatten().collect()
    };
    let tail = pieces.remove(&None).map(join).unwrap_or_default();
    // A tab that was closed just after another had taken its ring leaves only a tail, which cannot be read alone.
    if pieces.is_empty() {
        return Ok(None);
    }
    let closed =
        close_ring(ring, pieces.into_values().map(join).collect(), &tail).map_err(files::refusal(ring))?;
    let Some(bytes) = closed else { return Ok(None) };
    let name = make_room(storage, ring);
    write(storage, &name, &bytes)?;
    tracing::info!("an earlier run ended without closing its ring buffer, which is now {name:?}");
    Ok(Some(name.into()))
}

/// Removes the oldest of the series `NAME_closed_0001`, ... if it is full, and returns the next name.
fn make_room(storage: &dyn Storage, ring: &Path) -> String {
    let prefix = format!("{}_closed_", ring.with_extension("").display());
    let numbered = |name: String| {
        let number: u32 = name.strip_prefix(&prefix)?.split('.').next()?.parse().ok()?;
        Some((u64::from(number), name))
    };
    let earlier: BTreeMap<u64, String> = storage.names().into_iter().filter_map(numbered).collect();
    for name in earlier.values().rev().skip(LEFTOVERS_KEPT - 1) {
        tracing::info!("{name:?} has made room for a later run");
        storage.remove(name);
    }
    let number = earlier.keys().last().map_or(1, |last| last + 1);
    let name = PathBuf::from(format!("{prefix}{number:04}"));
    name.with_added_extension(ring.extension().unwrap_or_default()).to_string_lossy().into_owned()
}
