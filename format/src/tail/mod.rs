//! The records of the crash tail: what a tick is about to run on, written before it runs.
//!
//! Space in a tail is reused, so records are found by scanning, and ordered by their own numbers.

mod messages;

use afteraction_core::events::Named;
use afteraction_core::limits::{MAX_BLOCK_BYTES, MAX_MESSAGES_PER_TICK, MAX_TYPES};
pub use messages::{TailEnvelope, TailMessages};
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
const SENT: u8 = 3;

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
    /// How many externals the tick before had. A power cut can take one of those records, and leave later ones.
    pub externals_before: Option<usize>,
    /// Its inputs.
    pub inputs: TailMessages,
    /// In a log-only game, what was published before it ran, and then what was sent in it.
    pub sent: Vec<TailMessages>,
    /// Its externals so far.
    pub externals: Vec<Named>,
}

impl TailTick {
    /// Adds it to a block, with those of its messages that are at hand.
    pub fn append_to(self, block: &mut TickBlockBuilder, hashes: Option<&[u32]>, died: bool) -> Result<()> {
        let lacks_derived = self.sent.len() < 2;
        block.begin_tick(
            TickInfo { dt_ns: self.dt_ns, first_seq: self.first_seq, lacks_derived, died },
            hashes,
        );
        messages::append_in_order([self.inputs].into_iter().chain(self.sent).collect(), block)?;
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
            tick.inputs.write_inputs(out)?;
            out.count(tick.order_free_before.len());
            for &(part, hash) in &tick.order_free_before {
                out.count(part);
                out.bytes.extend(hash.to_le_bytes());
            }
            out.count(tick.externals_before.unwrap_or(0));
            out.count(tick.externals.len());
            Ok(())
        })
    }

    /// The record of the latest batch of a log-only tick's messages.
    pub fn sent(&mut self, tick: &TailTick) -> Result<&[u8]> {
        self.record(SENT, tick.tick, |out| {
            out.count(tick.sent.len().saturating_sub(1));
            tick.sent.last().map_or(Ok(()), |messages| messages.write_sent(out))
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
    let mut externals_at_start = 0;
    let budget = &mut Budget::default();
    for (tick, kind, call, mut body) in records {
        budget.forget_shapes();
        let next_tick = first_tick.saturating_add(ticks.len() as u64);
        let read = match (kind, ticks.last_mut()) {
            (TICK, last) if tick == next_tick => {
                let Ok((next, at_start)) = read_tick(&mut body, budget, tick) else { break };
                if last.zip(next.externals_before).is_some_and(|(last, count)| last.externals.len() != count)
                {
                    break;
                }
                externals_at_start = at_start;
                ticks.push(next);
                Ok(())
            }
            (EXTERNAL, Some(last)) if last.tick == tick && call == last.externals.len() as u64 => {
                read_external(&mut body, budget).map(|external| last.externals.push(external))
            }
            (SENT, Some(last)) if last.tick == tick && call == last.sent.len() as u64 && call < 2 => body
                .varint()
                .and_then(|_| TailMessages::read_sent(&mut body, budget))
                .map(|sent| last.sent.push(sent)),
            (TICK | EXTERNAL | SENT, _) => break,
            _ => Ok(()),
        };
        if read.is_err() {
            break;
        }
    }
    ticks.pop_if(|last| last.externals.len() < externals_at_start);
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

/// Also returns how many externals it had before it ran.
fn read_tick(input: &mut Reader<'_>, budget: &mut Budget, tick: u64) -> Result<(TailTick, usize)> {
    let (dt_ns, first_seq) = (input.varint()?, input.varint()?);
    let hashes = (0..input.count(MAX_TYPES, "parts")?).map(|_| input.array().map(u32::from_le_bytes));
    let hashes_before = hashes.collect::<Result<_>>()?;
    let inputs = TailMessages::read_inputs(input, budget)?;
    let count = if input.0.is_empty() { 0 } else { input.count(MAX_TYPES, "parts")? };
    let order_free =
        (0..count).map(|_| Ok((input.count(MAX_TYPES, "parts")?, u32::from_le_bytes(input.array()?))));
    let order_free_before = order_free.collect::<Result<_>>()?;
    let mut count = || {
        (!input.0.is_empty()).then(|| input.count(MAX_MESSAGES_PER_TICK, "externals in one tick")).transpose()
    };
    let externals_before = count()?;
    let externals_at_start = count()?.unwrap_or(0);
    let tick = TailTick {
        tick,
        dt_ns,
        first_seq,
        hashes_before,
        order_free_before,
        externals_before,
        inputs,
        ..TailTick::default()
    };
    Ok((tick, externals_at_start))
}

fn read_external(input: &mut Reader<'_>, budget: &mut Budget) -> Result<Named> {
    input.varint()?;
    Ok(Named { name: input.name()?.to_owned(), value: values::read_value(input, budget)? })
}
