//! The bytes of a block of ticks. Each writing function has its reading twin right after it.

use std::ops::Range;

use afteraction_core::limits::{MAX_MESSAGES_PER_TICK, MAX_TYPES};
use afteraction_core::value::Columns;
use afteraction_core::{ActorId, Sender};

use super::{MAX_TICKS_PER_BLOCK, Slot, Stream, TickBlock, TickInfo, TickRow, Values, causes};
use crate::error::{FormatError, Result, ensure, within};
use crate::frame::{Block, BlockKind, Packer, Unpacker};
use crate::lanes::Lanes;
use crate::records::{read_by_tick, write_by_tick};
use crate::wire::{Payload, Reader};
use crate::{numbers, values};

const MAX_MESSAGES: usize = MAX_MESSAGES_PER_TICK + MAX_MESSAGES_PER_TICK / 4;
const MESSAGES: &str = "messages in one block";
const MAX_NAMES: usize = 1 << 20;

const HAS_HASHES: u8 = 1;
const LACKS_DERIVED: u8 = 2;
const DIED: u8 = 4;

impl Packer {
    /// A block of ticks.
    pub fn pack_ticks(&mut self, block: &TickBlock) -> Result<Block> {
        self.pack(BlockKind::TICKS, block.span, |out| {
            block.write_ticks(out)?;
            block.write_parties(out)?;
            block.write_order(out)?;
            for (stream, offsets) in block.streams.iter().zip(block.offsets()) {
                block.write_stream(out, stream, &offsets)?;
            }
            write_by_tick(out, &block.externals)
        })
    }
}

impl Unpacker {
    /// Reads a block of ticks. Its values are checked only when they are asked for.
    pub fn ticks(&mut self, stored: &Block) -> Result<TickBlock> {
        let payload = self.payload(stored)?;
        let mut block = TickBlock { span: stored.frame.span, ..TickBlock::default() };
        let input = &mut Reader(&payload);
        block.read_ticks(input)?;
        block.read_parties(input)?;
        for offsets in block.read_order(input)? {
            block.read_stream(input, &offsets, payload.len())?;
        }
        block.externals = read_by_tick(input, &mut block.budget)?;
        block.payload = payload;
        Ok(block)
    }
}

impl TickBlock {
    fn write_ticks(&self, out: &mut Payload) -> Result<()> {
        within(self.ticks.len(), MAX_TICKS_PER_BLOCK, "ticks in one block")?;
        let column = |field: fn(&TickRow) -> u64| self.ticks.iter().map(field).collect::<Vec<_>>();
        numbers::write(out, &column(|tick| tick.info.dt_ns), None)?;
        numbers::write(out, &column(|tick| tick.messages.len() as u64), None)?;
        // What the sequence numbers skip, which is 0 unless messages are omitted.
        let mut expected = 0u64;
        let skipped = self.ticks.iter().map(|tick| {
            let next = tick.info.first_seq.wrapping_add(tick.messages.len() as u64);
            tick.info.first_seq.wrapping_sub(std::mem::replace(&mut expected, next))
        });
        let skipped: Vec<u64> = skipped.collect();
        out.varint(skipped.first().copied().unwrap_or(0));
        numbers::write(out, skipped.get(1..).unwrap_or(&[]), None)?;
        let flags = |tick: &TickRow| {
            let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
            flag(tick.hashes.is_some(), HAS_HASHES)
                | flag(tick.info.lacks_derived, LACKS_DERIVED)
                | flag(tick.info.died, DIED)
        };
        numbers::write(out, &self.ticks.iter().map(flags).collect::<Vec<_>>(), None)?;

        // A hash is noise, so all that can be saved is its repetition.
        out.count(self.part_count);
        out.budget.charge_bytes(4 * self.hashes.len())?;
        for part in 0..self.part_count {
            let mut hashes: Vec<u32> =
                self.hashes.iter().skip(part).step_by(self.part_count).copied().collect();
            let changes: Vec<u8> = hashes.windows(2).map(|pair| u8::from(pair[0] != pair[1])).collect();
            numbers::write(out, &changes, None)?;
            hashes.dedup();
            out.bytes.extend(hashes.iter().flat_map(|hash| hash.to_le_bytes()));
        }
        Ok(())
    }

