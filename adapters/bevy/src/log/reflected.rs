//! Serializes a type through `Reflect`, with asset handles as their paths.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use bevy_asset::uuid::Uuid;
use bevy_asset::{AssetPath, ReflectHandle, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::serde::{
    ReflectDeserializerProcessor, ReflectSerializerProcessor, TypedReflectDeserializer,
    TypedReflectSerializer,
};
use bevy_reflect::{
    FromReflect, GetTypeRegistration, PartialReflect, Reflect, ReflectRef, ReflectSerialize, TypePath,
    TypeRegistration, TypeRegistry,
};
use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::codec::Codec;
use super::remap::{Mapping, Remapped, Replacement};
use super::shuffled::{Order, Shuffled};

/// Values are read and written far from any world: on the recorder's thread, and before an app has run.
static TYPES: LazyLock<RwLock<TypeRegistry>> = LazyLock::new(RwLock::default);

fn types() -> RwLockReadGuard<'static, TypeRegistry> {
    TYPES.read().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct ByReflect<T>(PhantomData<T>);

impl<T: GetTypeRegistration> ByReflect<T> {
    pub fn register() {
        TYPES.write().unwrap_or_else(PoisonError::into_inner).register::<T>();
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum StoredHandle {
    Path(AssetPath<'static>),
    Uuid(Uuid),
    /// The game made the asset, so nothing names it in another run.
    Unnamed,
}

/// Without an asset server, a handle that is read gets its index in `handles` as a `Uuid`.
pub(super) struct Reflected<T> {
    value: T,
    handles: Vec<StoredHandle>,
}

struct Writing<'a> {
    handles: &'a [StoredHandle],
    unnamed: RefCell<Vec<UntypedHandle>>,
}

impl Writing<'_> {
    fn stored(&self, handle: UntypedHandle) -> StoredHandle {
        match (&handle, handle.path()) {
            (UntypedHandle::Uuid { uuid, .. }, _) => {
                let read = usize::try_from(uuid.as_u128()).ok().and_then(|index| self.handles.get(index));
                read.cloned().unwrap_or(StoredHandle::Uuid(*uuid))
            }
            (_, Some(path)) => StoredHandle::Path(path.clone()),
            (_, None) => {
                self.unnamed.borrow_mut().push(handle);
                StoredHandle::Unnamed
            }
        }
    }
}

/// Gives these entities their type back, where a serializer that erases types has lost it.
struct Retyping(Vec<Entity>);

impl Mapping for Retyping {
    fn replace(&self, entity: Entity) -> Replacement {
        Replacement::Typed(entity)
    }

    fn is_entity(&self, _: &'static str, bits: u64) -> bool {
        self.0.iter().any(|entity| entity.to_bits() == bits)
    }
}

fn is_shuffled<'a>(collection: &dyn Reflect, mut keys: impl Iterator<Item = &'a dyn PartialReflect>) -> bool {
    let has_entity = |key| {
        let mut entities = Vec::<Entity>::new();
        crate::leaves::collect(key, &mut entities);
        !entities.is_empty()
    };
    match Order::of(collection.reflect_type_path()) {
        Order::Kept => false,
        Order::ByKeys => keys.any(has_entity),
        Order::Random => true,
    }
}

impl ReflectSerializerProcessor for Writing<'_> {
    fn try_serialize<S: Serializer>(
        &self,
        value: &dyn PartialReflect,
        types: &TypeRegistry,
        serializer: S,
    ) -> Result<Result<S::Ok, S>, S::Error> {
        let Some(whole) = value.try_as_reflect() else { return Ok(Err(serializer)) };
        let value = whole.as_any();
        // Reflection leaves such a type to its own `Serialize`, through which entities are mere numbers.
        if let Some(own) = types.get_type_data::<ReflectSerialize>(value.type_id()) {
            let mut entities = Vec::<Entity>::new();
            crate::leaves::collect(whole.as_partial_reflect(), &mut entities);
            return Remapped(&*own.get_serializable(whole), &Retyping(entities))
                .serialize(serializer)
                .map(Ok);
        }
        let item = |item| TypedReflectSerializer::with_processor(item, types, self);
        match whole.reflect_ref() {
            ReflectRef::Map(map) if is_shuffled(whole, map.iter().map(|(key, _)| key)) => {
                let entries = map.iter().map(|(key, value)| (item(key), item(value)));
                return serializer.collect_map(Shuffled(entries.collect())).map(Ok);
            }
            ReflectRef::Set(set) if is_shuffled(whole, set.iter()) => {
                return serializer.collect_seq(Shuffled(set.iter().map(item).collect())).map(Ok);
            }
            _ => {}
        }
        match types
            .get_type_data::<ReflectHandle>(value.type_id())
            .and_then(|data| data.downcast_handle_untyped(value))
        {
            Some(handle) => self.stored(handle).serialize(serializer).map(Ok),
            None => Ok(Err(serializer)),
        }
    }
}

