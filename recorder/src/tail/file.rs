//! The crash tail's file.
//!
//! The file is a ring of extents. One is written over once all its ticks are in blocks, so the tail
//! stays a few pages long and costs one `write` a tick.

use std::collections::VecDeque;
use std::io::{self, Write};

use afteraction_store::disk::OutputFile;

const EXTENT_BYTES: u64 = 8 << 10;

struct Extent {
    offset: u64,
    capacity: u64,
    last_tick: u64,
}

pub(crate) struct TailFile {
    file: OutputFile,
    /// Oldest first; the last is being written.
    extents: VecDeque<Extent>,
    room: u64,
    length: u64,
}

impl TailFile {
    pub fn new(file: OutputFile) -> Self {
        Self { file, extents: VecDeque::new(), room: 0, length: 0 }
    }

    pub fn append(&mut self, record: &[u8], tick: u64, written_until: u64) -> io::Result<()> {
        let bytes = record.len() as u64;
        if bytes > self.room {
            let is_free = |extent: &Extent| extent.last_tick < written_until && extent.capacity >= bytes;
            let reused = self.extents.iter().position(is_free).and_then(|index| self.extents.remove(index));
            let extent = reused.unwrap_or_else(|| {
                let capacity = bytes.next_power_of_two().max(EXTENT_BYTES);
                self.length += capacity;
                Extent { offset: self.length - capacity, capacity, last_tick: tick }
            });
            self.file.seek_to(extent.offset)?;
            self.room = extent.capacity;
            self.extents.push_back(extent);
        }
        self.extents.back_mut().into_iter().for_each(|extent| extent.last_tick = tick);
        self.room -= bytes;
        self.file.write_all(record)
    }
}
