//! Follows actors' names and types through tick logs, for code that has no access to the state.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builtin::{DESPAWNED, SPAWNED};
use super::catalog::Catalog;
use super::log::{Entry, TickLog};
use super::{Despawned, Spawned, State};
use crate::ActorId;

/// Which messages a recording leaves out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Omissions {
    /// Leave out everything but inputs.
    pub inputs_only: bool,
    /// Names of message types.
    pub types: Vec<String>,
    /// Stable names of actors, or names of actor types.
    pub actors: Vec<String>,
}

/// The names of living actors, and which messages are left out.
pub struct Directory {
    names: FxHashMap<ActorId, Arc<str>>,
    omitted_actors: rustc_hash::FxHashSet<ActorId>,
    omitted_kinds: Vec<bool>,
    omissions: Omissions,
    /// Inputs are what a replay runs on, so only a log-only recording can do without them.
    may_omit_inputs: bool,
}

impl Directory {
    /// Starts from a state between two ticks.
    pub fn new(state: &State, omissions: &Omissions) -> Self {
        let catalog: &Catalog = &state.catalog;
        let is_omitted =
            |name: &str| omissions.inputs_only || omissions.types.iter().any(|other| other == name);
        let mut directory = Self {
            names: FxHashMap::default(),
            omitted_actors: Default::default(),
            omitted_kinds: catalog.messages.iter().map(|message| is_omitted(&message.name)).collect(),
            omissions: omissions.clone(),
            may_omit_inputs: state.is_log_only && !omissions.inputs_only,
        };
        for (table, kind) in state.actors.tables.iter().zip(&state.actors.table_names) {
            table.ids().iter().for_each(|&id| directory.add(id, kind, state.name_of(id)));
        }
        state.entities.iter().for_each(|(id, kind)| directory.add(id, kind, state.name_of(id)));
        directory
    }

    fn add(&mut self, id: ActorId, kind: &str, name: Option<&str>) {
        if id.is_entity() {
            // An entity is announced again when its type or name changes.
            self.names.remove(&id);
            self.omitted_actors.remove(&id);
        }
        if self.omissions.actors.iter().any(|omitted| omitted == kind || Some(&**omitted) == name) {
            self.omitted_actors.insert(id);
        }
        self.names.extend(name.map(|name| (id, name.into())));
    }

    /// Learns of the actors that a tick spawned. Call it before looking at that tick's messages.
    pub fn enter(&mut self, log: &TickLog) {
        for (id, spawned) in log.all::<Spawned>(SPAWNED) {
            self.add(id, &spawned.kind, spawned.name.as_deref());
        }
    }

    /// Forgets the actors that a tick despawned, handing over their names. Call it after looking at
    /// that tick's messages.
    pub fn leave(&mut self, log: &TickLog, mut forgotten: impl FnMut(ActorId, &Arc<str>)) {
        for id in log.gone() {
            self.names.remove(&id).inspect(|name| forgotten(id, name));
            self.omitted_actors.remove(&id);
        }
    }

    /// The entities that a tick announces, each with its name from then on.
    pub fn announced_entities(log: &TickLog) -> impl Iterator<Item = (ActorId, Option<&str>)> {
        let entities = log.all::<Spawned>(SPAWNED).filter(|(id, _)| id.is_entity());
        entities.map(|(id, spawned)| (id, spawned.name.as_deref()))
    }

    /// An actor's stable name.
    pub fn name_of(&self, id: ActorId) -> Option<&Arc<str>> {
        self.names.get(&id)
    }

    /// Whether any message at all may be left out.
    pub fn omits_any(&self) -> bool {
        self.omissions != Omissions::default()
    }

    /// Whether a message is left out.
    #[inline]
    pub fn omits(&self, entry: &Entry) -> bool {
        (self.may_omit_inputs || entry.origin.peer().is_none())
            && (self.omitted_kinds[usize::from(entry.kind)]
                || entry.actor().is_some_and(|id| self.omitted_actors.contains(&id)))
    }
}

impl TickLog {
    /// The actors that it despawned, without the entities whose ids were then given out again.
    fn gone(&self) -> Vec<ActorId> {
        let mut gone: Vec<ActorId> = self.all::<Despawned>(DESPAWNED).map(|(id, _)| id).collect();
        if gone.iter().any(|id| id.is_entity()) {
            let events = self.entries.iter().filter(|entry| matches!(entry.kind, SPAWNED | DESPAWNED));
            let last_event: FxHashMap<_, _> = events.map(|entry| (entry.actor(), entry.kind)).collect();
            gone.retain(|&id| last_event[&Some(id)] == DESPAWNED);
        }
        gone
    }

    fn all<M: crate::Data>(&self, kind: u16) -> impl Iterator<Item = (ActorId, &M)> {
        let entries = self.entries.iter().filter(move |entry| entry.kind == kind);
        entries
            .take(self.queues[usize::from(kind)].count())
            .filter_map(|entry| Some((entry.actor()?, self.get(entry)?)))
    }
}
