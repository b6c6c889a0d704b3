//! A recording block by block. These are functions, not methods, so that they stay out of the public API.

use std::path::Path;
use std::sync::Arc;

use afteraction_core::driver::{Covered, Keyframe, Named};
use afteraction_format::{Block, BlockEntry, Header, Unpacker};

use crate::Recording;
use crate::error::Result;

/// A recording's header.
pub fn header(recording: &Recording) -> &Header {
    &recording.0.header
}

/// The path that it was opened from.
pub fn path(recording: &Recording) -> &Path {
    &recording.0.source.path
}

/// The same, unless it is in memory.
pub fn file_path(recording: &Recording) -> Option<&Path> {
    recording.0.source.is_file().then(|| path(recording))
}

/// Its length in bytes.
pub fn length(recording: &Recording) -> u64 {
    recording.0.source.length
}

/// Whether the run may have gone on: it was never closed and lacks its crash tail, or its last blocks are damaged.
pub fn has_lost_end(recording: &Recording) -> bool {
    recording.0.has_lost_end
}

/// Whether two handles come from one opening of a file.
pub fn is_same_opening(a: &Recording, b: &Recording) -> bool {
    Arc::ptr_eq(&a.0, &b.0)
}

/// All its blocks, in the order of the file.
pub fn entries(recording: &Recording) -> &[BlockEntry] {
    &recording.0.entries
}

/// Its blocks of ticks, in order.
pub fn tick_entries(recording: &Recording) -> &[BlockEntry] {
    &recording.0.ticks
}

/// Its keyframe blocks, in order.
pub fn keyframes(recording: &Recording) -> &[BlockEntry] {
    &recording.0.keyframes
}

/// Reads a block and checks its checksum.
pub fn block(recording: &Recording, entry: &BlockEntry) -> Result<Block> {
    recording.0.block(entry)
}

/// The state in a keyframe block.
pub fn keyframe(recording: &Recording, entry: &BlockEntry) -> Result<Keyframe> {
    recording.0.keyframe(entry)
}

/// The keyframe at exactly this tick.
pub fn keyframe_at(recording: &Recording, tick: u64) -> Result<Option<Keyframe>> {
    recording.0.keyframe_at(tick)
}

/// The notes in one block of them, each with its tick.
pub fn notes(recording: &Recording, entry: &BlockEntry) -> Result<Vec<(u64, Named)>> {
    recording.0.decode(entry, |block| Unpacker::default().notes(block))
}

/// The feature combinations in one block of them.
pub fn coverage(recording: &Recording, entry: &BlockEntry) -> Result<Vec<Covered>> {
    recording.0.decode(entry, |block| Unpacker::default().coverage(block))
}
