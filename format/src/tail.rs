//! The records of the crash tail: what a tick is about to run on, written before it runs.
//!
//! Space in a tail is reused, so records are found by scanning, and ordered by their own numbers.

use std::sync::Arc;

use afteraction_core::ActorId;
use afteraction_core::events::Named;
use afteraction_core::limits::{MAX_BLOCK_BYTES, MAX_MESSAGES_PER_TICK, MAX_TYPES};
use afteraction_core::value::Columns;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::error::{Result, within};
use crate::records::RecordingId;
use crate::ticks::{TickBlockBuilder, TickInfo};
use crate::values;
use crate::wire::{Budget, Payload, Reader};

const MARKER: [u8; 4] = *b"\xa5tl\x5a";
const FRAME_BYTES: usize = 20;
const TICK: u8 = 1;
const EXTERNAL: u8 = 2;

/// An input of a tick that is not in a block yet.
#[derive(Clone, Copy, Debug)]
pub struct TailInput {
    /// The index of its type in the tick's `types`.
    pub type_index: usize,
    /// Its place among the tick's messages.
    pub offset: u32,
    /// Where it came from.
    pub peer: u32,
    /// The actor that it is about.
    pub actor: Option<ActorId>,
}

/// A tick that is not in a block yet.
#[derive(Clone, Debug, Default)]
pub struct TailTick {
    /// Its number.
    pub tick: u64,
    /// Its length.
    pub dt_ns: u64,
    /// The sequence number of its first message.
    pub first_seq: u64,
    /// The hashes after the tick before, or none.
    pub hashes_before: Vec<u32>,
    /// Hash 2 after the tick before, of each part that has one, by its index.
    pub order_free_before: Vec<(usize, u32)>,
    /// Its inputs.
    pub inputs: Vec<TailInput>,
    /// Their types in the order of first use, each with its values.
    pub types: Vec<(Arc<str>, Columns)>,
    /// Its externals so far.
    pub externals: Vec<Named>,
}

impl TailTick {
    /// Adds it to a block, as a tick without derived messages.
    pub fn append_to(
        mut self,
        block: &mut TickBlockBuilder,
        hashes: Option<&[u32]>,
        died: bool,
    ) -> Result<()> {
        block.begin_tick(
            TickInfo { dt_ns: self.dt_ns, first_seq: self.first_seq, lacks_derived: true, died },
            hashes,
        );
        let mut rows = vec![0..; self.types.len()];
        for input in &self.inputs {
            let (name, values) = &mut self.types[input.type_index];
            let stream = block.stream(name);
            let sender = block.sender(afteraction_core::Sender::Input { peer: input.peer }, input.actor);
            block.values(stream).push_row(values, rows[input.type_index].next().unwrap_or(0))?;
            block.push_envelope(stream, input.offset, sender, input.actor, 0);
        }
        self.externals.into_iter().for_each(|external| block.push_external(external));
        Ok(())
    }
}

/// Encodes the records of one recording's tail.
pub struct TailEncoder {
    seed: u64,
    payload: Payload,
}

/// Seeding checksums with the id makes another recording's tail read as empty.
fn seed_of(id: RecordingId) -> u64 {
    xxh3_64(&id.0)
}

fn length_check(length: [u8; 4], seed: u64) -> [u8; 4] {
    (xxh3_64_with_seed(&length, seed) as u32).to_le_bytes()
}

impl TailEncoder {
    /// An encoder for the recording with this id.
    pub fn new(id: RecordingId) -> Self {
        Self { seed: seed_of(id), payload: Payload::default() }
    }

    fn record(
        &mut self,
        kind: u8,
        tick: u64,
        write: impl FnOnce(&mut Payload) -> Result<()>,
    ) -> Result<&[u8]> {
        let out = &mut self.payload;
        out.clear();
        out.bytes.extend([0; FRAME_BYTES]);
        out.byte(kind);
        out.varint(tick);
        write(out)?;
        let (frame, body) = out.bytes.split_at_mut(FRAME_BYTES);
        let length =
            (within(body.len(), MAX_BLOCK_BYTES, "bytes of inputs in one tick")? as u32).to_le_bytes();
        frame[..12].copy_from_slice([MARKER, length, length_check(length, self.seed)].as_flattened());
        frame[12..].copy_from_slice(&xxh3_64_with_seed(body, self.seed).to_le_bytes());
        Ok(&out.bytes)
    }

    /// The record of a tick that is about to run.
    pub fn tick(&mut self, tick: &TailTick) -> Result<&[u8]> {
        self.record(TICK, tick.tick, |out| {
            out.varint(tick.dt_ns);
            out.varint(tick.first_seq);
            out.count(tick.hashes_before.len());
            out.bytes.extend(tick.hashes_before.iter().flat_map(|hash| hash.to_le_bytes()));
            out.count(tick.inputs.len());
            for &TailInput { type_index, offset, peer, actor } in &tick.inputs {
                let fields =
                    [type_index as u64, offset.into(), peer.into(), actor.map_or(0, ActorId::to_bits)];
                fields.into_iter().for_each(|field| out.varint(field));
            }
            tick.types.iter().try_for_each(|(name, columns)| {
                out.name(name).and_then(|()| values::write(out, columns, None))
            })?;
            out.count(tick.order_free_before.len());
            for &(part, hash) in &tick.order_free_before {
                out.count(part);
                out.bytes.extend(hash.to_le_bytes());
            }
            Ok(())
        })
    }

