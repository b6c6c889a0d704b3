//! Turns tick logs into blocks. It runs on the worker, so this is where messages are serialized.

use std::ops::Range;
use std::sync::Arc;

use afteraction_core::State;
use afteraction_core::access::Inspect;
use afteraction_core::events::{Covered, Named, Origin, SHAPES_NOTE, TickLog, shape_notes};
use afteraction_core::registry::{Catalog, Directory, Omissions};
use afteraction_format::{
    Block, OrderFreeHashes, Packer, SenderCode, Span, TailTick, TickBlock, TickBlockBuilder, TickInfo,
};
use afteraction_store::RecordError;

use crate::error::{Result, unstorable};
use crate::protocol::Hashes;

/// Of a tick that died in a message storm, this many messages show the cycle well enough.
const MESSAGES_OF_A_DEAD_TICK: usize = 100_000;
const MAX_EXTRAS: usize = 10_000;

#[derive(Clone, Default)]
struct TypeState {
    stream: Option<u16>,
    /// Rows whose envelopes are in the block, but whose values are not yet.
    unpacked: Range<usize>,
    last_sender: Option<(Origin, SenderCode)>,
}

pub(crate) struct Encoder {
    catalog: Arc<Catalog>,
    directory: Directory,
    block: TickBlockBuilder,
    types: Vec<TypeState>,
    extras: Extras,
    is_thin: bool,
}

/// What goes into blocks of its own, beside the ticks that it belongs to.
#[derive(Default)]
struct Extras {
    notes: Vec<(u64, Named)>,
    /// Those of the shapes among the notes.
    points: usize,
    covered: Vec<Covered>,
    order_free: OrderFreeHashes,
}

impl Encoder {
    pub fn new(catalog: Arc<Catalog>, directory: Directory, start: Span) -> Self {
        let types = vec![TypeState::default(); catalog.messages.len()];
        let block = TickBlockBuilder::new(start);
        Self { catalog, directory, block, types, extras: Extras::default(), is_thin: false }
    }

    /// One that stores only what a replay needs, and marks its ticks so.
    pub fn thin(state: &State, start: Span) -> Self {
        let directory = Directory::new(state, &Omissions { inputs_only: true, ..Omissions::default() });
        Self { is_thin: true, ..Self::new(state.catalog().clone(), directory, start) }
    }

    pub fn is_full(&self) -> bool {
        let Extras { notes, points, covered, .. } = &self.extras;
        self.block.is_full() || notes.len().max(covered.len()).max(*points) >= MAX_EXTRAS
    }

    /// Whether a tick gives an entity's id another name. A block has one name for each id, so it must end before.
    pub fn is_renamed_by(&self, log: &TickLog) -> bool {
        Directory::announced_entities(log).any(|(id, name)| {
            let earlier = self.block.given_name(id).or_else(|| self.directory.name_of(id));
            (earlier.is_some() || self.block.mentions(id)) && earlier.map(|name| &**name) != name
        })
    }

