//! How a value of the game's becomes one of the recording's, and back.
//!
//! Invariant: in a [`Logged`] value, every `Entity` has the bits of an actor's id and names nothing in any world.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use afteraction::Value;
use afteraction::bus::ValueError;
use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::digest::digest;
use super::remap::{Mapping, Remapped, remap};

/// One of the two ways to serialize a type.
pub(super) trait Codec: Send + Sync + 'static {
    type Live: Send + Sync + 'static;
    type Kept: Serialize + DeserializeOwned + Send + Sync + 'static;

    fn view(live: &Self::Live) -> impl Serialize;
    /// A copy that serializes as the view does, if one can be had quickly.
    fn keep(live: &Self::Live) -> Option<Self::Kept>;
    fn copy(kept: &Self::Kept) -> Option<Self::Kept>;
    /// `present` is the value that it will replace.
    #[cfg(feature = "render")]
    fn revive(value: &Value, world: &World, present: Option<&Self::Live>) -> Result<Self::Live, ValueError>;
}

pub(super) struct BySerde<T>(PhantomData<T>);

impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Codec for BySerde<T> {
    type Live = T;
    type Kept = T;

    #[inline]
    fn view(live: &T) -> impl Serialize {
        live
    }

    #[inline]
    fn keep(live: &T) -> Option<T> {
        Some(live.clone())
    }

    #[inline]
    fn copy(kept: &T) -> Option<T> {
        Some(kept.clone())
    }

    #[cfg(feature = "render")]
    fn revive(value: &Value, _: &World, _: Option<&T>) -> Result<T, ValueError> {
        value.decode()
    }
}

pub(super) struct Logged<C: Codec>(C::Kept);

impl<C: Codec> Serialize for Logged<C> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Remapped(&self.0, Mapping::ToActors(&|actor| actor)).serialize(serializer)
    }
}

impl<'de, C: Codec> Deserialize<'de> for Logged<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        C::Kept::deserialize(deserializer).map(Self)
    }
}

impl<C: Codec> Logged<C> {
    /// The hash that a value has once it is logged, and whether there is an entity in it.
    #[inline(always)]
    pub fn probe(live: &C::Live, stand_in: impl FnMut(Entity) -> Entity) -> Result<(u64, bool), ValueError> {
        let (stand_in, has_entities) = (RefCell::new(stand_in), Cell::new(false));
        let mapping = |entity| {
            has_entities.set(true);
            stand_in.borrow_mut()(entity)
        };
        Ok((digest(&Remapped(&C::view(live), Mapping::ToActors(&mapping)))?, has_entities.get()))
    }

    /// For a value with no entity in it.
    #[inline(always)]
    pub fn quickly(live: &C::Live) -> Option<Self> {
        C::keep(live).map(Self)
    }

    #[cold]
    pub fn remapped(live: &C::Live, stand_in: impl FnMut(Entity) -> Entity) -> Result<Self, ValueError> {
        let stand_in = RefCell::new(stand_in);
        remap(&C::view(live), &|entity| stand_in.borrow_mut()(entity))?.decode()
    }

    #[inline]
    pub fn copy(&self) -> Result<Self, ValueError> {
        C::copy(&self.0).map_or_else(|| Value::of(self)?.decode(), |kept| Ok(Self(kept)))
    }

    /// The value with real entities in it, for [`Codec::revive`].
    #[cfg(feature = "render")]
    pub fn with_entities(&self, entity_of: impl FnMut(Entity) -> Entity) -> Result<Value, ValueError> {
        let entity_of = RefCell::new(entity_of);
        remap(&self.0, &|actor| entity_of.borrow_mut()(actor))
    }
}

/// The latest value of something, as a part of the state. Its hash is worked out only when it changes.
pub(super) struct Latest<C: Codec> {
    pub value: Logged<C>,
    pub hash: u64,
}

impl<C: Codec> Latest<C> {
    pub fn of(value: &Logged<C>) -> Option<Self> {
        Some(Self { hash: digest(value).ok()?, value: value.copy().ok()? })
    }
}

impl<C: Codec> Serialize for Latest<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value.serialize(serializer)
    }
}

impl<'de, C: Codec> Deserialize<'de> for Latest<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Logged::deserialize(deserializer)?;
        Ok(Self { hash: digest(&value).map_err(serde::de::Error::custom)?, value })
    }
}
