//! Gathers ticks into a block.

use std::sync::Arc;

use afteraction_core::events::Named;
use afteraction_core::limits::MAX_SHAPES;
use afteraction_core::value::{Columns, Kind};
use afteraction_core::{ActorId, Sender};
use rustc_hash::FxHashMap;

use super::{MAX_TICKS_PER_BLOCK, Slot, Stream, TickBlock, TickInfo, TickRow, Values};
use crate::frame::Span;
use crate::word::Word;

const CACHED_SLOTS: usize = 16_384;

/// A sender, as one block numbers it: odd for an actor, even for an entry of its table of senders,
/// and 0 for the actor that the message is about.
#[derive(Clone, Copy)]
pub struct SenderCode(u32);

/// The actors that some values refer to.
pub(crate) fn actors_in(values: &Columns) -> impl Iterator<Item = ActorId> {
    let references = values.shapes().iter().filter(|shape| shape.kind == Kind::Actor);
    references.flat_map(|shape| u64::from_column(&shape.numbers)).map(ActorId::from_bits)
}

/// See the module's documentation.
pub struct TickBlockBuilder {
    block: TickBlock,
    actor_indices: FxHashMap<ActorId, u32>,
    sender_codes: FxHashMap<Sender, SenderCode>,
    stream_indices: FxHashMap<Arc<str>, u16>,
    names: FxHashMap<ActorId, Arc<str>>,
    /// The index last given to an actor in each slot, which spares most lookups.
    by_slot: Vec<u32>,
    spare_streams: Vec<Stream>,
}

impl TickBlockBuilder {
    /// An empty block that starts at a moment.
    pub fn new(start: Span) -> Self {
        Self {
            block: TickBlock { span: Span::at(start.first_tick, start.start_ns), ..TickBlock::default() },
            actor_indices: FxHashMap::default(),
            sender_codes: FxHashMap::default(),
            stream_indices: FxHashMap::default(),
            names: FxHashMap::default(),
            by_slot: vec![0; CACHED_SLOTS],
            spare_streams: Vec::new(),
        }
    }

    /// Takes over the memory of a block that has been written, before the first tick is begun.
    pub fn reuse(&mut self, TickBlock { mut slots, streams, actors, .. }: TickBlock) {
        slots.clear();
        self.actor_indices.reserve(actors.len());
        (self.block.slots, self.spare_streams) = (slots, streams);
    }

    /// The ticks begun so far.
    pub fn span(&self) -> Span {
        self.block.span
    }

    /// Whether the block should end here: at each whole second, which bounds the cost of a seek and
    /// the length of the crash tail, or sooner where it is large.
    pub fn is_full(&self) -> bool {
        let span = self.block.span;
        span.end_ns() / 1_000_000_000 > span.start_ns / 1_000_000_000 || self.is_large(8 << 20)
    }

    /// Whether it nears a limit of the format, or its values take `max_bytes`.
    pub fn is_large(&self, max_bytes: usize) -> bool {
        let block = &self.block;
        let (mut bytes, mut shapes, mut items) = (0, 0, 0);
        for shape in block.streams.iter().filter_map(Stream::unpacked).flat_map(Columns::shapes) {
            bytes += shape.numbers.len() + shape.text.len() + shape.tags.len();
            (shapes, items) = (shapes + 1, items + shape.count);
        }
        block.ticks.len() >= MAX_TICKS_PER_BLOCK
            || block.slots.len() >= 250_000
            || block.externals.len() >= 10_000
            || bytes + 4 * block.hashes.len() >= max_bytes
            || items >= 1 << 22
            || shapes >= MAX_SHAPES / 4
    }

    /// Begins the next tick. `hashes` are those of the header's parts after it.
    pub fn begin_tick(&mut self, info: TickInfo, hashes: Option<&[u32]>) {
        let block = &mut self.block;
        let first = block.slots.len();
        block.ticks.push(TickRow {
            info,
            messages: first..first,
            hashes: hashes.map(|_| block.hashes.len()),
        });
        if let Some(hashes) = hashes {
            block.part_count = hashes.len();
            block.hashes.extend_from_slice(hashes);
        }
        block.span.ticks += 1;
        block.span.duration_ns = block.span.duration_ns.saturating_add(info.dt_ns);
    }

    /// Adds an external to the tick begun last.
    pub fn push_external(&mut self, external: Named) {
        self.block.externals.push((self.block.span.end_tick() - 1, external));
    }

    /// The index of a message type in this block.
    pub fn stream(&mut self, name: &Arc<str>) -> u16 {
        let streams = &mut self.block.streams;
        *self.stream_indices.entry(name.clone()).or_insert_with(|| {
            let spare = self.spare_streams.iter().position(|spare| spare.name == *name);
            let (mut envelopes, values) = match spare.map(|index| self.spare_streams.swap_remove(index)) {
                Some(Stream {
                    actors, senders, cause_distances, values: Values::Unpacked(columns), ..
                }) => ([actors, senders, cause_distances], columns.recycled()),
                _ => Default::default(),
            };
            envelopes.iter_mut().for_each(Vec::clear);
            let [actors, senders, cause_distances] = envelopes;
            streams.push(Stream {
                name: name.clone(),
                actors,
                senders,
                cause_distances,
                values: Values::Unpacked(values),
            });
            streams.len() as u16 - 1
        })
    }