struct View<'a>(&'a dyn PartialReflect, Writing<'a>);

impl<'a> View<'a> {
    fn new(value: &'a dyn PartialReflect, handles: &'a [StoredHandle]) -> Self {
        Self(value, Writing { handles, unnamed: RefCell::default() })
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TypedReflectSerializer::with_processor(self.0, &types(), &self.1).serialize(serializer)
    }
}

impl<T: PartialReflect> Serialize for Reflected<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        View::new(&self.value, &self.handles).serialize(serializer)
    }
}

/// Reads a `T`, with a function that makes a handle for an asset type.
struct Reading<T, F>(F, PhantomData<T>);

impl<T, F: FnMut(StoredHandle, std::any::TypeId) -> UntypedHandle> ReflectDeserializerProcessor
    for Reading<T, F>
{
    fn try_deserialize<'de, D: Deserializer<'de>>(
        &mut self,
        registration: &TypeRegistration,
        _: &TypeRegistry,
        deserializer: D,
    ) -> Result<Result<Box<dyn PartialReflect>, D>, D::Error> {
        let Some(data) = registration.data::<ReflectHandle>() else { return Ok(Err(deserializer)) };
        Ok(Ok(data.typed(self.0(StoredHandle::deserialize(deserializer)?, data.asset_type_id()))))
    }
}

impl<'de, T, F> DeserializeSeed<'de> for Reading<T, F>
where
    T: FromReflect + TypePath,
    F: FnMut(StoredHandle, std::any::TypeId) -> UntypedHandle,
{
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(mut self, deserializer: D) -> Result<T, D::Error> {
        let types = types();
        let unfit = || D::Error::custom(format!("it does not make a whole `{}`", T::short_type_path()));
        let registration = types.get(std::any::TypeId::of::<T>()).ok_or_else(unfit)?;
        let read = TypedReflectDeserializer::with_processor(registration, &types, &mut self)
            .deserialize(deserializer)?;
        T::from_reflect(&*read).ok_or_else(unfit)
    }
}

impl<'de, T: FromReflect + TypePath> Deserialize<'de> for Reflected<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut handles = Vec::new();
        let stand_in = |stored, type_id| {
            handles.push(stored);
            UntypedHandle::Uuid { type_id, uuid: Uuid::from_u128(handles.len() as u128 - 1) }
        };
        let value = Reading(stand_in, PhantomData).deserialize(deserializer)?;
        Ok(Self { value, handles })
    }
}

impl<T: FromReflect + TypePath> Codec for ByReflect<T> {
    type Live = T;
    type Kept = Reflected<T>;

    const SLOWNESS: u64 = 40;
    const NAMES_TYPES: bool = false;

    fn view(live: &T) -> impl Serialize {
        View::new(live, &[])
    }

    fn keep(live: &T) -> Option<Reflected<T>> {
        Some(Reflected { value: T::from_reflect(live)?, handles: Vec::new() })
    }

    fn copy(kept: &Reflected<T>) -> Option<Reflected<T>> {
        Some(Reflected { value: T::from_reflect(&kept.value)?, handles: kept.handles.clone() })
    }

    /// An unnamed asset stays the one that the entity has.
    fn revive(
        value: &afteraction::Value,
        world: &World,
        present: Option<&T>,
    ) -> Result<T, afteraction::bus::ValueError> {
        let present = present.map(|present| View::new(present, &[]));
        afteraction::fingerprint(&present)?;
        let mut unnamed = present.map(|view| view.1.unnamed.take()).unwrap_or_default();
        let server = world.get_resource::<bevy_asset::AssetServer>();
        let handle = |stored, type_id| {
            let found = match stored {
                StoredHandle::Path(path) => {
                    server.map(|server| server.load_builder().load_erased(type_id, path))
                }
                StoredHandle::Uuid(uuid) => Some(UntypedHandle::Uuid { type_id, uuid }),
                StoredHandle::Unnamed => unnamed
                    .iter()
                    .position(|handle| handle.type_id() == type_id)
                    .map(|index| unnamed.remove(index)),
            };
            found.unwrap_or(UntypedHandle::Uuid { type_id, uuid: bevy_asset::AssetId::<()>::DEFAULT_UUID })
        };
        afteraction::adapter::DecodeWith::decode_with(value, Reading(handle, PhantomData))
    }
}
