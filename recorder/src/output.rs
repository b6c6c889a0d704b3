//! Where finished blocks go: a file, any writer, or a ring in memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use afteraction_format::{Block, BlockKind, FileWriter, Header, Packer, Span};

use crate::error::Result;
use crate::{Extent, files};

/// A file that is synced now and then, when it is flushed.
pub(crate) struct SyncedFile {
    file: File,
    interval: Duration,
    synced: Instant,
}

impl SyncedFile {
    pub fn new(file: File, interval: Duration) -> Self {
        Self { file, interval, synced: Instant::now() }
    }
}

/// Devices and pipes cannot be synced, and need not be.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    file.sync_data()
        .or_else(|error| if error.kind() == io::ErrorKind::InvalidInput { Ok(()) } else { Err(error) })
}

impl Write for SyncedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.synced.elapsed() >= self.interval {
            self.synced = Instant::now();
            sync(&self.file)?;
        }
        Ok(())
    }
}

pub(crate) enum Output {
    File(FileWriter<SyncedFile>),
    Writer(FileWriter<Box<dyn Write + Send>>),
    Ring(Ring),
}

impl Output {
    pub fn append(&mut self, block: Block) -> io::Result<()> {
        match self {
            Self::File(writer) => writer.append(&block).and_then(|()| writer.sink().flush()),
            Self::Writer(writer) => writer.append(&block).and_then(|()| writer.sink().flush()),
            Self::Ring(ring) => {
                ring.append(block);
                Ok(())
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::File(writer) => writer.bytes(),
            Self::Writer(writer) => writer.bytes(),
            Self::Ring(ring) => ring.bytes,
        }
    }

    /// Returns the final length.
    pub fn finish(self, packer: &mut Packer) -> io::Result<u64> {
        match self {
            Self::File(writer) => {
                writer.finish(packer).and_then(|(sink, bytes)| sync(&sink.file).map(|()| bytes))
            }
            Self::Writer(writer) => writer.finish(packer).map(|(_, bytes)| bytes),
            Self::Ring(_) => Ok(0),
        }
    }
}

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
}

impl Ring {
    pub fn new(header: Header, path: PathBuf, keep: Extent) -> Self {
        Self { header, path, keep, segments: VecDeque::new(), bytes: 0, now_ns: 0 }
    }

    fn append(&mut self, block: Block) {
        if block.frame.kind == BlockKind::KEYFRAME {
            self.segments.push_back(Segment { start: block.frame.span, blocks: Vec::new(), bytes: 0 });
        }
        let Some(segment) = self.segments.back_mut() else { return };
        self.now_ns = self.now_ns.max(block.frame.span.end_ns());
        self.bytes += block.bytes.len() as u64;
        segment.bytes += block.bytes.len() as u64;
        segment.blocks.push(block);
        // A time is a minimum to keep and a size a maximum, but some ticks always stay.
        while let Some(second) = self.segments.get(1).filter(|second| second.start.start_ns < self.now_ns)
            && self.keep.is_reached(self.now_ns - second.start.start_ns, self.bytes, 1)
        {
            self.bytes -= self.segments.pop_front().map_or(0, |oldest| oldest.bytes);
        }
    }

    /// Segments are evicted whole, so none should be a large share of the ring.
    pub fn wants_keyframe(&self) -> bool {
        let is_long = |last: &Segment| self.keep.is_reached(self.now_ns - last.start.start_ns, last.bytes, 4);
        self.segments.back().is_some_and(|last| last.start.start_ns < self.now_ns && is_long(last))
    }

    pub fn dump(&self, packer: &mut Packer) -> Result<PathBuf> {
        let start = self.segments.front().map_or(self.header.start, |oldest| oldest.start);
        let (file, path) = files::create_next(&self.path, 1)?;
        let mut writer = FileWriter::new(
            file,
            Header { id: afteraction_store::new_id(), start, ..self.header.clone() },
            packer,
        )?;
        self.segments
            .iter()
            .flat_map(|segment| &segment.blocks)
            .try_for_each(|block| writer.append(block))?;
        sync(&writer.finish(packer)?.0)?;
        Ok(path)
    }
}
