//! How one type of component is shown, saved and loaded, behind that type.

use afteraction::Value;
use afteraction::adapter::Fields;
use afteraction::bus::Saved;
use hecs::{Component, EntityBuilder, EntityRef, TypeInfo};

type Write = Box<dyn Fn(EntityRef<'_>, &mut Fields<'_>)>;
type Read =
    Box<dyn Fn(&mut dyn erased_serde::Deserializer<'_>, &mut EntityBuilder) -> erased_serde::Result<()>>;

pub(crate) struct ComponentType {
    pub name: &'static str,
    pub info: TypeInfo,
    pub is_saved: bool,
    /// For an entity that has the component.
    pub write: Write,
    pub read: Read,
}

impl ComponentType {
    pub fn saved<T: Component + Saved>(name: &'static str) -> Self {
        if size_of::<T>() == 0 && Value::Unit.decode::<T>().is_ok() {
            // A marker has no value by which a report or a digest could tell that it is there.
            let marker = |_: bool| Value::Unit.decode().expect("it was read from a unit before");
            return Self::converted::<T, bool>(name, |_| true, marker);
        }
        Self {
            name,
            info: TypeInfo::of::<T>(),
            is_saved: true,
            write: Box::new(move |entity, fields| {
                entity.get::<&T>().into_iter().for_each(|component| fields.add::<T>(name, &component));
            }),
            read: Box::new(|stored, entity| {
                erased_serde::deserialize::<T>(stored).map(|it| _ = entity.add(it))
            }),
        }
    }

    pub fn converted<T: Component, S: Saved>(
        name: &'static str,
        save: fn(&T) -> S,
        load: fn(S) -> T,
    ) -> Self {
        Self {
            name,
            info: TypeInfo::of::<T>(),
            is_saved: true,
            write: Box::new(move |entity, fields| {
                entity.get::<&T>().into_iter().for_each(|component| fields.add(name, &save(&component)));
            }),
            read: Box::new(move |stored, entity| {
                erased_serde::deserialize(stored).map(|it| _ = entity.add(load(it)))
            }),
        }
    }

    pub fn unsaved<T: Component>(name: &'static str) -> Self {
        Self {
            name,
            info: TypeInfo::of::<T>(),
            is_saved: false,
            write: Box::new(move |_, fields| fields.add(name, &true)),
            read: Box::new(|stored, _| erased_serde::deserialize::<bool>(stored).map(drop)),
        }
    }
}