    /// The record of a tick's external with this call number.
    pub fn external(&mut self, tick: u64, call: usize, external: &Named) -> Result<&[u8]> {
        self.record(EXTERNAL, tick, |out| {
            out.count(call);
            out.name(&external.name)?;
            values::write_value(out, &external.value)
        })
    }
}

/// Each intact record's kind, tick and the rest of its body, in the order of the file.
fn records(mut rest: &[u8], id: RecordingId) -> impl Iterator<Item = (u8, u64, Reader<'_>)> {
    let seed = seed_of(id);
    std::iter::from_fn(move || {
        let start = rest.windows(MARKER.len()).position(|window| window == MARKER)?;
        rest = &rest[start + MARKER.len()..];
        Some(next_record(&mut rest, seed).ok().flatten())
    })
    .flatten()
}

/// The latest tick that a tail knows to have begun.
pub fn last_tick_in_tail(bytes: &[u8], id: RecordingId) -> Option<u64> {
    records(bytes, id).map(|(_, tick, _)| tick).max()
}

/// The unbroken run of ticks in a tail that starts at `first_tick`. Anything else in it is passed over.
pub fn read_tail(bytes: &[u8], id: RecordingId, first_tick: u64) -> Vec<TailTick> {
    let wanted = records(bytes, id).filter(|&(_, tick, _)| tick >= first_tick);
    let mut records: Vec<_> =
        wanted.map(|(kind, tick, body)| (tick, kind, Reader(body.0).varint().unwrap_or(0), body)).collect();
    records.sort_by_key(|&(tick, kind, call, _)| (tick, kind, call));
    let mut ticks: Vec<TailTick> = Vec::new();
    let budget = &mut Budget::default();
    for (tick, kind, call, mut body) in records {
        budget.forget_shapes();
        let next_tick = first_tick.saturating_add(ticks.len() as u64);
        let read = match (kind, ticks.last_mut()) {
            (TICK, _) if tick == next_tick => read_tick(&mut body, budget, tick).map(|tick| ticks.push(tick)),
            (EXTERNAL, Some(last)) if last.tick == tick && call == last.externals.len() as u64 => {
                read_external(&mut body, budget).map(|external| last.externals.push(external))
            }
            (TICK | EXTERNAL, _) => break,
            _ => Ok(()),
        };
        if read.is_err() {
            break;
        }
    }
    ticks
}

fn next_record<'a>(rest: &mut &'a [u8], seed: u64) -> Result<Option<(u8, u64, Reader<'a>)>> {
    let mut input = Reader(rest);
    let (length, check, checksum) = (input.array()?, input.array()?, u64::from_le_bytes(input.array()?));
    if check != length_check(length, seed) {
        return Ok(None);
    }
    let mut body = Reader(input.take(u32::from_le_bytes(length) as usize)?);
    if xxh3_64_with_seed(body.0, seed) != checksum {
        return Ok(None);
    }
    *rest = input.0;
    Ok(Some((body.byte()?, body.varint()?, body)))
}

fn read_tick(input: &mut Reader<'_>, budget: &mut Budget, tick: u64) -> Result<TailTick> {
    let (dt_ns, first_seq) = (input.varint()?, input.varint()?);
    let hashes = (0..input.count(MAX_TYPES, "parts")?).map(|_| input.array().map(u32::from_le_bytes));
    let hashes_before = hashes.collect::<Result<_>>()?;
    let (mut inputs, mut rows) = (Vec::new(), Vec::new());
    for _ in 0..input.count(MAX_MESSAGES_PER_TICK, "inputs in one tick")? {
        let type_index = input.count(rows.len().min(MAX_TYPES), "types of input so far")?;
        rows.resize(rows.len().max(type_index + 1), 0);
        rows[type_index] += 1;
        let (offset, peer, actor) = (input.varint()? as u32, input.varint()? as u32, input.varint()?);
        inputs.push(TailInput {
            type_index,
            offset,
            peer,
            actor: (actor != 0).then_some(ActorId::from_bits(actor)),
        });
    }
    let mut types = Vec::new();
    for rows in rows {
        let (name, columns) = (input.name()?.into(), values::read(input, budget, rows, None)?);
        budget.charge_bytes(size_of_val(columns.shapes()))?;
        types.push((name, columns));
    }
    let count = if input.0.is_empty() { 0 } else { input.count(MAX_TYPES, "parts")? };
    let order_free =
        (0..count).map(|_| Ok((input.count(MAX_TYPES, "parts")?, u32::from_le_bytes(input.array()?))));
    let order_free_before = order_free.collect::<Result<_>>()?;
    Ok(TailTick {
        tick,
        dt_ns,
        first_seq,
        hashes_before,
        order_free_before,
        inputs,
        types,
        externals: Vec::new(),
    })
}

fn read_external(input: &mut Reader<'_>, budget: &mut Budget) -> Result<Named> {
    input.varint()?;
    Ok(Named { name: input.name()?.to_owned(), value: values::read_value(input, budget)? })
}
