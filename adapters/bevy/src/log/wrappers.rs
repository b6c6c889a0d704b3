//! Finds the types that are written as an `Entity` without being one, such as a `Box` or a transparent struct.
//!
//! Their names say nothing. But a value in which their numbers are spoilt is refused by `Entity`'s own reading.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use afteraction::Value;
use bevy_ecs::entity::Entity;
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Serialize};

use super::remap::{Mapping, Remapped, Replacement};

const NO_ENTITY: u64 = 0;

static KNOWN: RwLock<BTreeMap<&'static str, bool>> = RwLock::new(BTreeMap::new());

struct Spoiler(&'static str);

impl Mapping for Spoiler {
    fn replace(&self, _: Entity) -> Replacement {
        Replacement::Number(NO_ENTITY)
    }

    fn is_entity(&self, type_name: &'static str, _: u64) -> bool {
        type_name == self.0
    }
}

/// Whether the type of this name, which has written `bits` somewhere in `whole`, wraps an entity.
pub(super) fn wraps_entity<T: DeserializeOwned>(
    type_name: &'static str,
    bits: u64,
    whole: &impl Serialize,
) -> bool {
    // One name stands for many types here.
    let is_shared = type_name.contains("dyn ") || type_name.contains("__SerializeWith");
    if is_shared || Entity::try_from_bits(bits).is_none() {
        return false;
    }
    if let Some(&known) = KNOWN.read().unwrap_or_else(PoisonError::into_inner).get(type_name) {
        return known;
    }
    let refusal =
        Entity::deserialize(IntoDeserializer::<serde::de::value::Error>::into_deserializer(NO_ENTITY)).err();
    let error =
        Value::of(&Remapped(whole, &Spoiler(type_name))).and_then(|spoilt| spoilt.decode::<T>()).err();
    let wraps =
        error.zip(refusal).is_some_and(|(error, refusal)| error.to_string().contains(&refusal.to_string()));
    KNOWN.write().unwrap_or_else(PoisonError::into_inner).insert(type_name, wraps);
    wraps
}
