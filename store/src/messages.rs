//! Reads a recording's messages one by one.

use std::ops::{Range, RangeBounds};

use afteraction_core::value::Strictness;
use afteraction_core::{ActorId, Envelope, Value};
use afteraction_format::Slot;
use serde::de::DeserializeOwned;

use crate::Recording;
use crate::cursor::TickCursor;
use crate::error::{ReplayError, Result};

/// The messages of some ticks. Each borrows the reader, so this is a loop and not an `Iterator`:
/// `while let Some(message) = messages.next_message()? { .. }`.
pub struct RecordedMessages {
    cursor: TickCursor,
    ticks: Range<u64>,
    tick: u64,
    unread: Range<usize>,
}

impl RecordedMessages {
    fn new(recording: &Recording, ticks: Range<u64>) -> Self {
        Self { cursor: TickCursor::new(recording), tick: ticks.start, ticks, unread: 0..0 }
    }

    /// The next message, the bus's own `aa.` ones included. Ticks that a recovered recording has
    /// lost are passed over.
    #[inline]
    pub fn next_message(&mut self) -> Result<Option<RecordedMessage<'_>>> {
        if self.unread.is_empty() {
            self.find_next_tick()?;
        }
        let slot = self.unread.next().map(|index| self.cursor.current().slot(index));
        Ok(slot.map(|slot| RecordedMessage { cursor: &mut self.cursor, tick: self.tick, slot }))
    }

    fn find_next_tick(&mut self) -> Result<()> {
        while self.unread.is_empty() && !self.ticks.is_empty() {
            match self.cursor.block(self.ticks.start) {
                Ok(block) => {
                    (self.tick, self.unread) = (self.ticks.start, block.messages(self.ticks.start));
                    self.ticks.start += 1;
                }
                Err(ReplayError::Gap { ticks }) => self.ticks.start = ticks.end,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// One stored message. Its value is decoded only when it is asked for.
pub struct RecordedMessage<'a> {
    cursor: &'a mut TickCursor,
    tick: u64,
    slot: Slot,
}

impl RecordedMessage<'_> {
    /// The registered name of its type.
    #[inline]
    pub fn type_name(&self) -> &str {
        self.cursor.current().type_name(self.slot.stream)
    }

    /// Its envelope.
    #[inline]
    pub fn envelope(&self) -> Envelope {
        self.cursor.envelope(self.tick, self.slot)
    }

    /// Whether it came from outside the game's logic.
    pub fn is_input(&self) -> bool {
        self.cursor.current().peer(self.slot).is_some()
    }

    /// The stable name of an actor that its envelope or value mentions.
    pub fn name_of(&self, actor: ActorId) -> Option<&str> {
        self.cursor.current().name_of(actor).map(|name| &**name)
    }

    /// Its value, without the game's types.
    pub fn value(&mut self) -> Result<Value> {
        self.cursor.value(self.tick, self.slot)
    }

    /// Its value as a Rust type, matching fields and variants by name.
    #[inline]
    pub fn decode<M: DeserializeOwned>(&mut self) -> Result<M> {
        self.cursor.read(self.tick, self.slot, |columns, row| columns.decode(row, Strictness::Stored))
    }

    /// The stored fields of its type that [`decode`](Self::decode) has lately had no place for.
    pub fn ignored_fields(&mut self) -> Result<Vec<String>> {
        Ok(self.cursor.values(self.slot.stream)?.ignored_fields())
    }
}

impl Recording {
    /// The messages of some ticks, in order. Ticks outside the recording have none.
    pub fn messages(&self, ticks: impl RangeBounds<u64>) -> RecordedMessages {
        RecordedMessages::new(self, self.clamp(ticks))
    }
}
