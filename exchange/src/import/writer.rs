//! Makes a recording of a log's messages, whatever format they came in.

use std::collections::HashMap;
use std::sync::Arc;

use afteraction_core::limits::{MAX_MESSAGES_PER_TICK, MAX_TYPES};
use afteraction_core::time::start_of_tick_ns;
use afteraction_core::{ActorId, Step, Value};
use afteraction_format::{Header, Span, TickBlockBuilder, TickInfo};
use afteraction_store::{Destination, NewRecording, new_id};
use anyhow::{Result, ensure};

use super::line::Line;

/// Empty ticks are stored too, so a timestamp mistaken for a tick would fill the disk.
const MAX_JUMP_TICKS: u64 = 10_000_000;

/// Names are what pairs actors, so ids may be forgotten to bound memory.
const REMEMBERED_ACTORS: usize = 100_000;

pub(super) struct LogWriter {
    file: NewRecording,
    block: TickBlockBuilder,
    rate: u32,
    first_tick: u64,
    actors: HashMap<Arc<str>, ActorId>,
    actor_count: u64,
    messages: u64,
    /// How many messages the present tick has, and the place of each `seq` that they gave.
    in_tick: u32,
    places: HashMap<u64, u32>,
}

/// What an import has written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// The first tick.
    pub start: u64,
    /// How many ticks there are.
    pub ticks: u64,
    /// How many messages there are.
    pub messages: u64,
}

impl LogWriter {
    pub fn create(
        destination: &Destination,
        game: &str,
        version: &str,
        rate: u32,
        first_tick: u64,
    ) -> Result<Self> {
        let start = Span::at(first_tick, start_of_tick_ns(1, rate, first_tick));
        ensure!(
            start.start_ns < 1 << 63,
            "tick {first_tick} is centuries into the run; count ticks, not time"
        );
        let header = Header {
            id: new_id(),
            parent: None,
            game: game.to_owned(),
            version: version.to_owned(),
            platform: "unknown".to_owned(),
            created_unix_s: std::time::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs()),
            seed: 0,
            step: Step::Fixed { seconds: 1, ticks: rate },
            start,
            is_log_only: true,
            omissions: Default::default(),
            hash_every: 0,
            parts: Vec::new(),
            types: Vec::new(),
            setup: Value::Unit,
            privacy: Default::default(),
        };
        Ok(Self {
            file: NewRecording::create(destination, header)?,
            block: TickBlockBuilder::new(start),
            rate,
            first_tick,
            actors: HashMap::new(),
            actor_count: 0,
            messages: 0,
            in_tick: 0,
            places: HashMap::new(),
        })
    }

    pub fn finish(mut self) -> Result<Imported> {
        let ticks = self.block.span().end_tick() - self.first_tick;
        self.write_block()?;
        self.file.finish()?;
        Ok(Imported { start: self.first_tick, ticks, messages: self.messages })
    }

    fn write_block(&mut self) -> Result<()> {
        let span = self.block.span();
        let block = std::mem::replace(&mut self.block, TickBlockBuilder::new(span.end())).finish(|_| None);
        if self.actors.len() > REMEMBERED_ACTORS {
            self.actors.clear();
        }
        Ok(self.file.pack(|packer| packer.pack_ticks(&block))?)
    }

    pub fn add(&mut self, line: Line) -> Result<()> {
        let next = self.block.span().end_tick();
        ensure!(
            line.tick + 1 >= next,
            "tick {} comes after tick {}; sort the lines by tick",
            line.tick,
            next.saturating_sub(1)
        );
        ensure!(
            line.tick < next + MAX_JUMP_TICKS,
            "tick {} is over {MAX_JUMP_TICKS} after the one before; count ticks, not time",
            line.tick
        );
        for tick in next..=line.tick {
            if self.block.is_full() {
                self.write_block()?;
            }
            let dt_ns = start_of_tick_ns(1, self.rate, tick + 1) - start_of_tick_ns(1, self.rate, tick);
            self.block.begin_tick(TickInfo { dt_ns, first_seq: self.messages, ..TickInfo::default() }, None);
            self.in_tick = 0;
            self.places.clear();
        }
        ensure!(
            (self.in_tick as usize) < MAX_MESSAGES_PER_TICK,
            "tick {} has more than {MAX_MESSAGES_PER_TICK} messages; log less",
            line.tick
        );
        let actor = line.actor.map(|name| {
            let id = *self.actors.entry(name.clone()).or_insert_with(|| {
                self.actor_count += 1;
                ActorId::from_bits(1 << 32 | self.actor_count & 0xffff_ffff)
            });
            self.block.name_actor(id, &name);
            id
        });
        let stream = self.block.stream(&line.type_name);
        let sender = self.block.sender(line.sender, actor);
        ensure!(
            usize::from(stream) < MAX_TYPES,
            "there are more than {MAX_TYPES} types; move what varies from the type into the value"
        );
        let cause =
            line.cause.and_then(|cause| self.places.get(&cause)).map_or(0, |place| self.in_tick - place);
        self.block.values(stream).push_value(&line.value)?;
        self.block.push_envelope(stream, self.in_tick, sender, actor, cause);
        self.places.extend(line.seq.map(|seq| (seq, self.in_tick)));
        self.in_tick += 1;
        self.messages += 1;
        Ok(())
    }
}
