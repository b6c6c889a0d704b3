//! The ring buffer: the latest blocks in memory, from which it is dumped, and a copy on the disk or in a storage that outlives the process.
//!
//! A game that cannot be saved replays only from its start. Its ring therefore thins an old segment, where another forgets it.

mod copy;
mod folder;
mod leftovers;
mod stored;
mod stored_leftovers;

use std::collections::VecDeque;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use afteraction_format::{Block, BlockKind, Header, Span};
use afteraction_store::{Destination, NewRecording, ReplayError};
pub(crate) use copy::{RingCopy, warn_of_memory_only};
pub(crate) use folder::RingFolder;
pub(crate) use leftovers::save_leftovers;
pub(crate) use stored::{StoredRing, StoredTail};
pub(crate) use stored_leftovers::save_stored_leftovers;

use crate::error::Result;
use crate::{Extent, Storage, files};

/// A keyframe and the blocks up to the next, which together replay alone.
struct Segment {
    start: Span,
    blocks: Vec<Block>,
    bytes: u64,
    /// Its ticks with their inputs and hashes alone, if they are to outlast it.
    thin: Vec<Block>,
}

pub(crate) struct Ring {
    header: Header,
    path: PathBuf,
    keep: Extent,
    /// What is left of the segments that were thinned.
    past: Vec<Block>,
    segments: VecDeque<Segment>,
    bytes: u64,
    now_ns: u64,
    copy: Option<Box<dyn RingCopy>>,
    /// Where its dumps go, if not into files.
    storage: Option<Arc<dyn Storage>>,
    /// The copy is then all that there is of what was to be kept.
    has_last_dump_failed: bool,
}

impl Ring {
    pub fn new(
        header: Header,
        path: PathBuf,
        keep: Extent,
        copy: Option<Box<dyn RingCopy>>,
        storage: Option<Arc<dyn Storage>>,
    ) -> Self {
        let (past, segments) = Default::default();
        Self {
            header,
            path,
            keep,
            past,
            segments,
            bytes: 0,
            now_ns: 0,
            copy,
            storage,
            has_last_dump_failed: false,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Writes the copy anew, if it has gone.
    fn mend_copy(&mut self) {
        let Some(copy) = &mut self.copy else { return };
        if !copy.take_vanishing() {
            return;
        }
        if let Some(first) = self.past.first() {
            copy.append(first, &self.header);
            copy.thin_oldest(self.header.clone(), &self.past);
        }
        let recent = self.segments.iter().flat_map(|segment| &segment.blocks);
        recent.for_each(|block| copy.append(block, &self.header));
    }

    pub fn append(&mut self, block: Block) {
        self.mend_copy();
        if block.frame.kind == BlockKind::KEYFRAME {
            let start = block.frame.span;
            self.segments.push_back(Segment { start, blocks: Vec::new(), bytes: 0, thin: Vec::new() });
        }
        let Some(segment) = self.segments.back_mut() else { return };
        self.copy.iter_mut().for_each(|copy| copy.append(&block, &self.header));
        self.now_ns = self.now_ns.max(block.frame.span.end_ns());
        self.bytes += block.bytes.len() as u64;
        segment.bytes += block.bytes.len() as u64;
        segment.blocks.push(block);
        // A time is a minimum to keep and a size a maximum, but some ticks always stay.
        while let Some(second) = self.segments.get(1).filter(|second| second.start.start_ns < self.now_ns)
            && self.keep.is_reached(self.now_ns - second.start.start_ns, self.bytes, 1)
        {
            self.evict_oldest();
        }
    }

    /// Takes blocks that stand for the ticks of the newest segment once that has grown old.
    pub fn keep_for_the_past(&mut self, blocks: Vec<Block>) {
        if let Some(newest) = self.segments.back_mut() {
            newest.thin.extend(blocks);
        }
    }

    fn evict_oldest(&mut self) {
        let Some(Segment { start, blocks, bytes, thin }) = self.segments.pop_front() else { return };
        self.bytes -= bytes;
        if thin.is_empty() {
            return self.copy.iter_mut().for_each(|copy| copy.forget_oldest());
        }
        let is_first = self.past.is_empty();
        let lasts = |block: &Block| match block.frame.kind {
            BlockKind::KEYFRAME => is_first,
            kind => kind == BlockKind::TAG,
        };
        let kept: Vec<Block> = blocks.into_iter().filter(lasts).chain(thin).collect();
        if let Some(copy) = &mut self.copy {
            copy.thin_oldest(Header { start, ..self.header.clone() }, &kept);
        }
        self.past.extend(kept);
    }

    /// Segments are evicted whole, so none should be a large share of the ring.
    pub fn wants_keyframe_after(&self) -> Option<u64> {
        let is_long = |last: &Segment| self.keep.is_reached(self.now_ns - last.start.start_ns, last.bytes, 4);
        let last = self.segments.back().filter(|last| last.start.start_ns < self.now_ns && is_long(last));
        last.map(|last| last.start.first_tick)
    }

    pub fn dump(&mut self) -> Result<PathBuf> {
        let dumped = match &self.storage {
            Some(storage) => self.to_bytes().map_err(files::refusal(&self.path)).and_then(|bytes| {
                files::under_next_name(&self.path, 1, |path| stored::write_new(&**storage, path, &bytes))
            }),
            None => files::under_next_name(&self.path, 1, |path| {
                self.write_to(&Destination::new(path)).map_err(files::refusal(path))
            }),
        };
        self.has_last_dump_failed = dumped.is_err();
        dumped.map(|((), path)| path)
    }

    fn header_of_dump(&self) -> Header {
        let oldest = self.segments.front().filter(|_| self.past.is_empty());
        let start = oldest.map_or(self.header.start, |oldest| oldest.start);
        Header { id: afteraction_store::new_id(), start, ..self.header.clone() }
    }

    fn append_to(&self, dump: &mut NewRecording<impl Write>) -> Result<(), ReplayError> {
        let recent = self.segments.iter().flat_map(|segment| &segment.blocks);
        self.past.iter().chain(recent).try_for_each(|block| dump.append(block))
    }

    fn write_to(&self, destination: &Destination) -> Result<(), ReplayError> {
        let mut dump = NewRecording::create(destination, self.header_of_dump())?;
        self.append_to(&mut dump)?;
        dump.finish()
    }

    fn to_bytes(&self) -> Result<Vec<u8>, ReplayError> {
        let mut dump = NewRecording::in_memory(&self.path, self.header_of_dump())?;
        self.append_to(&mut dump)?;
        dump.into_bytes()
    }

    pub fn finish(self) {
        if let Some(copy) = self.copy.filter(|_| !self.has_last_dump_failed) {
            copy.remove();
        }
    }
}