    fn read_ticks(&mut self, input: &mut Reader<'_>) -> Result<()> {
        let count = within(self.span.ticks as usize, MAX_TICKS_PER_BLOCK, "ticks in one block")?;
        ensure(count > 0 && self.span.first_tick < 1 << 63, "its ticks are out of range")?;
        let budget = &mut self.budget;
        let dts: Vec<u64> = numbers::read(input, budget, count, None)?;
        let message_counts: Vec<u64> = numbers::read(input, budget, count, None)?;
        let mut skipped = vec![input.varint()?];
        skipped.extend(numbers::read::<u64>(input, budget, count - 1, None)?);
        let flags: Vec<u8> = numbers::read(input, budget, count, None)?;
        self.part_count = input.count(MAX_TYPES, "parts")?;

        let (mut next_seq, mut first_message, mut hashed) = (0u64, 0, 0);
        for index in 0..count {
            let messages =
                within(message_counts[index].try_into().unwrap_or(usize::MAX), MAX_MESSAGES, MESSAGES)?;
            let end = within(first_message + messages, MAX_MESSAGES, MESSAGES)?;
            let (flags, first_seq) = (flags[index], next_seq.wrapping_add(skipped[index]));
            let (lacks_derived, died) = (flags & LACKS_DERIVED != 0, flags & DIED != 0);
            let hashes = (flags & HAS_HASHES != 0).then_some(hashed * self.part_count);
            let info = TickInfo { dt_ns: dts[index], first_seq, lacks_derived, died };
            self.ticks.push(TickRow { info, messages: first_message..end, hashes });
            (next_seq, first_message) = (first_seq.wrapping_add(messages as u64), end);
            hashed += usize::from(hashes.is_some());
        }

        ensure(hashed > 0 || self.part_count == 0, "it has parts, but no hashes")?;
        budget.charge_bytes(4 * hashed * self.part_count)?;
        self.hashes = vec![0; hashed * self.part_count];
        for part in 0..self.part_count {
            let changes: Vec<u8> = numbers::read(input, budget, hashed - 1, None)?;
            let mut hash = 0;
            for (index, changed) in std::iter::once(1).chain(changes).enumerate() {
                if changed != 0 {
                    hash = u32::from_le_bytes(input.array()?);
                }
                self.hashes[index * self.part_count + part] = hash;
            }
        }
        Ok(())
    }

    fn write_parties(&self, out: &mut Payload) -> Result<()> {
        out.count(self.actors.len());
        numbers::write(out, &self.actors.iter().map(|id| id.to_bits()).collect::<Vec<_>>(), None)?;
        out.count(within(self.names.len(), MAX_NAMES, "named actors in one block")?);
        numbers::write(out, &self.names.iter().map(|(id, _)| id.to_bits()).collect::<Vec<_>>(), None)?;
        self.names.iter().try_for_each(|(_, name)| out.name(name))?;
        out.count(self.senders.len());
        for sender in &self.senders {
            match sender {
                Sender::Input { peer } => out.varint(3 + u64::from(*peer)),
                Sender::Component(name) => {
                    out.varint(2);
                    out.name(name)?;
                }
                Sender::Bus => out.varint(1),
                _ => out.varint(0),
            }
        }
        Ok(())
    }

    fn read_parties(&mut self, input: &mut Reader<'_>) -> Result<()> {
        let count = input.count(2 * MAX_MESSAGES, "actors in one block")?;
        self.actors = numbers::read(input, &mut self.budget, count, None)?
            .into_iter()
            .map(ActorId::from_bits)
            .collect();
        let count = input.count(MAX_NAMES, "named actors in one block")?;
        for id in numbers::read(input, &mut self.budget, count, None)? {
            self.names.push((ActorId::from_bits(id), input.name()?.into()));
        }
        ensure(self.names.is_sorted_by_key(|(id, _)| *id), "its actors' names are out of order")?;
        for _ in 0..input.count(MAX_MESSAGES, "senders in one block")? {
            self.senders.push(match input.varint()? {
                0 => Sender::Game,
                1 => Sender::Bus,
                2 => Sender::Component(input.name()?.into()),
                code => {
                    let unknown = |_| FormatError::Unsupported { what: format!("sender kind {code}") };
                    Sender::Input { peer: (code - 3).try_into().map_err(unknown)? }
                }
            });
        }
        Ok(())
    }

    fn write_order(&self, out: &mut Payload) -> Result<()> {
        within(self.slots.len(), MAX_MESSAGES, MESSAGES)?;
        out.count(within(self.streams.len(), MAX_TYPES, "message types")?);
        numbers::write(out, &self.slots.iter().map(|slot| slot.stream).collect::<Vec<_>>(), None)?;
        let mut gaps = Vec::with_capacity(self.slots.len());
        for tick in &self.ticks {
            let mut expected = 0;
            let slots = self.slots[tick.messages.clone()].iter();
            gaps.extend(slots.map(|slot| {
                slot.offset.wrapping_sub(std::mem::replace(&mut expected, slot.offset.wrapping_add(1)))
            }));
        }
        numbers::write(out, &gaps, None)
    }

