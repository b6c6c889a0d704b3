//! Which actors exist, where their values are, what they are called and whom they watch.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::actor_table::{AnyTable, Table};
use crate::value::{self, ValueError};
use crate::{ActorId, BusError, Saved, StableKey, StableMap};

/// Where an actor's value is. It follows from the tables, so it is not saved.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Place {
    #[serde(skip)]
    pub table: u16,
    #[serde(skip)]
    pub row: u32,
    #[serde(skip)]
    pub is_doomed: bool,
}

/// What is saved about actors apart from their values.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    pub ids: StableMap<Place>,
    pub names: BTreeMap<ActorId, String>,
    /// For each watched actor, its watchers in the order in which they began.
    pub watchers: BTreeMap<ActorId, Vec<ActorId>>,
}

#[derive(Default)]
pub(super) struct Actors {
    pub tables: Vec<Box<dyn AnyTable>>,
    pub table_names: Vec<Arc<str>>,
    pub table_of: FxHashMap<TypeId, u16>,
    roster: Roster,
    /// The roster changes seldom, and only through this module.
    roster_hash: std::cell::Cell<Option<u64>>,
    names_hash: std::cell::Cell<Option<u64>>,
    by_name: BTreeMap<String, ActorId>,
    /// Actors to remove at the end of the tick, each with the index of the message that doomed it.
    pub doomed: Vec<(ActorId, Option<u32>)>,
}

fn key(id: ActorId) -> StableKey {
    StableKey(id.to_bits())
}

impl Actors {
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    fn roster_mut(&mut self) -> &mut Roster {
        self.roster_hash.set(None);
        self.names_hash.set(None);
        &mut self.roster
    }

    pub fn roster_hash(&self) -> Result<u64, ValueError> {
        let hash = self.roster_hash.get().map_or_else(|| value::hash(&self.roster), Ok)?;
        self.roster_hash.set(Some(hash));
        Ok(hash)
    }

    pub fn names_hash(&self) -> Result<u64, ValueError> {
        let hash = self.names_hash.get().map_or_else(|| value::hash(&self.roster.names), Ok)?;
        self.names_hash.set(Some(hash));
        Ok(hash)
    }

    #[inline]
    pub fn place(&self, id: ActorId) -> Option<Place> {
        self.roster.ids.get(key(id)).copied()
    }

    /// An entity is known only from the end of the tick that spawns it, so any may exist.
    pub fn may_exist(&self, id: ActorId) -> bool {
        id.is_entity() || self.place(id).is_some()
    }

