//! How a value of the game's becomes one of the recording's, and back.
//!
//! Invariant: in a [`Logged`] value, every `Entity` has the bits of an actor's id and names nothing in any world.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use afteraction::bus::ValueError;
use afteraction::{ActorId, Value};
use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::digest::{Digest, digest};
use super::remap::{Mapping, Remapped, Replacement, is_entity_itself};
use super::wrappers::wraps_entity;

/// One of the two ways to serialize a type.
pub(super) trait Codec: Send + Sync + 'static {
    type Live: Send + Sync + 'static;
    type Kept: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// How many times longer than plain serde it takes over a word.
    const SLOWNESS: u64;
    /// Whether the names of the types inside a value tell them apart. Reflection gives them all one.
    const NAMES_TYPES: bool;

    fn view(live: &Self::Live) -> impl Serialize;
    /// A copy that serializes as the view does, if one can be had quickly.
    fn keep(live: &Self::Live) -> Option<Self::Kept>;
    fn copy(kept: &Self::Kept) -> Option<Self::Kept>;
    /// `present` is the value that it will replace.
    fn revive(value: &Value, world: &World, present: Option<&Self::Live>) -> Result<Self::Live, ValueError>;
}

pub(super) struct BySerde<T>(PhantomData<T>);

impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Codec for BySerde<T> {
    type Live = T;
    type Kept = T;

    const SLOWNESS: u64 = 1;
    const NAMES_TYPES: bool = true;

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

    fn revive(value: &Value, _: &World, _: Option<&T>) -> Result<T, ValueError> {
        value.decode()
    }
}

/// Says what takes the place of an entity in a logged value.
pub(super) trait Replace {
    fn replace(&mut self, entity: Entity) -> Entity;

    /// Is first shown entities that come in no fixed order.
    fn introduce(&mut self, _entities: Vec<Entity>) {}
}

impl<F: FnMut(Entity) -> Entity> Replace for F {
    fn replace(&mut self, entity: Entity) -> Entity {
        self(entity)
    }
}

/// The mapping of one value.
struct Within<'a, C, V, R> {
    whole: &'a V,
    replacer: RefCell<&'a mut R>,
    has_entities: Cell<bool>,
    codec: PhantomData<C>,
}

impl<'a, C: Codec, V: Serialize, R: Replace> Within<'a, C, V, R> {
    #[inline(always)]
    fn new(whole: &'a V, replacer: &'a mut R) -> Self {
        Self { whole, replacer: RefCell::new(replacer), has_entities: Cell::new(false), codec: PhantomData }
    }

    #[inline(always)]
    fn remapped(&self) -> Remapped<'_, V> {
        Remapped(self.whole, self)
    }
}

impl<C: Codec, V: Serialize, R: Replace> Mapping for Within<'_, C, V, R> {
    fn replace(&self, entity: Entity) -> Replacement {
        self.has_entities.set(true);
        Replacement::Actor(self.replacer.borrow_mut().replace(entity))
    }

    fn is_entity(&self, type_name: &'static str, bits: u64) -> bool {
        is_entity_itself(type_name)
            || (C::NAMES_TYPES && wraps_entity::<C::Kept>(type_name, bits, self.whole))
    }

    fn introduce(&self, entities: Vec<Entity>) {
        self.replacer.borrow_mut().introduce(entities);
    }
}

pub(super) struct Logged<C: Codec>(C::Kept);

impl<C: Codec> Serialize for Logged<C> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Within::<C, _, _>::new(&self.0, &mut |actor| actor).remapped().serialize(serializer)
    }
}

impl<'de, C: Codec> Deserialize<'de> for Logged<C> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        C::Kept::deserialize(deserializer).map(Self)
    }
}

impl<C: Codec> Logged<C> {
    /// The digest that a value has once it is logged, and whether there is an entity in it.
    #[inline(always)]
    pub fn probe(live: &C::Live, replacer: &mut impl Replace) -> Result<(Digest, bool), ValueError> {
        let view = C::view(live);
        let mapping = Within::<C, _, _>::new(&view, replacer);
        Ok((digest(&mapping.remapped())?, mapping.has_entities.get()))
    }

    /// For a value with no entity in it.
    #[inline(always)]
    pub fn quickly(live: &C::Live) -> Option<Self> {
        C::keep(live).map(Self)
    }

    #[cold]
    pub fn remapped(live: &C::Live, replacer: &mut impl Replace) -> Result<Self, ValueError> {
        Value::of(&Within::<C, _, _>::new(&C::view(live), replacer).remapped())?.decode()
    }

    #[inline]
    pub fn copy(&self) -> Result<Self, ValueError> {
        C::copy(&self.0).map_or_else(|| Value::of(self)?.decode(), |kept| Ok(Self(kept)))
    }

    /// The value with real entities in it, for [`Codec::revive`].
    pub fn with_entities(&self, mut entity_of: impl FnMut(ActorId) -> Entity) -> Result<Value, ValueError> {
        let mut replace = |stand_in: Entity| match stand_in {
            gone if gone == Entity::PLACEHOLDER => gone,
            _ => entity_of(ActorId::from_bits(stand_in.to_bits())),
        };
        Value::of(&Within::<C, _, _>::new(&self.0, &mut replace).remapped())
    }
}

/// The latest value of something, as a part of the state. Its hash is worked out only when it changes.
pub(super) struct Latest<C: Codec> {
    pub value: Logged<C>,
    pub hash: u64,
    pub words: u32,
}

impl<C: Codec> Latest<C> {
    #[inline(always)]
    pub fn new(value: Logged<C>, Digest(hash, words): Digest) -> Self {
        Self { value, hash, words }
    }

    pub fn of(value: &Logged<C>) -> Option<Self> {
        Some(Self::new(value.copy().ok()?, digest(value).ok()?))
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
        let digest = digest(&value).map_err(serde::de::Error::custom)?;
        Ok(Self::new(value, digest))
    }
}
