//! A run of ticks with their messages, hashes and externals, as one block holds it.

mod builder;
mod causes;
mod codec;

use std::ops::Range;
use std::sync::Arc;

use afteraction_core::events::Named;
use afteraction_core::value::Columns;
use afteraction_core::{ActorId, Sender};
pub(crate) use builder::actors_in;
pub use builder::{SenderCode, TickBlockBuilder};

use crate::error::Result;
use crate::frame::Span;
use crate::wire::Budget;

/// Ticks in one block.
pub const MAX_TICKS_PER_BLOCK: usize = 4096;

/// What is known of one tick apart from its messages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TickInfo {
    /// Its length.
    pub dt_ns: u64,
    /// The sequence number of its first message, stored or not.
    pub first_seq: u64,
    /// Whether only its inputs were saved, because the process died before the rest was.
    pub lacks_derived: bool,
    /// Whether it died halfway.
    pub died: bool,
}

#[derive(Clone, Debug)]
struct TickRow {
    info: TickInfo,
    messages: Range<usize>,
    /// Where its hashes start, if it has any.
    hashes: Option<usize>,
}

/// The messages of one type.
#[derive(Clone, Debug)]
struct Stream {
    name: Arc<str>,
    /// Indices into the block's actors, from 1; 0 for none.
    actors: Vec<u32>,
    senders: Vec<u32>,
    cause_distances: Vec<u32>,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    /// Still in the payload: a seek needs only inputs, and a filter only its type.
    Packed(Range<usize>),
    Unpacked(Columns),
}

/// Where a stored message is.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The index of its type in this block.
    pub stream: u16,
    /// Its place among the messages of its type.
    pub row: u32,
    /// Its place among the messages of its tick, omitted ones included.
    pub offset: u32,
}

/// See the module's documentation.
#[derive(Clone, Debug, Default)]
pub struct TickBlock {
    span: Span,
    ticks: Vec<TickRow>,
    part_count: usize,
    hashes: Vec<u32>,
    actors: Vec<ActorId>,
    /// Sorted by id.
    names: Vec<(ActorId, Arc<str>)>,
    senders: Vec<Sender>,
    slots: Vec<Slot>,
    streams: Vec<Stream>,
    externals: Vec<(u64, Named)>,
    payload: Vec<u8>,
    budget: Budget,
}

impl TickBlock {
    /// The ticks that it covers. Methods that take a tick expect one of these.
    pub fn span(&self) -> Span {
        self.span
    }

    fn row(&self, tick: u64) -> &TickRow {
        &self.ticks[(tick - self.span.first_tick) as usize]
    }

    /// What is known of a tick.
    pub fn info(&self, tick: u64) -> TickInfo {
        self.row(tick).info
    }

    /// The hashes of the header's parts after a tick.
    pub fn hashes(&self, tick: u64) -> Option<&[u32]> {
        self.row(tick).hashes.map(|start| &self.hashes[start..start + self.part_count])
    }

    /// A tick's externals.
    pub fn externals(&self, tick: u64) -> impl Iterator<Item = &Named> {
        let start = self.externals.partition_point(|(other, _)| *other < tick);
        self.externals[start..].iter().take_while(move |(other, _)| *other == tick).map(|(_, named)| named)
    }

    /// The indices of a tick's messages.
    #[inline]
    pub fn messages(&self, tick: u64) -> Range<usize> {
        self.row(tick).messages.clone()
    }

    /// Where a message is.
    #[inline]
    pub fn slot(&self, message: usize) -> Slot {
        self.slots[message]
    }

    /// The names of its message types, by stream.
    pub fn type_names(&self) -> impl ExactSizeIterator<Item = &Arc<str>> {
        self.streams.iter().map(|stream| &stream.name)
    }

    /// The name of a stream's type.
    #[inline]
    pub fn type_name(&self, stream: u16) -> &Arc<str> {
        &self.streams[usize::from(stream)].name
    }

    /// The actor that a message is about.
    #[inline]
    pub fn actor(&self, slot: Slot) -> Option<ActorId> {
        let index = self.streams[usize::from(slot.stream)].actors[slot.row as usize];
        self.actors.get((index as usize).wrapping_sub(1)).copied()
    }

    /// The stable name of an actor that the block mentions.
    pub fn name_of(&self, actor: ActorId) -> Option<&Arc<str>> {
        self.names.binary_search_by_key(&actor, |(id, _)| *id).ok().map(|index| &self.names[index].1)
    }

    /// The actors that it mentions and that have stable names.
    pub fn names(&self) -> &[(ActorId, Arc<str>)] {
        &self.names
    }

    /// Who sent a message.
    #[inline(always)]
    pub fn sender(&self, slot: Slot) -> Sender {
        let code = self.streams[usize::from(slot.stream)].senders[slot.row as usize] as usize;
        match code {
            0 => self.actor(slot).map_or(Sender::Game, Sender::Actor),
            _ if code % 2 == 1 => Sender::Actor(self.actors[code / 2]),
            _ => self.senders[code / 2 - 1].clone(),
        }
    }

    /// The peer that a message came from, if it is an input.
    #[inline]
    pub fn peer(&self, slot: Slot) -> Option<u32> {
        let code = self.streams[usize::from(slot.stream)].senders[slot.row as usize] as usize;
        match self.senders.get((code / 2).wrapping_sub(1)) {
            Some(Sender::Input { peer }) if code.is_multiple_of(2) => Some(*peer),
            _ => None,
        }
    }

    /// How many messages back a message's cause is; 0 for none.
    #[inline]
    pub fn cause_distance(&self, slot: Slot) -> u32 {
        self.streams[usize::from(slot.stream)].cause_distances[slot.row as usize]
    }

    /// The values of a stream, decoded on first use.
    #[inline]
    pub fn values(&mut self, stream: u16) -> Result<&mut Columns> {
        if let Values::Packed(range) = &self.streams[usize::from(stream)].values {
            self.unpack(usize::from(stream), range.clone())?;
        }
        match &mut self.streams[usize::from(stream)].values {
            Values::Unpacked(columns) => Ok(columns),
            Values::Packed(_) => unreachable!("it was just unpacked"),
        }
    }

    /// The values of a stream, if they have been decoded.
    #[inline]
    pub fn decoded(&self, stream: u16) -> Option<&Columns> {
        self.streams[usize::from(stream)].unpacked()
    }

    /// The uncompressed bytes of a stream's values, as read from a file and until they are decoded.
    pub fn packed_bytes(&self, stream: u16) -> &[u8] {
        match &self.streams[usize::from(stream)].values {
            Values::Packed(range) => &self.payload[range.clone()],
            Values::Unpacked(_) => &[],
        }
    }
}

impl Stream {
    #[inline]
    fn unpacked(&self) -> Option<&Columns> {
        match &self.values {
            Values::Unpacked(columns) => Some(columns),
            Values::Packed(_) => None,
        }
    }
}
