//! Makes a recording of a log's messages, whatever format they came in.

use std::ops::Range;
use std::rc::Rc;

use afteraction_core::limits::{MAX_MESSAGES_PER_TICK, MAX_TYPES};
use afteraction_core::time::start_of_tick_ns;
use afteraction_core::{ActorId, Sender, Step};
use afteraction_format::{Header, Span, TickBlockBuilder, TickInfo, setup_of_log};
use afteraction_store::{Destination, NewRecording, new_id};
use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::message::Message;
use super::options::Import;
use super::packing::Packing;
use super::scale::Scale;

/// Empty ticks are stored too, so a timestamp mistaken for a tick would fill the disk.
const MAX_JUMP_TICKS: u64 = 100_000_000;

/// Nothing can crash halfway, so a block is not held to a second. It stays small enough for a quick seek.
const BLOCK_BYTES: usize = 1 << 20;
const BLOCK_MESSAGES: u64 = 16_384;

/// Names are what pairs actors, so ids may be forgotten to bound memory.
const REMEMBERED_ACTORS: usize = 100_000;

pub(super) struct LogWriter {
    packing: Packing,
    block: TickBlockBuilder,
    scale: Scale,
    first_tick: u64,
    /// Each with the first tick of the last block that has its name.
    actors: FxHashMap<Rc<str>, (ActorId, Option<u64>)>,
    /// Those of the present block.
    streams: FxHashMap<Rc<str>, u16>,
    actor_count: u64,
    messages: u64,
    messages_before_block: u64,
    /// How many messages the present tick has, and the place of each `seq` that their logs gave.
    in_tick: u32,
    places: FxHashMap<(usize, u64), u32>,
}

/// A moment's tick, with the time at its start.
fn start_of(scale: Scale, moment: i128) -> Result<Span> {
    let tick = u64::try_from(scale.tick(moment)).unwrap_or(u64::MAX);
    let start = Span::at(tick, start_of_tick_ns(scale.step.0, scale.step.1, tick));
    ensure!(
        tick < 1 << 62 && start.start_ns < 1 << 63,
        "{} is centuries into the run; count ticks, not time, or give its --unit",
        scale.timeline.text(moment)
    );
    Ok(start)
}

impl LogWriter {
    pub fn create(
        destination: &Destination,
        options: &Import,
        scale: Scale,
        first: i128,
        time_fields: Vec<String>,
    ) -> Result<Self> {
        let start = start_of(scale, first)?;
        let header = Header {
            id: new_id(),
            parent: None,
            game: options.game.clone(),
            version: options.game_version.clone(),
            platform: "unknown".to_owned(),
            created_unix_s: std::time::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs()),
            seed: 0,
            step: Step::Fixed { seconds: scale.step.0, ticks: scale.step.1 },
            start,
            is_log_only: true,
            omissions: Default::default(),
            hash_every: 0,
            parts: Vec::new(),
            types: Vec::new(),
            setup: setup_of_log(time_fields),
            privacy: Default::default(),
            labels: Default::default(),
        };
        Ok(Self {
            packing: Packing::start(NewRecording::create(destination, header)?),
            block: TickBlockBuilder::new(start),
            scale,
            first_tick: start.first_tick,
            actors: FxHashMap::default(),
            streams: FxHashMap::default(),
            actor_count: 0,
            messages: 0,
            messages_before_block: 0,
            in_tick: 0,
            places: FxHashMap::default(),
        })
    }

    /// Returns the ticks, and how many messages they have.
    pub fn finish(mut self) -> Result<(Range<u64>, u64)> {
        let ticks = self.first_tick..self.block.span().end_tick();
        self.write_block()?;
        self.packing.finish()?;
        Ok((ticks, self.messages))
    }

    fn write_block(&mut self) -> Result<()> {
        let span = self.block.span();
        let block = std::mem::replace(&mut self.block, TickBlockBuilder::new(span.end())).finish(|_| None);
        self.messages_before_block = self.messages;
        self.streams.clear();
        if self.actors.len() > REMEMBERED_ACTORS {
            self.actors.clear();
        }
        Ok(self.packing.add(block)?)
    }

    /// Measuring a block takes long, and only a tick with messages makes it larger.
    fn is_block_full(&self) -> bool {
        let ticks = self.block.span().ticks as usize;
        ticks == afteraction_format::MAX_TICKS_PER_BLOCK
            || self.messages - self.messages_before_block >= BLOCK_MESSAGES
            || self.in_tick > 0 && self.block.is_large(BLOCK_BYTES)
    }

    /// Begins each tick up to that of a moment.
    fn reach(&mut self, moment: i128) -> Result<()> {
        let next = self.block.span().end_tick();
        if self.scale.tick(moment) < next.into() {
            return Ok(());
        }
        let last = start_of(self.scale, moment)?.first_tick;
        ensure!(
            last - next < MAX_JUMP_TICKS,
            "{} is over {MAX_JUMP_TICKS} ticks after the row before; count ticks, not time, or give its --unit or a lower --rate",
            self.scale.timeline.text(moment)
        );
        for tick in next..=last {
            if self.is_block_full() {
                self.write_block()?;
            }
            let dt_ns =
                start_of_tick_ns(self.scale.step.0, self.scale.step.1, tick + 1) - self.block.span().end_ns();
            self.block.begin_tick(TickInfo { dt_ns, first_seq: self.messages, ..TickInfo::default() }, None);
            self.in_tick = 0;
        }
        self.places.clear();
        Ok(())
    }

    fn actor(&mut self, name: Rc<str>) -> ActorId {
        let (id, named_in) = self.actors.entry(name.clone()).or_insert_with(|| {
            self.actor_count += 1;
            (ActorId::from_bits(1 << 32 | self.actor_count & 0xffff_ffff), None)
        });
        let block = self.block.span().first_tick;
        if named_in.replace(block) != Some(block) {
            self.block.name_actor(*id, &(*name).into());
        }
        *id
    }

    /// Messages come in the order of their moments.
    pub fn add(&mut self, message: Message) -> Result<()> {
        self.reach(message.moment)?;
        ensure!(
            (self.in_tick as usize) < MAX_MESSAGES_PER_TICK,
            "its tick has more than {MAX_MESSAGES_PER_TICK} messages; log less, or name a finer time with --time"
        );
        let actor = message.actor.map(|name| self.actor(name));
        let stream = *self
            .streams
            .entry(message.type_name)
            .or_insert_with_key(|name| self.block.stream(&(**name).into()));
        ensure!(
            usize::from(stream) < MAX_TYPES,
            "there are more than {MAX_TYPES} types; name another column with --type, or give --type none"
        );
        let sender =
            self.block.sender(message.peer.map_or(Sender::Game, |peer| Sender::Input { peer }), actor);
        let cause = message.cause.and_then(|cause| self.places.get(&(message.log, cause)));
        let distance = cause.map_or(0, |place| self.in_tick - place);
        message.value.push_to(self.block.values(stream)).context("it is too large for one message")?;
        self.block.push_envelope(stream, self.in_tick, sender, actor, distance);
        self.places.extend(message.seq.map(|seq| ((message.log, seq), self.in_tick)));
        self.in_tick += 1;
        self.messages += 1;
        Ok(())
    }
}
