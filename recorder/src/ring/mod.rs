//! The ring buffer: the latest blocks in memory, from which it is dumped, and a copy on the disk that outlives the process.
//!
//! A game that cannot be saved replays only from its start. Its ring therefore thins an old segment, where another forgets it.

mod folder;
mod leftovers;

use std::collections::VecDeque;
use std::path::PathBuf;

use afteraction_format::{Block, BlockKind, Header, Span};
use afteraction_store::{Destination, NewRecording, ReplayError};
pub(crate) use folder::{RingFolder, warn_of_memory_only};
pub(crate) use leftovers::save_leftovers;

use crate::error::Result;
use crate::{Extent, files};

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
    folder: Option<RingFolder>,
    /// The folder is then all that there is of what was to be kept.
    has_last_dump_failed: bool,
}

impl Ring {
    pub fn new(header: Header, path: PathBuf, keep: Extent, folder: Option<RingFolder>) -> Self {
        let (past, segments) = Default::default();
        Self { header, path, keep, past, segments, bytes: 0, now_ns: 0, folder, has_last_dump_failed: false }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, block: Block) {
        if block.frame.kind == BlockKind::KEYFRAME {
            let start = block.frame.span;
            self.segments.push_back(Segment { start, blocks: Vec::new(), bytes: 0, thin: Vec::new() });
        }
        let Some(segment) = self.segments.back_mut() else { return };
        self.folder.iter_mut().for_each(|folder| folder.append(&block, &self.header));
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
            return self.folder.iter_mut().for_each(RingFolder::forget_oldest);
        }
        let is_first = self.past.is_empty();
        let lasts = |block: &Block| match block.frame.kind {
            BlockKind::KEYFRAME => is_first,
            kind => kind == BlockKind::TAG,
        };
        let kept: Vec<Block> = blocks.into_iter().filter(lasts).chain(thin).collect();
        if let Some(folder) = &mut self.folder {
            folder.thin_oldest(Header { start, ..self.header.clone() }, &kept);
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
        let write = |path: &_| self.write_to(&Destination::new(path)).map_err(files::refusal(path));
        let dumped = files::under_next_name(&self.path, 1, write);
        self.has_last_dump_failed = dumped.is_err();
        dumped.map(|((), path)| path)
    }

    fn write_to(&self, destination: &Destination) -> Result<(), ReplayError> {
        let oldest = self.segments.front().filter(|_| self.past.is_empty());
        let start = oldest.map_or(self.header.start, |oldest| oldest.start);
        let header = Header { id: afteraction_store::new_id(), start, ..self.header.clone() };
        let mut file = NewRecording::create(destination, header)?;
        let recent = self.segments.iter().flat_map(|segment| &segment.blocks);
        self.past.iter().chain(recent).try_for_each(|block| file.append(block))?;
        file.finish()
    }

    pub fn finish(self) {
        if let Some(folder) = self.folder.filter(|_| !self.has_last_dump_failed) {
            folder.remove();
        }
    }
}
