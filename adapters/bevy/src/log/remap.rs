//! Serializes any value with each `Entity` in it replaced, and marked as an actor's id.
//!
//! An `Entity` is a bare `u64` to serde, so it is told by its type's name where its container hands it over.

use std::any::type_name;
use std::cell::RefCell;

use afteraction::bus::ValueError;
use afteraction::{ActorId, Value};
use bevy_ecs::entity::Entity;
use serde::ser::{self, Serialize, Serializer};

use super::digest::digest;
use super::shuffled::Order;

/// What becomes of the entities in a value.
pub(super) trait Mapping {
    fn replace(&self, entity: Entity) -> Replacement;

    /// Whether a number that a type of this name has written is an entity.
    fn is_entity(&self, type_name: &'static str, _bits: u64) -> bool {
        is_entity_itself(type_name)
    }

    /// Is shown the entities among a collection's keys, whose order means nothing, before any is replaced.
    fn introduce(&self, _entities: Vec<Entity>) {}
}

pub(super) enum Replacement {
    /// The entity has the bits of an actor's id.
    Actor(Entity),
    /// It is written with its type, for an outer mapping to see.
    Typed(Entity),
    Number(u64),
}

/// Collections hand over references, whose names end the same way.
#[inline(always)]
pub(super) fn is_entity_itself(name: &str) -> bool {
    name.ends_with(type_name::<Entity>())
}

impl<F: Fn(Entity) -> Entity> Mapping for F {
    fn replace(&self, entity: Entity) -> Replacement {
        Replacement::Actor(self(entity))
    }
}

/// A value as it would be with other entities in it.
pub(crate) fn remap<T: Serialize + ?Sized>(
    value: &T,
    replace: &impl Fn(Entity) -> Entity,
) -> Result<Value, ValueError> {
    Value::of(&Remapped(value, replace))
}

pub(super) struct Remapped<'a, T: ?Sized>(pub &'a T, pub &'a dyn Mapping);

impl<T: Serialize + ?Sized> Serialize for Remapped<'_, T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, inner: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Remapper { inner, mapping: self.1, type_name: type_name::<T>() })
    }
}

struct Owned<'a, T>(T, &'a dyn Mapping);

impl<T: Serialize> Serialize for Owned<'_, T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Remapped(&self.0, self.1).serialize(serializer)
    }
}

/// Wraps a serializer, or one of its states for compound values.
struct Remapper<'a, S> {
    inner: S,
    mapping: &'a dyn Mapping,
    /// Of the value that is being written.
    type_name: &'static str,
}

/// Lists what another mapping would replace.
struct Finder<'a>(&'a dyn Mapping, RefCell<Vec<Entity>>);

impl Mapping for Finder<'_> {
    fn replace(&self, entity: Entity) -> Replacement {
        self.1.borrow_mut().push(entity);
        Replacement::Number(0)
    }

    fn is_entity(&self, type_name: &'static str, bits: u64) -> bool {
        self.0.is_entity(type_name, bits)
    }
}

/// Gives a collection an order that is the same in every run, unless it has one.
fn settle_order<T, K: Serialize>(
    items: &mut [T],
    key_of: impl Fn(&T) -> &K,
    order: Order,
    mapping: &dyn Mapping,
) {
    // A key that cannot be written fails when it is.
    let hash = |item: &T, mapping: &dyn Mapping| {
        digest(&Remapped(key_of(item), mapping)).map_or(0, |digest| digest.0)
    };
    let finder = Finder(mapping, RefCell::default());
    items.iter().for_each(|item| _ = hash(item, &finder));
    let entities = finder.1.into_inner();
    if order == Order::Random || !entities.is_empty() {
        mapping.introduce(entities);
        items.sort_by_cached_key(|item| hash(item, mapping));
    }
}

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<S::Ok, S::Error> {
            self.inner.$method($($argument),*)
        }
    )*};
}

macro_rules! wrap_value {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline(always)]
        fn $method<T: Serialize + ?Sized>(self, $($argument: $type,)* value: &T) -> Result<S::Ok, S::Error> {
            self.inner.$method($($argument,)* &Remapped(value, self.mapping))
        }
    )*};
}