    /// For each stream, its messages' places in their ticks.
    fn offsets(&self) -> Vec<Vec<u32>> {
        let mut offsets: Vec<_> = self.streams.iter().map(|stream| vec![0; stream.actors.len()]).collect();
        self.slots.iter().for_each(|slot| offsets[usize::from(slot.stream)][slot.row as usize] = slot.offset);
        offsets
    }

    /// Returns the [`offsets`](Self::offsets).
    fn read_order(&mut self, input: &mut Reader<'_>) -> Result<Vec<Vec<u32>>> {
        let count = self.ticks.last().map_or(0, |tick| tick.messages.end);
        let mut offsets = vec![Vec::new(); input.count(MAX_TYPES, "message types")?];
        let streams: Vec<u16> = numbers::read(input, &mut self.budget, count, None)?;
        let gaps: Vec<u32> = numbers::read(input, &mut self.budget, count, None)?;
        let highest = streams.iter().copied().max();
        ensure(highest.is_none_or(|stream| usize::from(stream) < offsets.len()), "a message has no type")?;
        self.slots.reserve(count);
        for tick in &self.ticks {
            let mut expected = 0u32;
            let messages = streams[tick.messages.clone()].iter().zip(&gaps[tick.messages.clone()]);
            self.slots.extend(messages.map(|(&stream, &gap)| {
                let offset = expected.wrapping_add(gap);
                expected = offset.wrapping_add(1);
                let of_stream = &mut offsets[usize::from(stream)];
                of_stream.push(offset);
                Slot { stream, row: of_stream.len() as u32 - 1, offset }
            }));
        }
        Ok(offsets)
    }

    fn lanes(&self, stream: &Stream) -> Option<std::rc::Rc<Lanes>> {
        Lanes::new(stream.actors.clone(), self.actors.len() + 1)
    }

    fn write_stream(&self, out: &mut Payload, stream: &Stream, offsets: &[u32]) -> Result<()> {
        out.name(&stream.name)?;
        numbers::write(out, &stream.actors, None)?;
        numbers::write(out, &stream.senders, None)?;
        causes::write(out, &stream.cause_distances, offsets)?;
        out.section(|out| match &stream.values {
            Values::Unpacked(columns) => {
                ensure(columns.rows() == stream.actors.len(), "a message lacks its value")?;
                values::write(out, columns, self.lanes(stream))
            }
            Values::Packed(range) => {
                out.bytes.extend_from_slice(&self.payload[range.clone()]);
                Ok(())
            }
        })
    }

    fn read_stream(&mut self, input: &mut Reader<'_>, offsets: &[u32], payload_length: usize) -> Result<()> {
        let name = input.name()?.into();
        let mut column = || numbers::read::<u32>(input, &mut self.budget, offsets.len(), None);
        let (actors, senders) = (column()?, column()?);
        let cause_distances = causes::read(input, &mut self.budget, offsets)?;
        let (actor_count, sender_count) = (self.actors.len() as u32, self.senders.len() as u32);
        ensure(
            actors.iter().fold(0, |most, &index| index.max(most)) <= actor_count,
            "a message's actor is unlisted",
        )?;
        let is_listed =
            |code: u32| code.div_ceil(2) <= if code % 2 == 1 { actor_count } else { sender_count };
        ensure(
            senders.iter().fold(true, |all, &code| all & is_listed(code)),
            "a message's sender is unlisted",
        )?;
        let length = input.section()?.0.len();
        let end = payload_length - input.0.len();
        self.streams.push(Stream {
            name,
            actors,
            senders,
            cause_distances,
            values: Values::Packed(end - length..end),
        });
        Ok(())
    }

    /// The shapes of a stream's values, at less cost than [`values`](Self::values). No row can be read from them.
    pub fn schema(&self, stream: u16) -> Result<Columns> {
        let stream = &self.streams[usize::from(stream)];
        match &stream.values {
            Values::Packed(range) => {
                let input = &mut Reader(&self.payload[range.clone()]);
                values::read_schema(input, self.budget, stream.actors.len(), self.lanes(stream))
            }
            Values::Unpacked(columns) => Ok(columns.clone()),
        }
    }

    #[cold]
    pub(super) fn unpack(&mut self, index: usize, range: Range<usize>) -> Result<()> {
        let (rows, lanes) = (self.streams[index].actors.len(), self.lanes(&self.streams[index]));
        let columns = values::read(&mut Reader(&self.payload[range]), &mut self.budget, rows, lanes)?;
        self.streams[index].values = Values::Unpacked(columns);
        Ok(())
    }
}
