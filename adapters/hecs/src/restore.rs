//! Builds a world from its saved entities and their order.
//!
//! Invariant: the new world goes through its entities in the order of the old, and hands out the same ids.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use afteraction::adapter::SavedParts;
use afteraction::{ActorId, BusError};
use hecs::{ColumnBatchType, Entity, EntityBuilder, World};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::component_type::ComponentType;
use crate::order::Order;
use crate::{Components, actor_of};

/// A world takes memory for every id below its highest. Only `set_freelist` leaves ids that are neither alive nor free.
const MAX_UNLISTED_IDS: usize = 1 << 20;

type StoredOrder = Order<BTreeMap<String, bool>>;
type Entities = HashMap<ActorId, EntityBuilder>;

pub(crate) fn read_world(
    components: &Components,
    parts: &mut SavedParts<'_>,
    name: &str,
    order_name: &str,
) -> Result<World, BusError> {
    let entities = parts.read(name, EntitiesReader(components))?;
    parts.read(order_name, WorldReader { components, entities })
}

struct WorldReader<'c> {
    components: &'c Components,
    entities: Entities,
}

impl<'de> DeserializeSeed<'de> for WorldReader<'_> {
    type Value = World;

    fn deserialize<D: Deserializer<'de>>(self, stored: D) -> Result<World, D::Error> {
        let order = StoredOrder::deserialize(stored)?;
        self.build(&order).ok_or_else(|| de::Error::custom("it does not list the saved entities, each once"))
    }
}

impl WorldReader<'_> {
    fn build(mut self, order: &StoredOrder) -> Option<World> {
        let mut world = World::new();
        for archetype in &order.archetypes {
            let mut types = ColumnBatchType::new();
            let is_there =
                |component: &&ComponentType| component.is_saved && archetype.has.contains_key(component.name);
            self.components
                .types
                .iter()
                .filter(is_there)
                .for_each(|component| _ = types.add_dynamic(component.info));
            world.spawn_column_batch(types.into_batch(0).build().ok()?);
        }

        // `spawn_at` searches the free list each time. With the living on top of that list, `spawn` hands them out in turn.
        let living: Vec<Entity> =
            order.archetypes.iter().flat_map(|archetype| archetype.entities.clone()).collect();
        let ids: Vec<Entity> = order.free.iter().chain(living.iter().rev()).copied().collect();
        let mut seen = HashSet::new();
        if !ids
            .iter()
            .all(|entity| seen.insert(entity.id()) && (entity.id() as usize) < ids.len() + MAX_UNLISTED_IDS)
        {
            return None;
        }
        world.set_freelist(&ids);
        for entity in living {
            world.spawn(self.entities.remove(&actor_of(entity))?.build());
        }
        self.entities.is_empty().then_some(world)
    }
}

struct EntitiesReader<'c>(&'c Components);

impl<'de> DeserializeSeed<'de> for EntitiesReader<'_> {
    type Value = Entities;

    fn deserialize<D: Deserializer<'de>>(self, stored: D) -> Result<Entities, D::Error> {
        stored.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for EntitiesReader<'_> {
    type Value = Entities;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("entities by id")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut stored: M) -> Result<Entities, M::Error> {
        let mut entities = Entities::new();
        while let Some(id) = stored.next_key()? {
            entities.insert(id, stored.next_value_seed(EntityReader(self.0))?);
        }
        Ok(entities)
    }
}

struct EntityReader<'c>(&'c Components);

impl<'de> DeserializeSeed<'de> for EntityReader<'_> {
    type Value = EntityBuilder;

    fn deserialize<D: Deserializer<'de>>(self, stored: D) -> Result<EntityBuilder, D::Error> {
        stored.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for EntityReader<'_> {
    type Value = EntityBuilder;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("components by name")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut stored: M) -> Result<EntityBuilder, M::Error> {
        let mut entity = EntityBuilder::new();
        while let Some(name) = stored.next_key::<String>()? {
            match self.0.types.iter().find(|component| component.name == name) {
                Some(component) => {
                    stored.next_value_seed(ComponentReader { component, entity: &mut entity })?
                }
                // The bus reports what is passed over.
                None => _ = stored.next_value::<IgnoredAny>()?,
            }
        }
        Ok(entity)
    }
}

struct ComponentReader<'c> {
    component: &'c ComponentType,
    entity: &'c mut EntityBuilder,
}

impl<'de> DeserializeSeed<'de> for ComponentReader<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, stored: D) -> Result<(), D::Error> {
        let stored = &mut <dyn erased_serde::Deserializer<'_>>::erase(stored);
        (self.component.read)(stored, self.entity).map_err(de::Error::custom)
    }
}
