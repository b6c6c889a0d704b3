//! Makes a world look as a recording did, by applying the logged values to it.
//!
//! The world is no use for gameplay afterwards. An entity that should not be there is hidden and not
//! despawned, so that it keeps whatever draws it and is not logged.

use afteraction::bus::ValueError;
use afteraction::{ActorId, Value};
use bevy_camera::visibility::Visibility;
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use rustc_hash::FxHashMap;

use super::actor_map::ActorMap;
use super::codec::{Codec, Logged};
use super::column::Column;

/// The entities that have a component, each with the hash of the logged value that it was given.
pub(super) type Shown = EntityHashMap<Option<u64>>;

type Remove = fn(&mut EntityWorldMut<'_>);

#[derive(Resource, Default)]
pub(super) struct StandIns {
    entities: FxHashMap<ActorId, Entity>,
    /// Those that the world had already. The rest can be made again from the log.
    originals: EntityHashSet,
    /// Those with a logged component at this tick.
    present: EntityHashSet,
    hidden: EntityHashMap<Visibility>,
    /// A component is taken off only if its entity stays in sight.
    removals: Vec<(Entity, Remove)>,
}

impl StandIns {
    pub fn new(actor_map: &ActorMap) -> Self {
        Self {
            entities: actor_map.entities().collect(),
            originals: actor_map.entities().map(|(_, entity)| entity).collect(),
            ..Self::default()
        }
    }

    fn entity(&mut self, world: &mut World, actor: ActorId) -> Entity {
        let known =
            self.entities.get(&actor).copied().filter(|&entity| world.entities().contains_spawned(entity));
        known.unwrap_or_else(|| *self.entities.entry(actor).insert_entry(world.spawn_empty().id()).get())
    }

    pub fn with_entities<C: Codec>(
        &mut self,
        world: &mut World,
        value: &Logged<C>,
    ) -> Result<Value, ValueError> {
        value.with_entities(|actor| self.entity(world, actor))
    }

    pub fn apply<C: Codec<Live: Component>>(
        &mut self,
        world: &mut World,
        column: &Column<C>,
        shown: &mut Shown,
    ) -> Result<(), ValueError> {
        let mut before = std::mem::take(shown);
        for (&actor, latest) in &column.0 {
            let entity = self.entity(world, actor);
            self.present.insert(entity);
            shown.insert(entity, Some(latest.hash));
            if let Some(visibility) = self.hidden.remove(&entity) {
                world.entity_mut(entity).insert(visibility);
            }
            if before.remove(&entity) != Some(Some(latest.hash)) {
                let value = self.with_entities(world, &latest.value)?;
                let component = C::revive(&value, world, world.get(entity))?;
                world.entity_mut(entity).insert(component);
            }
        }
        for (entity, _) in before {
            self.removals.push((entity, |entity| _ = entity.remove::<C::Live>()));
        }
        Ok(())
    }

    pub fn clear_the_rest(&mut self, world: &mut World) {
        let present = std::mem::take(&mut self.present);
        for (id, remove) in self.removals.drain(..) {
            let Ok(mut entity) = world.get_entity_mut(id) else { continue };
            if present.contains(&id) {
                remove(&mut entity);
            } else if !self.originals.contains(&id) {
                entity.despawn();
            } else if let Some(mut visibility) = entity.get_mut::<Visibility>() {
                self.hidden.entry(id).or_insert(std::mem::replace(&mut visibility, Visibility::Hidden));
            }
        }
    }
}