    /// Where a stream's values go, one for each envelope.
    pub fn values(&mut self, stream: u16) -> &mut Columns {
        self.block.values(stream).expect("a builder's streams are never packed")
    }

    #[inline(always)]
    fn actor_index(&mut self, actor: ActorId) -> u32 {
        let slot = actor.to_bits() as usize % CACHED_SLOTS;
        if self.block.actors.get((self.by_slot[slot] as usize).wrapping_sub(1)) != Some(&actor) {
            self.by_slot[slot] = self.look_up(actor);
        }
        self.by_slot[slot]
    }

    fn look_up(&mut self, actor: ActorId) -> u32 {
        let actors = &mut self.block.actors;
        *self.actor_indices.entry(actor).or_insert_with(|| {
            actors.push(actor);
            actors.len() as u32
        })
    }

    /// The number of an actor as a sender, given what the message is about.
    #[inline]
    pub fn actor_sender(&mut self, sender: ActorId, about: Option<ActorId>) -> SenderCode {
        SenderCode(if about == Some(sender) { 0 } else { 2 * self.actor_index(sender) - 1 })
    }

    /// The number of any sender, given what the message is about.
    pub fn sender(&mut self, sender: Sender, about: Option<ActorId>) -> SenderCode {
        if let Sender::Actor(id) = sender {
            return self.actor_sender(id, about);
        }
        let senders = &mut self.block.senders;
        *self.sender_codes.entry(sender).or_insert_with_key(|sender| {
            senders.push(sender.clone());
            SenderCode(2 * senders.len() as u32)
        })
    }

    /// Adds an envelope to the tick begun last. `offset` is its place in that tick, and must rise.
    #[inline(always)]
    pub fn push_envelope(
        &mut self,
        stream: u16,
        offset: u32,
        sender: SenderCode,
        about: Option<ActorId>,
        cause: u32,
    ) {
        let actor = about.map_or(0, |actor| self.actor_index(actor));
        let columns = &mut self.block.streams[usize::from(stream)];
        self.block.slots.push(Slot { stream, row: columns.actors.len() as u32, offset });
        columns.actors.push(actor);
        columns.senders.push(sender.0);
        columns.cause_distances.push(cause);
    }

    /// Keeps an actor's name, for one that may be gone by the end of the block.
    pub fn name_actor(&mut self, actor: ActorId, name: &Arc<str>) {
        self.names.entry(actor).or_insert_with(|| name.clone());
    }

    /// Whether any message so far is from or about an actor.
    pub fn mentions(&self, actor: ActorId) -> bool {
        self.actor_indices.contains_key(&actor)
    }

    /// The name that [`name_actor`](Self::name_actor) has given.
    pub fn given_name(&self, actor: ActorId) -> Option<&Arc<str>> {
        self.names.get(&actor)
    }

    /// Adds a message of another block to the tick begun last.
    pub fn copy_message(&mut self, source: &mut TickBlock, slot: Slot) -> crate::error::Result<()> {
        let stream = self.stream(source.type_name(slot.stream));
        let about = source.actor(slot);
        let sender = self.sender(source.sender(slot), about);
        self.values(stream).push_row(source.values(slot.stream)?, slot.row as usize)?;
        self.push_envelope(stream, slot.offset, sender, about, source.cause_distance(slot));
        Ok(())
    }

    /// Adds a tick of another block, whole.
    pub fn copy_tick(&mut self, source: &mut TickBlock, tick: u64) -> crate::error::Result<()> {
        self.begin_tick(source.info(tick), source.hashes(tick));
        for index in source.messages(tick) {
            self.copy_message(source, source.slot(index))?;
        }
        source.externals(tick).for_each(|external| self.push_external(external.clone()));
        Ok(())
    }

    /// Names the actors that envelopes and values mention, so that the block can be read alone.
    pub fn finish(mut self, name_of: impl Fn(ActorId) -> Option<Arc<str>>) -> TickBlock {
        let block = &mut self.block;
        let in_values = block.streams.iter().filter_map(Stream::unpacked).flat_map(actors_in);
        let mentioned = block.actors.iter().copied().chain(in_values);
        let mut names = FxHashMap::default();
        for actor in mentioned {
            if !names.contains_key(&actor) {
                names.extend(self.names.remove(&actor).or_else(|| name_of(actor)).map(|name| (actor, name)));
            }
        }
        block.names = names.into_iter().collect();
        block.names.sort_unstable();
        let mut end = block.slots.len();
        for tick in block.ticks.iter_mut().rev() {
            tick.messages.end = std::mem::replace(&mut end, tick.messages.start);
        }
        self.block
    }
}
