//! The interface of the crates that read a recording block by block.

use std::path::Path;
use std::sync::Arc;

use afteraction_core::events::{Covered, Named};
use afteraction_core::saved::Keyframe;
use afteraction_format::{Block, BlockEntry, Header, Unpacker};

use crate::Recording;
use crate::error::Result;

/// A recording as it is stored.
pub trait Blocks {
    /// Its header.
    fn header(&self) -> &Header;
    /// The path that it was opened from.
    fn path(&self) -> &Path;
    /// The same, if it is a file.
    fn file_path(&self) -> Option<&Path>;
    /// Its length in bytes.
    fn size(&self) -> u64;
    /// Whether the run may have gone on: it was never closed and lacks its crash tail, or its last blocks are damaged.
    fn has_lost_end(&self) -> bool;
    /// Whether another handle comes from the same opening of its file.
    fn is_same_opening(&self, other: &Self) -> bool;
    /// All its blocks, in the order of the file.
    fn entries(&self) -> &[BlockEntry];
    /// Its blocks of ticks, in order.
    fn tick_entries(&self) -> &[BlockEntry];
    /// Its keyframe blocks, in order.
    fn keyframe_entries(&self) -> &[BlockEntry];
    /// Reads a block and checks its checksum.
    fn block(&self, entry: &BlockEntry) -> Result<Block>;
    /// The state in a keyframe block.
    fn keyframe_in(&self, entry: &BlockEntry) -> Result<Keyframe>;
    /// The keyframe at exactly this tick.
    fn keyframe_at(&self, tick: u64) -> Result<Option<Keyframe>>;
    /// The state that the game loaded just before this tick.
    fn restore_at(&self, tick: u64) -> Result<Option<Keyframe>>;
    /// The notes in one block of them, each with its tick.
    fn notes_in(&self, entry: &BlockEntry) -> Result<Vec<(u64, Named)>>;
    /// The feature combinations in one block of them.
    fn coverage_in(&self, entry: &BlockEntry) -> Result<Vec<Covered>>;
}

impl Blocks for Recording {
    fn header(&self) -> &Header {
        &self.0.header
    }

    fn path(&self) -> &Path {
        &self.0.source.path
    }

    fn file_path(&self) -> Option<&Path> {
        self.0.source.is_file.then(|| self.path())
    }

    fn size(&self) -> u64 {
        self.0.source.length
    }

    fn has_lost_end(&self) -> bool {
        self.0.has_lost_end
    }

    fn is_same_opening(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn entries(&self) -> &[BlockEntry] {
        &self.0.entries
    }

    fn tick_entries(&self) -> &[BlockEntry] {
        &self.0.ticks
    }

    fn keyframe_entries(&self) -> &[BlockEntry] {
        &self.0.keyframes
    }

    fn block(&self, entry: &BlockEntry) -> Result<Block> {
        self.0.block(entry)
    }

    fn keyframe_in(&self, entry: &BlockEntry) -> Result<Keyframe> {
        self.0.keyframe(entry)
    }

    fn keyframe_at(&self, tick: u64) -> Result<Option<Keyframe>> {
        self.0.keyframe_at(tick)
    }

    fn restore_at(&self, tick: u64) -> Result<Option<Keyframe>> {
        self.0.restore_at(tick)
    }

    fn notes_in(&self, entry: &BlockEntry) -> Result<Vec<(u64, Named)>> {
        self.0.decode(entry, |block| Unpacker::default().notes(block))
    }

    fn coverage_in(&self, entry: &BlockEntry) -> Result<Vec<Covered>> {
        self.0.decode(entry, |block| Unpacker::default().coverage(block))
    }
}