    pub fn add(
        &mut self,
        log: &TickLog,
        Hashes { of_parts: hashes, order_free }: &Hashes,
        died: bool,
    ) -> Result<()> {
        let info = TickInfo { dt_ns: log.dt_ns, first_seq: log.first_seq, lacks_derived: self.is_thin, died };
        self.block.begin_tick(info, Some(&hashes[..]).filter(|hashes| !hashes.is_empty()));
        order_free.iter().for_each(|&(part, hash)| self.extras.order_free.push(part, log.tick, hash));
        self.directory.enter(log);
        let omits_any = self.directory.omits_any();
        for (entry, offset) in log.entries.iter().zip(0u32..) {
            if died && offset as usize >= MESSAGES_OF_A_DEAD_TICK && entry.origin.peer().is_none() {
                break;
            }
            if omits_any && self.directory.omits(entry) {
                continue;
            }
            let (kind, row) = (usize::from(entry.kind), entry.row as usize);
            if self.types[kind].unpacked.end != row {
                self.pack(log, kind)?;
                self.types[kind].unpacked = row..row;
            }
            let state = &mut self.types[kind];
            state.unpacked.end += 1;
            let stream =
                *state.stream.get_or_insert_with(|| self.block.stream(self.catalog.name_of(entry.kind)));
            let sender = match (entry.origin.as_actor(), state.last_sender) {
                (Some(actor), _) => self.block.actor_sender(actor, entry.actor()),
                (_, Some((origin, code))) if origin == entry.origin => code,
                _ => {
                    state
                        .last_sender
                        .insert((entry.origin, self.block.sender(self.catalog.sender(entry.origin), None)))
                        .1
                }
            };
            self.block.push_envelope(stream, offset, sender, entry.actor(), entry.cause_distance);
        }
        (0..self.types.len()).try_for_each(|kind| self.pack(log, kind))?;
        self.directory.leave(log, |actor, name| self.block.name_actor(actor, name));
        log.externals.iter().cloned().for_each(|external| self.block.push_external(external));
        if !self.is_thin {
            self.extras.notes.extend(log.notes.iter().map(|note| (log.tick, note.clone())));
            self.add_shapes(log)?;
        }
        self.extras.covered.extend_from_slice(&log.covered);
        Ok(())
    }

    fn add_shapes(&mut self, log: &TickLog) -> Result<()> {
        let unwritable = |cause| RecordError::Message { name: SHAPES_NOTE.to_owned(), tick: log.tick, cause };
        let notes = shape_notes(&log.drawn).map_err(unwritable)?;
        self.extras.notes.extend(notes.into_iter().map(|note| (log.tick, note)));
        self.extras.points += log.drawn.shapes.iter().map(|shape| shape.points.len()).sum::<usize>();
        Ok(())
    }

    fn pack(&mut self, log: &TickLog, kind: usize) -> Result<()> {
        let rows = std::mem::take(&mut self.types[kind].unpacked);
        let Some(stream) = self.types[kind].stream.filter(|_| !rows.is_empty()) else { return Ok(()) };
        log.queues[kind].pack(rows, self.block.values(stream)).map_err(|cause| RecordError::Message {
            name: self.catalog.messages[kind].name.to_string(),
            tick: log.tick,
            cause,
        })
    }

    /// Adds a tick that is still running, of which only what the crash tail has is at hand.
    pub fn add_unfinished(&mut self, tick: TailTick, died: bool) -> Result<()> {
        let number = tick.tick;
        tick.append_to(&mut self.block, None, died).map_err(unstorable(number))
    }

    /// Follows other actors from now on. No block may be open.
    pub fn replace_directory(&mut self, directory: Directory) {
        self.directory = directory;
    }

    /// The moment after its last tick.
    pub fn end(&self) -> Span {
        self.block.span().end()
    }

    /// The ticks so far and their extras, in the order in which they are to be written.
    pub fn take_blocks(&mut self, packer: &mut Packer, see: impl FnOnce(&TickBlock)) -> Result<Vec<Block>> {
        let span = self.block.span();
        if span.ticks == 0 {
            return Ok(Vec::new());
        }
        let block = std::mem::replace(&mut self.block, TickBlockBuilder::new(span.end()));
        self.types.fill(TypeState::default());
        let ticks = block.finish(|actor| self.directory.name_of(actor).cloned());
        see(&ticks);
        let Extras { notes, covered, order_free, .. } = std::mem::take(&mut self.extras);
        let blocks = [
            // These come first, so that no kill leaves ticks without them.
            (!order_free.is_empty()).then(|| packer.pack_order_free(span, &order_free)),
            Some(packer.pack_ticks(&ticks)),
            (!notes.is_empty()).then(|| packer.pack_notes(span, &notes)),
            (!covered.is_empty()).then(|| packer.pack_coverage(span, &covered)),
        ];
        self.block.reuse(ticks);
        blocks.into_iter().flatten().map(|block| block.map_err(unstorable(span.end_tick() - 1))).collect()
    }
}
