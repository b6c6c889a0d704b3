//! Which actor stands for which entity. `Entity` values differ from run to run, and actors' ids do not.

use std::collections::BTreeMap;

use afteraction::{ActorId, Ctx};
use bevy_ecs::entity::{Entity, EntityHashMap};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Leaves room for a number within the bus's limit.
const MAX_NAME_BYTES: usize = 1000;

/// An actor has no state of its own: each logged component is a part, with a row for each actor.
#[derive(Serialize, Deserialize)]
pub(super) struct EntityActor;

/// For each name that several entities have had, the last number given.
pub(crate) type Repeats = BTreeMap<String, u64>;

/// What takes an entity's place inside a logged value.
pub(super) fn stand_in(actor: Option<ActorId>) -> Entity {
    // The placeholder has an even generation, which no actor does.
    actor.and_then(|actor| Entity::try_from_bits(actor.to_bits())).unwrap_or(Entity::PLACEHOLDER)
}

#[derive(Default)]
pub(super) struct ActorMap {
    actors: EntityHashMap<ActorId>,
    /// In the order in which they were first seen, which a replay repeats.
    alive: Vec<(Entity, ActorId)>,
    /// Messages of this frame may still mention them.
    despawned: Vec<Entity>,
    pub repeats: Repeats,
    /// The place of each entity among those that have got a logged component in this frame.
    newcomers: EntityHashMap<usize>,
    /// The reverse of `actors`, as of the last restore.
    restored: FxHashMap<ActorId, Entity>,
}

impl ActorMap {
    pub fn begin_frame(&mut self, world: &World, newcomers: Vec<Entity>, ctx: &mut Ctx<'_>) {
        self.newcomers =
            newcomers.into_iter().enumerate().rev().map(|(place, entity)| (entity, place)).collect();
        self.despawned.drain(..).for_each(|entity| _ = self.actors.remove(&entity));
        self.alive.retain(|&(entity, actor)| {
            let exists = world.entities().contains_spawned(entity);
            if !exists {
                ctx.despawn(actor);
                self.despawned.push(entity);
            }
            exists
        });
    }

    /// None for an entity that is long gone.
    pub fn actor(&mut self, entity: Entity, world: &World, ctx: &mut Ctx<'_>) -> Option<ActorId> {
        if let Some(&actor) = self.actors.get(&entity) {
            return Some(actor);
        }
        let name = world.get_entity(entity).ok()?.get::<Name>().and_then(|name| self.free_name(name, ctx));
        let actor = match name {
            Some(name) => ctx.spawn_named(&name, EntityActor),
            None => ctx.spawn(EntityActor),
        };
        self.actors.insert(entity, actor);
        self.alive.push((entity, actor));
        Some(actor)
    }

    /// Makes actors of entities that come in no fixed order, in one that a replay repeats as far as it can.
    pub fn introduce(&mut self, mut entities: Vec<Entity>, world: &World, ctx: &mut Ctx<'_>) {
        entities.retain(|entity| !self.actors.contains_key(entity));
        entities
            .sort_by_key(|&entity| (world.get::<Name>(entity), self.newcomers.get(&entity), entity.index()));
        entities.into_iter().for_each(|entity| _ = self.actor(entity, world, ctx));
    }

    pub fn known(&self, entity: Entity) -> Option<ActorId> {
        self.actors.get(&entity).copied()
    }

    /// `alive` is in the order in which the actors were spawned.
    pub fn restore(&mut self, alive: Vec<(Entity, ActorId)>) {
        self.actors = alive.iter().copied().collect();
        self.restored = alive.iter().map(|&(entity, actor)| (actor, entity)).collect();
        self.alive = alive;
        self.despawned.clear();
    }

    /// The entity that the last restore gave an actor.
    pub fn restored(&self, actor: ActorId) -> Entity {
        self.restored.get(&actor).copied().unwrap_or(Entity::PLACEHOLDER)
    }

    fn free_name(&mut self, name: &str, ctx: &Ctx<'_>) -> Option<String> {
        if name.is_empty() || name.starts_with("aa.") || name.len() > MAX_NAME_BYTES {
            return None;
        }
        let mut free = name.to_owned();
        while ctx.find(&free).is_some_and(|actor| ctx.is_alive(actor)) {
            let number = self.repeats.entry(name.to_owned()).or_insert(1);
            *number += 1;
            free = format!("{name}#{number}");
        }
        Some(free)
    }

    pub fn entities(&self) -> impl Iterator<Item = (ActorId, Entity)> {
        self.alive.iter().map(|&(entity, actor)| (actor, entity))
    }
}
