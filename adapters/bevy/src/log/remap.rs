//! Serializes any value with each `Entity` in it replaced, and marked as an actor's id.
//!
//! An `Entity` is a bare `u64` to serde, so it is told by its type's name where its container hands it over.

use std::any::type_name;

use afteraction::bus::ValueError;
use afteraction::{ActorId, Value};
use bevy_ecs::entity::Entity;
use serde::ser::{self, Serialize, Serializer};

#[derive(Clone, Copy)]
pub(super) enum Mapping<'a> {
    ToActors(&'a dyn Fn(Entity) -> Entity),
    /// Gives these their type back, where a serializer that erases types has lost it, for an outer mapping to see.
    Retype(&'a [Entity]),
}

/// A value as it would be with other entities in it.
pub(crate) fn remap<T: Serialize + ?Sized>(
    value: &T,
    mapping: &dyn Fn(Entity) -> Entity,
) -> Result<Value, ValueError> {
    Value::of(&Remapped(value, Mapping::ToActors(mapping)))
}

pub(super) struct Remapped<'a, T: ?Sized>(pub &'a T, pub Mapping<'a>);

impl<T: Serialize + ?Sized> Serialize for Remapped<'_, T> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, inner: S) -> Result<S::Ok, S::Error> {
        // Collections hand over references, whose names end the same way.
        let is_entity = type_name::<T>().ends_with(type_name::<Entity>());
        self.0.serialize(Remapper { inner, mapping: self.1, is_entity })
    }
}

/// Wraps a serializer, or one of its states for compound values.
struct Remapper<'a, S> {
    inner: S,
    mapping: Mapping<'a>,
    is_entity: bool,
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
            Ok(Remapper { inner: self.inner.$method($($argument),*)?, mapping: self.mapping, is_entity: false })
        }
    )*};
}

type Name = &'static str;

impl<'a, S: Serializer> Serializer for Remapper<'a, S> {
    type Ok = S::Ok;
    type Error = S::Error;

    #[inline(always)]
    fn serialize_u64(self, bits: u64) -> Result<S::Ok, S::Error> {
        match (Entity::try_from_bits(bits), self.mapping) {
            (Some(entity), Mapping::ToActors(actor_of)) if self.is_entity => {
                ActorId::from_bits(actor_of(entity).to_bits()).serialize(self.inner)
            }
            (Some(entity), Mapping::Retype(entities)) if entities.contains(&entity) => {
                self.inner.serialize_newtype_struct("Entity", &entity)
            }
            _ => self.inner.serialize_u64(bits),
        }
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
