//! Messages on their way to another bus, in the columns that recordings use.

use afteraction_core::ValueError;
use afteraction_core::limits::{MAX_MESSAGES_PER_TICK, MAX_TYPES};
use afteraction_core::value::Columns;

use crate::error::{FormatError, Result, within};
use crate::values;
use crate::wire::{Budget, Payload, Reader};

const ITEMS: &str = "items in one packet";

/// One message of a [`Packet`].
#[derive(Clone, Debug)]
pub struct PacketEntry {
    /// The index of its type in the packet.
    pub stream: usize,
    /// Its place among that type's values.
    pub row: usize,
    /// The name of the actor that it is about, or nothing.
    pub actor: String,
    /// The peer that it is relayed for, or 0.
    pub peer: u32,
}

/// Some messages of one tick. It describes itself.
#[derive(Debug, Default)]
pub struct Packet {
    /// The sender's tick, if they belong to one.
    pub tick: Option<u64>,
    /// Each type's name and values.
    pub streams: Vec<(String, Columns)>,
    /// The messages, in order.
    pub entries: Vec<PacketEntry>,
    /// How many items it decoded to.
    pub items: usize,
}

impl Packet {
    /// Adds a message. After an error the packet must be discarded.
    pub fn push(
        &mut self,
        (name, actor, peer): (&str, &str, u32),
        write: impl FnOnce(&mut Columns) -> std::result::Result<(), ValueError>,
    ) -> std::result::Result<(), ValueError> {
        let stream = self.streams.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.streams.push((name.to_owned(), Columns::default()));
            self.streams.len() - 1
        });
        let values = &mut self.streams[stream].1;
        self.entries.push(PacketEntry { stream, row: values.rows(), actor: actor.to_owned(), peer });
        write(values)
    }

    /// The bytes that its values and entries hold, to which its length is roughly proportional.
    pub fn weight(&self) -> usize {
        let values: usize = self.streams.iter().map(|(_, columns)| columns.bytes()).sum();
        let entries: usize = self.entries.iter().map(|entry| entry.actor.len() + 3).sum();
        values + entries
    }

    /// Its bytes.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let out = &mut Payload { bytes: Vec::with_capacity(self.weight() + 256), ..Payload::default() };
        out.varint(self.tick.map_or(0, |tick| tick.wrapping_add(1)));
        out.count(self.entries.len());
        for entry in &self.entries {
            out.count(entry.stream);
            out.name(&entry.actor)?;
            out.varint(entry.peer.into());
        }
        for (name, columns) in &self.streams {
            out.name(name)?;
            values::write(out, columns, None)?;
        }
        Ok(std::mem::take(&mut out.bytes))
    }

    /// Reads one of at most `limit` items, since a few bytes can claim millions.
    pub fn decode(bytes: &[u8], limit: usize) -> Result<Self> {
        let (input, budget) = (&mut Reader(bytes), &mut Budget::of_items(limit));
        let (mut packet, mut rows) =
            (Self { tick: input.varint()?.checked_sub(1), ..Self::default() }, Vec::new());
        for _ in 0..input.count(MAX_MESSAGES_PER_TICK, "messages in one packet")? {
            let stream = input.count(rows.len().min(MAX_TYPES), "types in one packet so far")?;
            rows.resize(rows.len().max(stream + 1), 0);
            let (actor, peer) = (input.name()?.to_owned(), input.varint()? as u32);
            packet.entries.push(PacketEntry { stream, row: rows[stream], actor, peer });
            rows[stream] += 1;
        }
        let spent = budget.items;
        for rows in rows {
            let name = input.name()?.to_owned();
            let values = values::read(input, budget, rows, None).map_err(|error| match error {
                FormatError::PastLimit { .. } => FormatError::PastLimit { what: ITEMS, limit },
                error => error,
            })?;
            packet.streams.push((name, values));
        }
        let shapes: usize = packet.streams.iter().map(|(_, values)| values.shapes().len()).sum();
        packet.items = within(budget.items - spent + shapes, limit, ITEMS)?;
        Ok(packet)
    }
}
