//! Read-only onlookers: renderers, audio, capture.

use std::any::Any;
use std::ops::Deref;

use serde::Serialize;

use super::catalog::Catalog;
use super::log::{Entry, Named, TickLog};
use super::{Sender, State};
use crate::{ActorId, Data, Value, ValueError};

/// Why the bus is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The game is being played.
    Live,
    /// A recording is being shown.
    Replaying,
    /// A replay is on its way to another tick.
    Seeking,
}

/// Sees every tick and changes nothing, so adding one changes no hash.
///
/// A closure that takes `&mut Observed` is one.
pub trait Observer: Any {
    /// A tick has run.
    fn on_tick(&mut self, tick: &mut Observed<'_>);

    /// The state has jumped, after a seek or restore. Drop whatever was built up from messages.
    fn on_reset(&mut self, _state: &State) {}

    /// Whether to be shown the ticks that a seek passes through.
    fn runs_during_seek(&self) -> bool {
        false
    }
}

impl<F: FnMut(&mut Observed<'_>) + 'static> Observer for F {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        self(tick);
    }
}

/// What the bus writes on every message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Envelope {
    /// The tick in which it was delivered.
    pub tick: u64,
    /// Its number among all messages of the run, from 0.
    pub seq: u64,
    /// Who sent it.
    pub sender: Sender,
    /// The actor that it is about.
    pub actor: Option<ActorId>,
    /// The `seq` of the message whose handler sent it.
    pub cause: Option<u64>,
}

impl Envelope {
    pub(super) fn of(catalog: &Catalog, tick: u64, seq: u64, entry: &Entry) -> Self {
        let cause = (entry.cause_distance != 0).then(|| seq.saturating_sub(entry.cause_distance.into()));
        Self { tick, seq, sender: catalog.sender(entry.origin), actor: entry.actor(), cause }
    }
}

/// One message of the tick that has just run.
#[derive(Clone, Copy)]
pub struct ObservedMessage<'a> {
    catalog: &'a Catalog,
    log: &'a TickLog,
    index: usize,
}

impl<'a> ObservedMessage<'a> {
    fn entry(&self) -> &'a Entry {
        &self.log.entries[self.index]
    }

    /// The registered name of its type.
    pub fn type_name(&self) -> &'a str {
        self.catalog.name_of(self.entry().kind)
    }

    /// Its value, if it has this type.
    pub fn get<M: Data>(&self) -> Option<&'a M> {
        self.log.get(self.entry())
    }

    /// Its value, whatever its type.
    pub fn value(&self) -> Result<Value, ValueError> {
        self.log.value(self.entry())
    }

    /// Its envelope.
    pub fn envelope(&self) -> Envelope {
        Envelope::of(
            self.catalog,
            self.log.own_tick,
            self.log.first_seq.wrapping_add(self.index as u64),
            self.entry(),
        )
    }

    /// Whether a handler stopped its delivery. Playback does not know, and says no.
    pub fn was_consumed(&self) -> bool {
        self.entry().consumed
    }
}

/// The tick that has just run. It derefs to the [`State`] after that tick.
pub struct Observed<'a> {
    pub(super) state: &'a State,
    pub(super) log: &'a TickLog,
    pub(super) mode: Mode,
    pub(super) notes: &'a mut Vec<Named>,
}

impl Deref for Observed<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        self.state
    }
}

impl<'a> Observed<'a> {
    /// Whether this is live play, a replay or a seek.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Every message, consumed ones too, in the order of delivery.
    pub fn messages(&self) -> impl Iterator<Item = ObservedMessage<'a>> + use<'a> {
        let (catalog, log) = (&*self.state.catalog, self.log);
        (0..log.entries.len()).map(move |index| ObservedMessage { catalog, log, index })
    }

    /// The messages of one type, each with the actor that it is about.
    pub fn messages_of<M: Data>(&self) -> impl Iterator<Item = (Option<ActorId>, &'a M)> + use<'a, M> {
        let (kind, log) = (self.state.catalog.kind_of::<M>(), self.log);
        let entries = log.entries.iter().filter(move |entry| Some(entry.kind) == kind);
        entries.filter_map(move |entry| Some((entry.actor(), log.get(entry)?)))
    }

    /// Stores a value with this tick, such as a frame time. Notes are never hashed or verified.
    pub fn note<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Result<(), ValueError> {
        self.notes.push(Named { name: name.to_owned(), value: Value::of(value)? });
        Ok(())
    }
}

/// Builds an envelope for a stored message.
pub fn envelope(tick: u64, seq: u64, sender: Sender, actor: Option<ActorId>, cause: Option<u64>) -> Envelope {
    Envelope { tick, seq, sender, actor, cause }
}
