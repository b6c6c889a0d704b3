//! Gives a world the logged values of a restored state.
//!
//! An actor takes over an entity that is there if it can, which then keeps what is not logged of it.

use std::collections::{BTreeMap, VecDeque};

use afteraction::bus::ValueError;
use afteraction::{ActorId, State};
use bevy_ecs::entity::{EntityHashSet, EntityIndexSet};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;

use super::actor_map::{ActorMap, EntityActor, stand_in};
use super::channel::Logs;
use super::codec::{Codec, Latest, Logged};

/// Nothing, if the present value is the logged one: it should not look changed.
pub(super) fn revive_unless_same<C: Codec>(
    latest: &Latest<C>,
    present: Option<&C::Live>,
    world: &World,
    actor_map: &ActorMap,
) -> Result<Option<C::Live>, ValueError> {
    let probe = |present| Logged::<C>::probe(present, &mut |entity| stand_in(actor_map.known(entity)));
    if present.map(probe).transpose()?.is_some_and(|(digest, _)| digest.0 == latest.hash) {
        return Ok(None);
    }
    C::revive(&latest.value.with_entities(|actor| actor_map.restored(actor))?, world, present).map(Some)
}

/// What an actor and an entity must share to be taken for one another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Name(String),
    /// Whether it has each logged component.
    Components(Vec<bool>),
}

/// `orc#2` is the second of the entities named `orc`.
fn without_number(name: &str) -> &str {
    name.rsplit_once('#').filter(|(_, number)| number.parse::<u64>().is_ok()).map_or(name, |(name, _)| name)
}

impl Logs {
    fn likeness_of_entity(&self, world: &World, entity: Entity) -> Likeness {
        match world.get::<Name>(entity) {
            Some(name) => Likeness::Name(without_number(name).to_owned()),
            None => Likeness::Components(
                self.entries.iter().map(|entry| entry.channel.is_on_entity(world, entity)).collect(),
            ),
        }
    }

    fn likeness_of_actor(&self, state: &State, actor: ActorId) -> Likeness {
        match state.name_of(actor) {
            Some(name) => Likeness::Name(without_number(name).to_owned()),
            None => Likeness::Components(
                self.entries.iter().map(|entry| entry.channel.is_on_actor(state, actor)).collect(),
            ),
        }
    }

    /// Pairs each actor with an entity, and despawns the logged entities that are left over.
    ///
    /// `made` has the entities that were spawned for lack of any. One with a name gives way to a later namesake,
    /// such as a part of a scene that its root has since spawned.
    pub(super) fn pair_actors(&mut self, world: &mut World, state: &State, made: &mut EntityHashSet) {
        self.left_out.update(world, true);
        let exists = |world: &World, entity| world.entities().contains_spawned(entity);
        let mut paired: FxHashMap<ActorId, Entity> = self
            .actor_map
            .entities()
            .filter(|&(actor, entity)| state.is_alive(actor) && exists(world, entity))
            .collect();
        let taken: EntityHashSet = paired.values().copied().collect();

        let known = self.actor_map.entities().map(|(_, entity)| entity);
        let newcomers = self.entries.iter().flat_map(|entry| entry.channel.newcomers());
        let is_logged = |&entity: &Entity| {
            !self.left_out.contains(entity)
                && self.entries.iter().any(|entry| entry.channel.is_on_entity(world, entity))
        };
        let mut spare: EntityIndexSet = known.chain(newcomers).filter(is_logged).collect();
        spare.retain(|entity| !taken.contains(entity));
        // An actor may stand for an entity that logged values only mention.
        let named: Vec<Entity> = world.query_filtered::<Entity, With<Name>>().iter(world).collect();
        let mentioned = named.into_iter().filter(|entity| !taken.contains(entity) && !spare.contains(entity));
        let mut by_likeness = BTreeMap::<_, VecDeque<Entity>>::new();
        for entity in spare.iter().copied().chain(mentioned) {
            by_likeness.entry(self.likeness_of_entity(world, entity)).or_default().push_back(entity);
        }

        let actors: Vec<ActorId> = state.actors::<EntityActor>().map(|(actor, _)| actor).collect();
        for &actor in &actors {
            let may_change = |entity| made.contains(entity) && state.name_of(actor).is_some();
            if paired.get(&actor).is_none_or(may_change)
                && let Some(entity) =
                    by_likeness.get_mut(&self.likeness_of_actor(state, actor)).and_then(VecDeque::pop_front)
            {
                spare.swap_remove(&entity);
                spare.extend(paired.insert(actor, entity));
            }
        }
        spare.into_iter().for_each(|entity| _ = world.try_despawn(entity));

        let mut entity_of = |actor| {
            paired.get(&actor).copied().filter(|&entity| exists(world, entity)).unwrap_or_else(|| {
                let mut entity = world.spawn_empty();
                state
                    .name_of(actor)
                    .inspect(|name| _ = entity.insert(Name::new(without_number(name).to_owned())));
                made.insert(entity.id());
                entity.id()
            })
        };
        self.actor_map.restore(actors.into_iter().map(|actor| (entity_of(actor), actor)).collect());
    }
}
