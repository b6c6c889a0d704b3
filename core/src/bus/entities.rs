//! Follows the entities that parts show, and announces those that come and go.
//!
//! Invariant: between ticks, the list of entities is what the parts show. So it is not saved, and a restore makes it anew.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::catalog::check_name;
use super::log::Origin;
use super::shown::{self, Show};
use super::waiting::Address;
use super::{Despawned, Spawned, State};
use crate::{ActorId, BusError};

/// A type of actor whose values stay in a part of the game's.
pub(super) struct ShownKind {
    pub name: Arc<str>,
    /// The slot of that part.
    pub owner: usize,
    pub show: Rc<Show>,
}

/// Brings an engine's world to rest, or says why it cannot be saved.
pub(super) type Settle = Box<dyn Fn(&mut dyn Any) -> Result<(), String>>;

#[derive(PartialEq)]
struct Entity {
    id: ActorId,
    kind: usize,
    /// As the game gave it. The roster has the one that is unique.
    name: Option<String>,
}

#[derive(Default)]
pub(super) struct Entities {
    pub kinds: Vec<ShownKind>,
    /// Each with the slot of its part.
    pub settlers: Vec<(usize, Settle)>,
    /// By rank.
    present: Vec<Entity>,
    /// Whether the names, timers and watches of some that are gone are still to be removed.
    has_leavers: bool,
}

fn find(entities: &[Entity], id: ActorId) -> Option<&Entity> {
    let index = entities.binary_search_by_key(&id.rank(), |entity| entity.id.rank()).ok()?;
    Some(&entities[index])
}

impl Entities {
    pub fn contains(&self, id: ActorId) -> bool {
        find(&self.present, id).is_some()
    }

    /// Each with the name of its type.
    pub fn iter(&self) -> impl Iterator<Item = (ActorId, &str)> {
        self.present.iter().map(|entity| (entity.id, &*self.kinds[entity.kind].name))
    }

    fn check_ids(&self, entities: &[Entity]) -> Result<(), BusError> {
        let kind_of = |entity: &Entity| self.kinds[entity.kind].name.to_string();
        if let Some(stray) = entities.iter().find(|entity| !entity.id.is_entity()) {
            return Err(BusError::NotAnEntity { id: stray.id, kind: kind_of(stray) });
        }
        match entities.windows(2).find(|pair| pair[0].id == pair[1].id) {
            Some([a, b]) => Err(BusError::ShownTwice { id: a.id, kinds: [a, b].map(kind_of) }),
            _ => Ok(()),
        }
    }
}

impl State {
    fn list_entities(&self) -> Vec<Entity> {
        let mut entities = Vec::with_capacity(self.entities.present.len());
        for (kind, ShownKind { owner, show, .. }) in self.entities.kinds.iter().enumerate() {
            let Some(part) = self.cells[*owner].value.as_deref() else { continue };
            entities.extend(shown::names(&**show, part).into_iter().map(|(id, name)| Entity {
                id,
                kind,
                name,
            }));
        }
        entities.sort_unstable_by_key(|entity| (entity.id.rank(), entity.kind));
        entities
    }

    /// Sends [`Spawned`] and [`Despawned`] for what has changed. Call it again once those are delivered.
    pub(super) fn announce_entities(&mut self) -> Result<(), BusError> {
        for (slot, settle) in &self.entities.settlers {
            let Some(part) = self.cells[*slot].value.as_deref_mut() else { continue };
            settle(part).map_err(|reason| BusError::Unsavable { reason })?;
        }
        if self.entities.kinds.is_empty() {
            return Ok(());
        }
        let now = self.list_entities();
        if now == self.entities.present {
            if std::mem::take(&mut self.entities.has_leavers) {
                self.forget_absent_entities();
            }
            return Ok(());
        }
        self.entities.check_ids(&now)?;
        let before = std::mem::replace(&mut self.entities.present, now);
        for leaver in before.iter().filter(|entity| find(&self.entities.present, entity.id).is_none()) {
            self.waiting.push(&self.catalog, Address::uncaused(Origin::BUS, Some(leaver.id)), Despawned);
            self.entities.has_leavers = true;
        }
        // One with another type or name is announced again, since an ECS may reuse an id within a tick.
        let present = self.entities.present.iter().enumerate();
        let newcomers: Vec<usize> = present
            .filter(|&(_, entity)| find(&before, entity.id) != Some(entity))
            .map(|(index, _)| index)
            .collect();
        for &index in &newcomers {
            self.actors.rename(self.entities.present[index].id, None);
        }
        newcomers.into_iter().for_each(|index| self.announce_newcomer(index));
        Ok(())
    }

    fn announce_newcomer(&mut self, index: usize) {
        self.name_entity(index);
        let Entity { id, kind, .. } = self.entities.present[index];
        let noted = self.running.spawn_addresses.remove(&id);
        let address = noted.unwrap_or(Address::uncaused(Origin::BUS, Some(id)));
        let kind = self.entities.kinds[kind].name.to_string();
        let name = self.name_of(id).map(str::to_owned);
        self.waiting.push(&self.catalog, address, Spawned { kind, name });
    }

    /// Names come from the game's data, so a bad or repeated one does not stop it.
    fn name_entity(&mut self, index: usize) {
        let Entity { id, name: Some(name), .. } = &self.entities.present[index] else { return };
        let could_be_anothers = name.contains('#') || name.parse::<ActorId>().is_ok();
        let is_taken = could_be_anothers || self.find(name).is_some_and(|holder| self.is_alive(holder));
        let name = if is_taken { format!("{name}#{id}") } else { name.clone() };
        match check_name(&name) {
            Ok(()) => self.actors.rename(*id, Some(name)),
            Err(error) if self.warned.get_mut().insert(error.to_string()) => {
                tracing::warn!("the entity {id} goes by its id: {error}");
            }
            Err(_) => {}
        }
    }

    fn forget_absent_entities(&mut self) {
        let is_absent = |id: ActorId| id.is_entity() && !self.entities.contains(id);
        self.actors.forget_entities(is_absent);
        self.timers.retain_actors(|id| !is_absent(id));
    }

    /// Takes note of the entities of a state that no tick has led to.
    pub(super) fn adopt_entities(&mut self) {
        self.entities.present = self.list_entities();
        self.entities.has_leavers = false;
        let named = self.actors.roster().names.keys().copied();
        let absent: Vec<ActorId> =
            named.filter(|&id| id.is_entity() && !self.entities.contains(id)).collect();
        absent.into_iter().for_each(|id| self.actors.rename(id, None));
        for index in 0..self.entities.present.len() {
            if self.name_of(self.entities.present[index].id).is_none() {
                self.name_entity(index);
            }
        }
    }
}
