//! A ring's copy in a [`Storage`], which cannot append: an entry for each block, and one for each write to the crash tail.
//!
//! Their names are `RING.ring/RUN/SEGMENT.PIECE` and `RING.ring/RUN/tail.PIECE`. A segment's pieces, joined, are what its file would be.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::sync::Arc;

use afteraction_format::{Block, BlockKind, FileWriter, Header, Packer, RecordingId};
use afteraction_store::{RecordError, ring_path};

use super::copy::{RingCopy, warn_of_memory_only};
use crate::Storage;
use crate::error::Result;

pub(super) const TAIL: &str = "tail";

pub(super) fn prefix_of_ring(ring: &Path) -> String {
    format!("{}/", ring_path(ring).display())
}

fn prefix_of_run(ring: &Path, run: RecordingId) -> String {
    format!("{}{run}/", prefix_of_ring(ring))
}

/// Writes a dump under a name that must be free.
pub(super) fn write_new(storage: &dyn Storage, path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.to_string_lossy().into_owned();
    if storage.names().contains(&name) {
        return Err(RecordError::Exists { path: path.to_owned() });
    }
    Ok(storage.write(&name, bytes)?)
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
        Ok(self.storage.write(&self.name(segment, 0), piece.sink())?)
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
            Ok(copy.storage.write(&copy.name(segment, piece), &block.bytes)?)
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
        let names = self.storage.names();
        names.iter().filter(|name| name.starts_with(&self.prefix)).for_each(|name| self.storage.remove(name));
    }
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
