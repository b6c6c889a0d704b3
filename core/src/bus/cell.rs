//! One component, shared value or polled input, with what it takes to hash, save and load it.

use std::any::Any;

use serde::Serialize;

use super::catalog::reload;
use crate::Saved;
use crate::value::{self, Columns, FieldHasher, Reload, Strictness, ValueError};

type Hash = Box<dyn Fn(&dyn Any) -> Result<u64, ValueError>>;
type Feed<To> = Box<dyn Fn(&dyn Any, &mut To) -> Result<(), ValueError>>;
type Load = fn(&mut Columns) -> Result<Box<dyn Any>, ValueError>;

pub(super) struct Cell {
    /// Empty while a component is dormant, and while a handler has the value on loan.
    pub value: Option<Box<dyn Any>>,
    pub hash: Hash,
    pub hash_fields: Feed<FieldHasher>,
    pub push: Feed<Columns>,
    /// Missing for a component that has only a projection.
    pub load: Option<Load>,
    pub reload: Option<Reload>,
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
            is_component,
        }
    }

    pub fn projected<T: 'static, P: Serialize + 'static>(value: T, project: fn(&T) -> P) -> Self {
        Self {
            value: Some(Box::new(value)),
            hash: Box::new(move |value| value::hash(&project(cast(value)))),
            hash_fields: Box::new(move |value, hasher| hasher.hash(&project(cast(value)))),
            push: Box::new(move |value, columns| columns.push_part(&project(cast(value)))),
            load: None,
            reload: None,
            is_component: true,
        }
    }
}
