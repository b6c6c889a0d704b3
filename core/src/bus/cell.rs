//! One component, shared value or polled input, with what it takes to hash, save and load it.

use std::any::Any;
use std::rc::Rc;

use serde::Serialize;

use super::catalog::reload;
use super::shown::{self, Show};
use crate::Saved;
use crate::value::{self, Columns, Entries, FieldHasher, Reload, Strictness, ValueError};

type Hash = Box<dyn Fn(&dyn Any) -> Result<u64, ValueError>>;
type Feed<To> = Box<dyn Fn(&dyn Any, &mut To) -> Result<(), ValueError>>;
type Load = fn(&mut Columns) -> Result<Box<dyn Any>, ValueError>;
/// Gives nothing for a value of another type.
pub(super) type Duplicate = fn(&dyn Any) -> Option<Box<dyn Any + Send>>;

pub(super) struct Cell {
    /// Empty while a component is dormant, while a handler has the value on loan, and for a part that lies inside another.
    pub value: Option<Box<dyn Any>>,
    pub hash: Hash,
    pub hash_fields: Feed<FieldHasher>,
    pub push: Feed<Columns>,
    /// Missing for a component that has only a projection.
    pub load: Option<Load>,
    pub reload: Option<Reload>,
    /// Set for a component that is saved by `Clone`.
    pub duplicate: Option<Duplicate>,
    pub is_component: bool,
}

pub(super) fn cast<T: 'static>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a cell keeps the type that it was registered with")
}

#[inline(always)]
pub(super) fn cast_mut<T: 'static>(value: &mut dyn Any) -> &mut T {
    value.downcast_mut().expect("a cell keeps the type that it was registered with")
}

impl Cell {
    pub fn saved<T: Saved>(value: Option<T>, is_component: bool) -> Self {
        Self {
            value: value.map(|value| Box::new(value) as Box<dyn Any>),
            hash: Box::new(|value| value::hash(cast::<T>(value))),
            hash_fields: Box::new(|value, hasher| hasher.hash(cast::<T>(value))),
            push: Box::new(|value, columns| columns.push_part(cast::<T>(value))),
            load: Some(|columns| Ok(Box::new(columns.decode::<T>(0, Strictness::Stored)?))),
            reload: Some(reload::<T>),
            duplicate: None,
            is_component,
        }
    }

    pub fn projected<T: 'static, P: Serialize + 'static>(value: T, project: fn(&T) -> P) -> Self {
        Self { value: Some(Box::new(value)), is_component: true, ..Self::view(project) }
    }

    pub fn cloned<T: Clone + Send + 'static, P: Serialize + 'static>(value: T, project: fn(&T) -> P) -> Self {
        let duplicate: Duplicate = |value| Some(Box::new(value.downcast_ref::<T>()?.clone()));
        Self { duplicate: Some(duplicate), ..Self::projected(value, project) }
    }

    /// What a function makes of another cell's value.
    pub fn view<T: 'static, P: Serialize>(project: impl Fn(&T) -> P + Clone + 'static) -> Self {
        let (for_fields, for_columns) = (project.clone(), project.clone());
        Self::without_value(
            Box::new(move |value| value::hash(&project(cast(value)))),
            Box::new(move |value, hasher| hasher.hash(&for_fields(cast(value)))),
            Box::new(move |value, columns| columns.push_part(&for_columns(cast(value)))),
        )
    }

    /// The entities of another cell's value.
    pub fn of_entities(show: &Rc<Show>) -> Self {
        let (for_hash, for_fields, for_columns) = (show.clone(), show.clone(), show.clone());
        Self::without_value(
            Box::new(move |value| Entries::hash(|to| shown::values(&*for_hash, value, to))),
            Box::new(move |value, hasher| {
                Entries::hash_fields(hasher, |to| shown::values(&*for_fields, value, to))
            }),
            Box::new(move |value, columns| {
                Entries::push(columns, |to| shown::values(&*for_columns, value, to))
            }),
        )
    }

    fn without_value(hash: Hash, hash_fields: Feed<FieldHasher>, push: Feed<Columns>) -> Self {
        Self {
            value: None,
            hash,
            hash_fields,
            push,
            load: None,
            reload: None,
            duplicate: None,
            is_component: false,
        }
    }
}