macro_rules! wrap_compound {
    ($($method:ident($($argument:ident: $type:ty),*) -> $state:ident;)*) => {$(
        type $state = Remapper<'a, S::$state>;

        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<Self::$state, S::Error> {
            Ok(Remapper { inner: self.inner.$method($($argument),*)?, mapping: self.mapping, type_name: "" })
        }
    )*};
}

type Name = &'static str;

impl<'a, S: Serializer> Serializer for Remapper<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    #[inline(always)]
    fn serialize_u64(self, bits: u64) -> Result<S::Ok, S::Error> {
        let is_candidate = !self.type_name.ends_with("u64") && self.mapping.is_entity(self.type_name, bits);
        let entity = Entity::try_from_bits(bits).filter(|_| is_candidate);
        match entity.map_or(Replacement::Number(bits), |entity| self.mapping.replace(entity)) {
            Replacement::Actor(actor) => ActorId::from_bits(actor.to_bits()).serialize(self.inner),
            Replacement::Typed(entity) => self.inner.serialize_newtype_struct("Entity", &entity),
            Replacement::Number(bits) => self.inner.serialize_u64(bits),
        }
    }

    // These two see the collection's own type, even behind a `Box` or a transparent wrapper.
    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<S::Ok, S::Error> {
        let (mapping, order) = (self.mapping, Order::of(type_name::<I>()));
        if order == Order::Kept {
            return self.inner.collect_seq(items.into_iter().map(|item| Owned(item, mapping)));
        }
        let mut items: Vec<_> = items.into_iter().collect();
        settle_order(&mut items, |item| item, order, mapping);
        self.inner.collect_seq(items.iter().map(|item| Remapped(item, mapping)))
    }

    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(
        self,
        entries: I,
    ) -> Result<S::Ok, S::Error> {
        let (mapping, order) = (self.mapping, Order::of(type_name::<I>()));
        let mut entries: Vec<_> = entries.into_iter().collect();
        if order != Order::Kept {
            settle_order(&mut entries, |(key, _)| key, order, mapping);
        }
        self.inner.collect_map(
            entries.iter().map(|(key, value)| (Remapped(key, mapping), Remapped(value, mapping))),
        )
    }

    #[inline(always)]
    fn is_human_readable(&self) -> bool {
        self.inner.is_human_readable()
    }

    forward! {
        serialize_bool(value: bool);
        serialize_i8(value: i8);
        serialize_i16(value: i16);
        serialize_i32(value: i32);
        serialize_i64(value: i64);
        serialize_i128(value: i128);
        serialize_u8(value: u8);
        serialize_u16(value: u16);
        serialize_u32(value: u32);
        serialize_u128(value: u128);
        serialize_f32(value: f32);
        serialize_f64(value: f64);
        serialize_char(value: char);
        serialize_str(value: &str);
        serialize_bytes(value: &[u8]);
        serialize_none();
        serialize_unit();
        serialize_unit_struct(name: Name);
        serialize_unit_variant(name: Name, index: u32, variant: Name);
    }

    wrap_value! {
        serialize_some();
        serialize_newtype_struct(name: Name);
        serialize_newtype_variant(name: Name, index: u32, variant: Name);
    }

    wrap_compound! {
        serialize_seq(length: Option<usize>) -> SerializeSeq;
        serialize_tuple(length: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeTupleVariant;
        serialize_map(length: Option<usize>) -> SerializeMap;
        serialize_struct(name: Name, length: usize) -> SerializeStruct;
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeStructVariant;
    }
}

macro_rules! compound {
    ($($state:ident: $($method:ident($($key:ident)?)),* $(; skipped by $skip:ident)?.)*) => {$(
        impl<S: ser::$state> ser::$state for Remapper<'_, S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(#[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), S::Error> {
                self.inner.$method($($key,)? &Remapped(value, self.mapping))
            })*

            $(fn $skip(&mut self, key: Name) -> Result<(), S::Error> {
                self.inner.$skip(key)
            })?

            #[inline(always)]
            fn end(self) -> Result<S::Ok, S::Error> {
                self.inner.end()
            }
        }
    )*};
}

compound! {
    SerializeSeq: serialize_element().
    SerializeTuple: serialize_element().
    SerializeTupleStruct: serialize_field().
    SerializeTupleVariant: serialize_field().
    SerializeMap: serialize_key(), serialize_value().
    SerializeStruct: serialize_field(key); skipped by skip_field.
    SerializeStructVariant: serialize_field(key); skipped by skip_field.
}
