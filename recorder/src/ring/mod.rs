//! The ring buffer: the latest blocks in memory, from which it is dumped, and a copy on the disk that outlives the process.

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
}

pub(crate) struct Ring {
    header: Header,
    path: PathBuf,
    keep: Extent,
    segments: VecDeque<Segment>,
    bytes: u64,
    now_ns: u64,
    folder: Option<RingFolder>,
    /// The folder is then all that there is of what was to be kept.
    has_last_dump_failed: bool,
}

impl Ring {
    pub fn new(header: Header, path: PathBuf, keep: Extent, folder: Option<RingFolder>) -> Self {
        let segments = VecDeque::new();
        Self { header, path, keep, segments, bytes: 0, now_ns: 0, folder, has_last_dump_failed: false }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, block: Block) {
        if block.frame.kind == BlockKind::KEYFRAME {
            self.segments.push_back(Segment { start: block.frame.span, blocks: Vec::new(), bytes: 0 });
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
            self.bytes -= self.segments.pop_front().map_or(0, |oldest| oldest.bytes);
            self.folder.iter_mut().for_each(RingFolder::forget_oldest);
        }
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
        let start = self.segments.front().map_or(self.header.start, |oldest| oldest.start);
        let header = Header { id: afteraction_store::new_id(), start, ..self.header.clone() };
        let mut file = NewRecording::create(destination, header)?;
        self.segments.iter().flat_map(|segment| &segment.blocks).try_for_each(|block| file.append(block))?;
        file.finish()
    }

    pub fn finish(self) {
        if let Some(folder) = self.folder.filter(|_| !self.has_last_dump_failed) {
            folder.remove();
        }
    }
}
