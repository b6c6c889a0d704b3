//! What a ring asks of the copy that outlives its process.

use afteraction_format::{Block, Header};
use afteraction_store::RecordError;

/// Its trouble never ends the ring, which can still be dumped from memory.
pub(crate) trait RingCopy: Send {
    /// A keyframe begins a segment.
    fn append(&mut self, block: &Block, header: &Header);

    fn forget_oldest(&mut self);

    /// Puts other blocks in place of the oldest whole segment.
    fn thin_oldest(&mut self, header: Header, blocks: &[Block]);

    /// Whether another game has taken it for a dead one's. If so it is empty from now on, and wants all blocks again.
    fn take_vanishing(&mut self) -> bool {
        false
    }

    fn remove(self: Box<Self>);
}

pub(crate) fn warn_of_memory_only(error: &RecordError) {
    tracing::warn!("the ring buffer goes on in memory alone, where an abort or a kill loses it: {error}");
}
