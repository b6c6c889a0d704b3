//! Keeps, on the game's thread, what would die with the process: a tick's inputs and externals, and all that a log-only game sends.

mod file;
mod sink;

use std::sync::Arc;

use afteraction_core::State;
use afteraction_core::access::Inspect;
use afteraction_core::events::{Entry, Named, TickLog};
use afteraction_core::registry::{Catalog, Directory, Omissions};
use afteraction_core::value::Columns;
use afteraction_format::{RecordingId, TailEncoder, TailEnvelope, TailMessages, TailTick};
use afteraction_store::RecordError;
pub(crate) use sink::TailPlace;
use sink::TailSink;

use crate::error::{Result, unstorable};
use crate::protocol::Hashes;

pub(crate) struct Tail {
    catalog: Arc<Catalog>,
    /// Of a log-only game, whose messages no replay can make again.
    directory: Option<Directory>,
    sink: Option<TailSink>,
    encoder: TailEncoder,
    /// Whether ticks are gathered without a file too, for a panic that does not unwind.
    is_wanted_in_memory: bool,
    /// The tick that is running or ran last.
    latest: TailTick,
    /// How many messages it had before it ran, unless it is not gathered.
    messages_at_start: Option<usize>,
    /// The records that are about to be written.
    records: Vec<u8>,
}

impl Tail {
    pub fn new(
        id: RecordingId,
        state: &State,
        omissions: &Omissions,
        place: Option<TailPlace>,
        is_wanted_in_memory: bool,
    ) -> Result<Self> {
        let mut tail = Self {
            catalog: state.catalog().clone(),
            directory: None,
            sink: place.map(TailSink::open).transpose()?.flatten(),
            encoder: TailEncoder::new(id),
            is_wanted_in_memory,
            latest: TailTick::default(),
            messages_at_start: None,
            records: Vec::new(),
        };
        tail.follow(state, omissions);
        Ok(tail)
    }

    /// Starts from a state that no tick has led to.
    pub fn follow(&mut self, state: &State, omissions: &Omissions) {
        self.directory = state.is_log_only().then(|| Directory::new(state, omissions));
    }

    /// The messages of a log from one place on that `is_wanted` picks, and that the recording does not leave out.
    fn gather(&self, log: &TickLog, from: usize, is_wanted: impl Fn(&Entry) -> bool) -> Result<TailMessages> {
        let is_omitted =
            |entry: &Entry| self.directory.as_ref().is_some_and(|directory| directory.omits(entry));
        let mut messages = TailMessages::default();
        let entries = log.entries.iter().zip(0..).skip(from);
        for (entry, offset) in entries.filter(|(entry, _)| is_wanted(entry) && !is_omitted(entry)) {
            let name = self.catalog.name_of(entry.kind);
            let known = messages.types.iter().position(|(known, _)| Arc::ptr_eq(known, name));
            let type_index = known.unwrap_or_else(|| {
                messages.types.push((name.clone(), Columns::default()));
                messages.types.len() - 1
            });
            let row = entry.row as usize;
            let packed =
                log.queues[usize::from(entry.kind)].pack(row..row + 1, &mut messages.types[type_index].1);
            packed.map_err(|cause| RecordError::Message { name: name.to_string(), tick: log.tick, cause })?;
            messages.envelopes.push(TailEnvelope {
                type_index,
                offset,
                sender: self.catalog.sender(entry.origin),
                actor: entry.actor(),
                cause_distance: entry.cause_distance,
            });
        }
        Ok(messages)
    }

    /// In a log-only game, adds a batch of what was sent.
    fn add_sent(&mut self, log: &TickLog, from: usize) -> Result<()> {
        let Some(directory) = &mut self.directory else { return Ok(()) };
        directory.enter(log);
        let mut sent = self.gather(log, from, |entry| entry.origin.peer().is_none())?;
        sent.name_actors(|actor| self.directory.as_ref()?.name_of(actor).cloned());
        self.latest.sent.push(sent);
        self.records.extend(self.encoder.sent(&self.latest).map_err(unstorable(log.tick))?);
        Ok(())
    }

    fn add_external(&mut self, external: &Named) -> Result<()> {
        let TailTick { tick, externals, .. } = &mut self.latest;
        self.records
            .extend(self.encoder.external(*tick, externals.len(), external).map_err(unstorable(*tick))?);
        externals.push(external.clone());
        Ok(())
    }

    /// Ticks before `written_until` are in blocks, so their room may be used again.
    fn write(&mut self, written_until: u64) -> Result<()> {
        let written = match &mut self.sink {
            Some(sink) if !self.records.is_empty() => {
                sink.append(&self.records, self.latest.tick, written_until)
            }
            _ => Ok(()),
        };
        self.records.clear();
        let Err(error) = written else { return Ok(()) };
        self.sink.take().map_or(Ok(()), |sink| sink.give_up(error.into()))
    }

    pub fn tick_starting(&mut self, log: &TickLog, written_until: u64) -> Result<()> {
        let is_wanted = self.sink.is_some() || self.is_wanted_in_memory || std::thread::panicking();
        self.messages_at_start = is_wanted.then_some(log.entries.len());
        if !is_wanted {
            return Ok(());
        }
        self.directory.iter_mut().for_each(|directory| directory.enter(log));
        self.latest.inputs = self.gather(log, 0, |entry| entry.origin.peer().is_some())?;
        self.latest.tick = log.tick;
        self.latest.dt_ns = log.dt_ns;
        self.latest.first_seq = log.first_seq;
        self.latest.sent.clear();
        self.latest.externals_before = Some(self.latest.externals.len());
        self.latest.externals.clear();
        // The tick's own record comes last, so that a write which is cut short leaves no tick without the rest.
        log.externals.iter().try_for_each(|external| self.add_external(external))?;
        self.add_sent(log, 0)?;
        self.records.extend(self.encoder.tick(&self.latest).map_err(unstorable(log.tick))?);
        self.write(written_until)
    }

    pub fn external(&mut self, external: &Named, written_until: u64) -> Result<()> {
        if self.messages_at_start.is_none() {
            return Ok(());
        }
        self.add_external(external)?;
        self.write(written_until)
    }

    pub fn tick_ran(&mut self, log: &TickLog, written_until: u64) -> Result<()> {
        if let Some(from) = self.messages_at_start.take().filter(|_| self.sink.is_some()) {
            self.add_sent(log, from)?;
        }
        self.directory.iter_mut().for_each(|directory| directory.leave(log, |_, _| {}));
        self.write(written_until)
    }

    /// The hashes after a tick go out with the next one.
    pub fn remember(&mut self, hashes: &Hashes) {
        self.latest.hashes_before.clone_from(&hashes.of_parts);
        self.latest.order_free_before.clone_from(&hashes.order_free);
    }

    /// What is known of the tick that is running.
    pub fn take_running(&mut self) -> Option<TailTick> {
        self.messages_at_start.take().map(|_| std::mem::take(&mut self.latest))
    }

    /// Lets go of the file, so that it can be removed.
    pub fn close(&mut self) {
        self.sink = None;
    }
}
