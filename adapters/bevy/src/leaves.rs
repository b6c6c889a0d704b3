//! Walks a reflected value.

use bevy_reflect::{PartialReflect, ReflectRef};

/// Adds every `T` inside a value to a list.
pub(crate) fn collect<T: Clone + 'static>(value: &dyn PartialReflect, found: &mut Vec<T>) {
    if let Some(wanted) = value.try_downcast_ref::<T>() {
        return found.push(wanted.clone());
    }
    let visit = |value| collect(value, found);
    match value.reflect_ref() {
        ReflectRef::Struct(value) => {
            (0..value.field_len()).filter_map(|index| value.field_at(index)).for_each(visit)
        }
        ReflectRef::TupleStruct(value) => value.iter_fields().for_each(visit),
        ReflectRef::Tuple(value) => value.iter_fields().for_each(visit),
        ReflectRef::List(value) => value.iter().for_each(visit),
        ReflectRef::Array(value) => value.iter().for_each(visit),
        ReflectRef::Set(value) => value.iter().for_each(visit),
        ReflectRef::Map(value) => value.iter().flat_map(<[_; 2]>::from).for_each(visit),
        ReflectRef::Enum(value) => value.iter_fields().map(|field| field.value()).for_each(visit),
        _ => {}
    }
}