    #[inline]
    pub fn index_of<A: 'static>(&self) -> Option<u16> {
        self.table_of.get(&TypeId::of::<A>()).copied()
    }

    #[inline]
    pub fn table<A: 'static>(&self, index: u16) -> Option<&Table<A>> {
        (&*self.tables[usize::from(index)] as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn table_mut<A: 'static>(&mut self, index: u16) -> Option<&mut Table<A>> {
        (&mut *self.tables[usize::from(index)] as &mut dyn Any).downcast_mut()
    }

    pub fn named(&self, name: &str) -> Option<ActorId> {
        self.by_name.get(name).copied()
    }

    /// A name passes on from a doomed actor, so that a respawn can take it within the tick.
    pub fn spawn<A: Saved>(&mut self, actor: A, name: Option<&str>) -> Result<ActorId, BusError> {
        let table = self.index_of::<A>().ok_or_else(|| BusError::unregistered::<A>("actor"))?;
        if let Some(name) = name {
            super::catalog::check_name(name)?;
            let keeps_it =
                |id: ActorId| id.is_entity() || self.place(id).is_some_and(|place| !place.is_doomed);
            if self.named(name).is_some_and(keeps_it) {
                return Err(BusError::NameTaken { name: name.to_owned() });
            }
        }
        let row = self.tables[usize::from(table)].ids().len() as u32;
        let id = ActorId::from_bits(self.roster_mut().ids.insert(Place { table, row, is_doomed: false }).0);
        self.table_mut::<A>(table).expect("the index came from the type").add(id, actor);
        if let Some(name) = name {
            self.roster.names.insert(id, name.to_owned());
            self.by_name.insert(name.to_owned(), id);
        }
        Ok(id)
    }

    /// Gives an entity a name, or takes it away.
    pub fn rename(&mut self, id: ActorId, name: Option<String>) {
        if self.roster.names.contains_key(&id) {
            self.remove_name(id);
        }
        if let Some(name) = name {
            self.roster_mut().names.insert(id, name.clone());
            self.by_name.insert(name, id);
        }
    }

    /// The name itself may have passed on to another actor.
    fn remove_name(&mut self, id: ActorId) {
        if let Some(name) = self.roster_mut().names.remove(&id).filter(|name| self.named(name) == Some(id)) {
            self.by_name.remove(&name);
        }
    }

    /// Removes the names of some entities, and ends the watches on them.
    pub fn forget_entities(&mut self, is_gone: impl Fn(ActorId) -> bool) {
        let known = self.roster.names.keys().chain(self.roster.watchers.keys());
        for id in known.copied().filter(|&id| is_gone(id)).collect::<Vec<_>>() {
            self.roster_mut().watchers.remove(&id);
            self.remove_name(id);
        }
    }

    pub fn doom(&mut self, id: ActorId, cause: Option<u32>) {
        if let Some(place) = self.roster.ids.get_mut(key(id)).filter(|place| !place.is_doomed) {
            place.is_doomed = true;
            self.doomed.push((id, cause));
        }
    }

    pub fn remove_doomed(&mut self) {
        let mut changed_tables = BTreeSet::new();
        for (id, _) in std::mem::take(&mut self.doomed) {
            changed_tables.extend(self.roster_mut().ids.remove(key(id)).map(|place| place.table));
            self.roster.watchers.remove(&id);
            self.remove_name(id);
        }
        let Roster { ids, watchers, .. } = &mut self.roster;
        watchers.retain(|_, watchers| {
            watchers.retain(|&watcher| ids.get(key(watcher)).is_some());
            !watchers.is_empty()
        });
        for index in changed_tables {
            let table = &mut self.tables[usize::from(index)];
            table.retain(&|id| ids.get(key(id)).is_some());
            locate(ids, index, table.ids());
        }
    }

    pub fn set_watching(&mut self, watcher: ActorId, target: ActorId, is_watching: bool) {
        if self.place(watcher).is_none() || !self.may_exist(target) {
            return;
        }
        let watchers = self.roster_mut().watchers.entry(target).or_default();
        if !is_watching {
            watchers.retain(|&other| other != watcher);
        } else if !watchers.contains(&watcher) {
            watchers.push(watcher);
        }
        if watchers.is_empty() {
            self.roster.watchers.remove(&target);
        }
    }

    /// Replaces every actor. Those of a type that this build lacks are dropped.
    pub fn restore(&mut self, mut roster: Roster, tables: Vec<Box<dyn AnyTable>>) -> Result<(), BusError> {
        let mut placed = BTreeSet::new();
        for (table, index) in tables.iter().zip(0..) {
            if !table.ids().iter().all(|&id| roster.ids.get(key(id)).is_some() && placed.insert(id)) {
                return Err(BusError::BadRoster);
            }
            locate(&mut roster.ids, index, table.ids());
        }
        let ids = roster.ids.iter().map(|(key, _)| ActorId::from_bits(key.0));
        for orphan in ids.filter(|id| !placed.contains(id)).collect::<Vec<_>>() {
            roster.ids.remove(key(orphan));
        }
        roster.names.retain(|id, _| id.is_entity() || placed.contains(id));
        self.by_name = roster.names.iter().map(|(&id, name)| (name.clone(), id)).collect();
        self.doomed.clear();
        self.tables = tables;
        *self.roster_mut() = roster;
        Ok(())
    }
}

fn locate(places: &mut StableMap<Place>, table: u16, ids: &[ActorId]) {
    for (&id, row) in ids.iter().zip(0..) {
        if let Some(place) = places.get_mut(key(id)) {
            (place.table, place.row) = (table, row);
        }
    }
}
