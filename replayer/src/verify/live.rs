//! A game that replays a recording, as one side of a comparison. It offers what a recorder would have stored.

use std::collections::BTreeMap;
use std::ops::Range;

use afteraction_compare::{FieldSum, PartValue, Run, Source, renamed_type};
use afteraction_core::BusError;
use afteraction_core::access::{Inspect, InspectBus};
use afteraction_core::registry::Directory;
use afteraction_core::saved::{Digest, Tracker};
use afteraction_core::value::{Columns, FactFinder, Path, TypeFacts};
use afteraction_format::{Header, Span, Subject, TickBlock, TickBlockBuilder, TickInfo};
use afteraction_store::{Blocks, Recording};

use crate::Result;
use crate::engine::Engine;

/// A part's value, packed when it was last asked for.
#[derive(Default)]
struct Packed {
    columns: Columns,
    state_tick: Option<u64>,
}

pub(super) struct LiveRun {
    pub engine: Engine,
    pub directory: Directory,
    header: Header,
    tracker: Tracker,
    /// The last window that was closed, with its digests by part and field.
    closed: Option<(Range<u64>, Vec<Vec<Digest>>)>,
    packed: Vec<Packed>,
    finders: BTreeMap<Subject, FactFinder>,
}

impl LiveRun {
    pub fn new(engine: Engine) -> Self {
        let catalog = engine.bus.catalog();
        let mut header = engine.recording.header().clone();
        header.privacy.withheld.clear();
        header.types = catalog.messages.iter().map(|message| message.name.to_string()).collect();
        header.parts = catalog.parts.iter().map(|part| part.name.to_string()).collect();
        for name in header.omissions.types.iter_mut().chain(&mut header.omissions.actors) {
            *name = renamed_type(&engine.rules, name).to_owned();
        }
        Self {
            directory: Directory::new(&engine.bus, &header.omissions),
            tracker: Tracker::new(&engine.bus),
            closed: None,
            packed: catalog.parts.iter().map(|_| Packed::default()).collect(),
            finders: BTreeMap::new(),
            header,
            engine,
        }
    }

    /// Starts afresh after the state has jumped.
    pub fn resume(&mut self) {
        self.follow_actors();
        self.tracker = Tracker::new(&self.engine.bus);
    }

    /// Takes note of the actors of a state that no tick has led to.
    pub fn follow_actors(&mut self) {
        self.directory = Directory::new(&self.engine.bus, &self.header.omissions);
    }

    /// The hashes of the parts after the tick that has just run.
    pub fn hashes(&mut self) -> Result<Vec<u32>> {
        self.tracker.observe(&self.engine.bus)?;
        Ok((0..self.packed.len()).map(|part| self.tracker.hash(part)).collect())
    }

    /// Ends a window of digests at the present tick, and begins the next.
    pub fn close_window(&mut self) {
        let ticks = self.tracker.window_start()..self.engine.bus.recorded_tick();
        if !ticks.is_empty() {
            self.closed = Some((ticks.clone(), self.tracker.close_window(ticks.end)));
        }
    }
}

impl Run for LiveRun {
    fn header(&self) -> &Header {
        &self.header
    }

    fn recording(&self) -> Option<&Recording> {
        None
    }

    fn block(&mut self, tick: u64) -> Result<TickBlock> {
        let (log, catalog) = (self.engine.bus.last_log(), self.engine.bus.catalog());
        let mut block = TickBlockBuilder::new(Span::at(tick, 0));
        block
            .begin_tick(TickInfo { dt_ns: log.dt_ns, first_seq: log.first_seq, ..TickInfo::default() }, None);
        for (entry, offset) in log.entries.iter().zip(0..).filter(|(entry, _)| !self.directory.omits(entry)) {
            let (name, row) = (catalog.name_of(entry.kind), entry.row as usize);
            let stream = block.stream(name);
            let packed = log.queues[usize::from(entry.kind)].pack(row..row + 1, block.values(stream));
            packed.map_err(|cause| BusError::Unwritable { what: format!("the message {name:?}"), cause })?;
            let sender = block.sender(catalog.sender(entry.origin), entry.actor());
            block.push_envelope(stream, offset, sender, entry.actor(), entry.cause_distance);
        }
        Ok(block.finish(|actor| self.directory.name_of(actor).cloned()))
    }

    fn order_free_hash(&mut self, part: usize, _: u64) -> Result<Option<u32>> {
        Ok(self.tracker.order_free_hash(part))
    }

    fn part(&mut self, part: usize, state_tick: u64) -> Result<Option<PartValue<'_>>> {
        let (bus, packed) = (&self.engine.bus, &mut self.packed[part]);
        if state_tick != bus.recorded_tick() {
            return Ok(None);
        }
        if packed.state_tick.replace(state_tick) != Some(state_tick) {
            packed.columns.clear();
            packed.columns.read_as(Vec::new());
            bus.append_part(&bus.catalog().parts[part], &mut packed.columns)?;
        }
        let is_awake = packed.columns.rows() > 0;
        Ok(Some(PartValue { value: is_awake.then_some((&mut packed.columns, 0)), source: Source::EveryTick }))
    }

    /// It cuts its windows wherever the recording does.
    fn window(&mut self, tick: u64) -> Result<Option<Range<u64>>> {
        Ok(Some(tick..tick + 1))
    }

    fn digests(&mut self, part: usize, ticks: Range<u64>) -> Result<Option<Vec<FieldSum>>> {
        let closed = self.closed.as_ref().filter(|(window, _)| *window == ticks);
        let Some(((_, digests), fields)) = closed.zip(self.tracker.fields(part)) else { return Ok(None) };
        let sums = fields.into_iter().zip(&digests[part]);
        Ok(Some(
            sums.map(|((path, kinds), digest)| FieldSum { path, kinds, sum: digest.sum(ticks.clone()) })
                .collect(),
        ))
    }

    fn changed_fields(&self, part: usize) -> Vec<Path> {
        self.tracker.changed_fields(part, self.engine.bus.recorded_tick().saturating_sub(1))
    }

    fn facts(&mut self, subject: Subject, values: &Columns) -> TypeFacts {
        let catalog = self.engine.bus.catalog();
        let finder = self.finders.entry(subject).or_default();
        let reload = match subject {
            Subject::Message(kind) => Some(catalog.messages[kind].reload),
            Subject::Part(part) => {
                finder.facts.hashing = catalog.parts[part].hashing;
                catalog.parts[part].reload
            }
        };
        finder.find_hash_tables(values);
        reload.into_iter().for_each(|reload| finder.find_aliases(values, reload));
        finder.facts.clone()
    }
}
