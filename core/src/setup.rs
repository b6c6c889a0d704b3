//! Replaces one field of a setup, named by its dotted path.

use crate::BusError;
use crate::steps::{name_of, steps};
use crate::text::suggest;
use crate::value::{Value, ValueTools, field_names};

pub(crate) fn assign(setup: &mut Value, key: &str, value: Value) -> Result<(), BusError> {
    match steps(key).try_fold(&mut *setup, |value, step| child(value, &name_of(step))) {
        Some(field) => *field = value,
        None => {
            let remedy = suggest(key, field_names(setup).iter().map(String::as_str));
            return Err(BusError::UnknownName { what: "setup field", name: key.to_owned(), remedy });
        }
    }
    Ok(())
}

fn child<'v>(value: &'v mut Value, step: &str) -> Option<&'v mut Value> {
    match value {
        Value::Some(inner) => child(inner, step),
        Value::Struct(fields) => fields.iter_mut().find(|(name, _)| **name == *step).map(|(_, value)| value),
        Value::Seq(items) | Value::Tuple(items) => items.get_mut(step.parse::<usize>().ok()?),
        Value::Map(entries) => {
            entries.iter_mut().find(|(key, _)| key.as_key() == step).map(|(_, value)| value)
        }
        Value::Variant(name, payload) if **name == *step => payload.as_deref_mut(),
        _ => None,
    }
}
