//! Holds the one decoded block that a reader is in, so memory does not grow with a recording.

use afteraction_core::events::envelope;
use afteraction_core::value::Columns;
use afteraction_core::{Envelope, Value, ValueError};
use afteraction_format::{Slot, TickBlock, Unpacker};

use crate::Recording;
use crate::error::{ReplayError, Result};

/// See the module's documentation.
pub struct TickCursor {
    recording: Recording,
    unpacker: Unpacker,
    block: TickBlock,
}

impl TickCursor {
    /// A cursor that is in no block yet.
    pub fn new(recording: &Recording) -> Self {
        Self { recording: recording.clone(), unpacker: Unpacker::default(), block: TickBlock::default() }
    }

    /// Moves to the block that has a tick.
    #[inline]
    pub fn block(&mut self, tick: u64) -> Result<&mut TickBlock> {
        if !self.block.span().range().contains(&tick) {
            self.load(tick)?;
        }
        Ok(&mut self.block)
    }

    /// The block that it is in.
    #[inline]
    pub fn current(&self) -> &TickBlock {
        &self.block
    }

    fn load(&mut self, tick: u64) -> Result<()> {
        let contents = &*self.recording.0;
        let next = contents.ticks.get(contents.ticks.partition_point(|entry| entry.span.end_tick() <= tick));
        let Some(entry) = next.filter(|entry| entry.span.first_tick <= tick) else {
            let gap = self.recording.gaps().find(|gap| gap.contains(&tick));
            return Err(gap.map_or_else(|| contents.out_of_range(tick), |ticks| ReplayError::Gap { ticks }));
        };
        // Freed only afterwards, its memory serves the new values, and does not go back to the system.
        let _old = std::mem::take(&mut self.block);
        self.block = contents.decode(entry, |block| self.unpacker.ticks(block))?;
        Ok(())
    }

    /// The values of one type in the current block.
    #[inline]
    pub fn values(&mut self, stream: u16) -> Result<&mut Columns> {
        let span = self.block.span();
        self.block.values(stream).map_err(self.recording.0.source.damaged(span))
    }

    /// Their shapes alone, as [`TickBlock::schema`] gives them.
    pub fn schema(&self, stream: u16) -> Result<Columns> {
        self.block.schema(stream).map_err(self.recording.0.source.damaged(self.block.span()))
    }

    /// Reads a message of a tick in the current block.
    #[inline]
    pub fn read<T>(
        &mut self,
        tick: u64,
        slot: Slot,
        read: impl FnOnce(&mut Columns, usize) -> std::result::Result<T, ValueError>,
    ) -> Result<T> {
        read(self.values(slot.stream)?, slot.row as usize).map_err(|cause| ReplayError::Message {
            name: self.block.type_name(slot.stream).to_string(),
            tick,
            cause,
        })
    }

    /// The value of a message of a tick in the current block.
    pub fn value(&mut self, tick: u64, slot: Slot) -> Result<Value> {
        self.read(tick, slot, Columns::value)
    }

    /// The envelope of a message of a tick in the current block.
    #[inline(always)]
    pub fn envelope(&self, tick: u64, slot: Slot) -> Envelope {
        let seq = self.block.info(tick).first_seq.wrapping_add(slot.offset.into());
        let distance = self.block.cause_distance(slot);
        let cause = seq.checked_sub(distance.into()).filter(|_| distance != 0);
        envelope(tick, seq, self.block.sender(slot), self.block.actor(slot), cause)
    }
}
