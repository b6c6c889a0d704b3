//! What our own crates do with values. It is a trait, so that it stays out of the public API.

use std::borrow::Cow;
use std::fmt;

use super::Value;
use crate::ActorId;
use crate::steps::{name_of, splits, step_for};

/// More methods of [`Value`].
#[doc(hidden)]
pub trait ValueTools {
    /// How it reads as the key of a map, in a path or in JSON.
    fn as_key(&self) -> Cow<'_, str>;
    /// As the key of a map, the step of a path that leads to its value.
    fn as_step(&self) -> Cow<'_, str>;
    /// Whether JSON can have it as the key of an object.
    fn is_simple_key(&self) -> bool;
    /// Replaces each actor reference for which `replacement` has a value.
    fn replace_actors(&mut self, replacement: &impl Fn(ActorId) -> Option<Value>);
    /// What stands one step below it.
    fn child(&self, step: &str) -> Option<&Value>;
    /// As it displays, cut to fit in a line of a report.
    fn brief(&self) -> String;
}

impl ValueTools for Value {
    fn as_key(&self) -> Cow<'_, str> {
        match self {
            Self::Actor(id) => id.to_string().into(),
            Self::Char(c) => c.to_string().into(),
            _ => self.as_str().map_or_else(|| self.to_string().into(), Cow::Borrowed),
        }
    }

    fn as_step(&self) -> Cow<'_, str> {
        self.as_str().map_or_else(|| self.as_key(), step_for)
    }

    fn is_simple_key(&self) -> bool {
        use Value::{Actor, Bool, Char, I64, I128, Str, U64, U128, Variant};
        matches!(
            self,
            Bool(_) | U64(_) | I64(_) | U128(_) | I128(_) | Char(_) | Str(_) | Actor(_) | Variant(_, None)
        )
    }

    fn replace_actors(&mut self, replacement: &impl Fn(ActorId) -> Option<Value>) {
        match self {
            Self::Actor(id) => {
                if let Some(value) = replacement(*id) {
                    *self = value;
                }
            }
            Self::Some(inner) | Self::Variant(_, Some(inner)) => inner.replace_actors(replacement),
            Self::Seq(items) | Self::Tuple(items) => {
                items.iter_mut().for_each(|v| v.replace_actors(replacement))
            }
            Self::Struct(fields) => fields.iter_mut().for_each(|(_, v)| v.replace_actors(replacement)),
            Self::Map(entries) => {
                entries.iter_mut().flat_map(|(k, v)| [k, v]).for_each(|v| v.replace_actors(replacement));
            }
            _ => {}
        }
    }

    fn child(&self, step: &str) -> Option<&Value> {
        match self.unwrapped() {
            Self::Struct(fields) => fields.iter().find(|(name, _)| **name == *step).map(|(_, value)| value),
            Self::Seq(items) | Self::Tuple(items) => items.get(step.parse::<usize>().ok()?),
            Self::Map(entries) => {
                entries.iter().find(|(key, _)| key.as_key() == step).map(|(_, value)| value)
            }
            Self::Variant(name, payload) if **name == *step => payload.as_deref(),
            _ => None,
        }
    }

    fn brief(&self) -> String {
        const LONGEST: usize = 160;
        let mut start = Start { text: String::new(), room: LONGEST };
        match fmt::write(&mut start, format_args!("{self}")) {
            Ok(()) => start.text,
            Err(_) => start.text + "...",
        }
    }
}

/// Fails once it is full, so that the rest of a large value is never formatted.
struct Start {
    text: String,
    room: usize,
}

impl fmt::Write for Start {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        for c in piece.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            self.text.push(c);
        }
        Ok(())
    }
}

/// One side of a difference in a report, which may lack the value.
pub fn side_text(value: Option<&Value>) -> String {
    value.map_or("nothing".to_owned(), Value::brief)
}

impl Value {
    /// The value at a dotted path such as `pos.0`. Options are looked through, and a variant's
    /// payload is under the variant's name. A dot within a name is `\.`, or a plain dot if that means nothing else.
    pub fn get(&self, path: &str) -> Option<&Value> {
        if path.is_empty() {
            return Some(self.unwrapped());
        }
        splits(path).find_map(|(step, rest)| self.child(&name_of(step))?.get(rest))
    }
}
