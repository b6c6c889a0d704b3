//! A value without its Rust type.

use std::sync::Arc;

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};

use super::{Columns, Strictness, ValueError, ValueTools};
use crate::ActorId;

/// Any serde value, as tools see it when they lack the game's types.
///
/// It serializes as the command line's JSON: enums are externally tagged, and floats
/// that are not finite become `"NaN"`, `"inf"` and `"-inf"`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// `()` or a unit struct.
    Unit,
    /// An empty `Option`.
    None,
    /// A filled `Option`.
    Some(Box<Value>),
    /// A `bool`.
    Bool(bool),
    /// An unsigned integer of up to 64 bits.
    U64(u64),
    /// A signed integer of up to 64 bits.
    I64(i64),
    /// A `u128`.
    U128(u128),
    /// An `i128`.
    I128(i128),
    /// An `f32`, with its exact bits.
    F32(f32),
    /// An `f64`, with its exact bits.
    F64(f64),
    /// A `char`.
    Char(char),
    /// A string.
    Str(String),
    /// A byte string.
    Bytes(Vec<u8>),
    /// A reference to an actor.
    Actor(ActorId),
    /// A list.
    Seq(Vec<Value>),
    /// A tuple or array.
    Tuple(Vec<Value>),
    /// Keys and values, in the order in which they were written.
    Map(Vec<(Value, Value)>),
    /// Named fields.
    Struct(Vec<(Arc<str>, Value)>),
    /// An enum's variant, and its payload if it has one.
    Variant(Arc<str>, Option<Box<Value>>),
}

impl Value {
    /// What a recording would hold for `value`.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        Columns::of(value)?.value(0)
    }

    /// Reads it into a Rust type, matching fields and variants by name.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        Columns::of_value(self)?.decode(0, Strictness::Stored)
    }

    /// Like [`decode`](Self::decode), for a type that needs context to be read.
    pub fn decode_with<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, ValueError> {
        Columns::of_value(self)?.decode_with(0, Strictness::Stored, seed)
    }

    /// The value at a dotted path such as `pos.0`. Options are looked through, and a variant's
    /// payload is under the variant's name.
    pub fn get(&self, path: &str) -> Option<&Value> {
        if path.is_empty() {
            return Some(self.unwrapped());
        }
        // A name may itself hold dots, so every split is tried.
        let splits = path.match_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..]));
        splits.chain([(path, "")]).find_map(|(step, rest)| self.unwrapped().child(step)?.get(rest))
    }

    fn child(&self, step: &str) -> Option<&Value> {
        match self {
            Self::Struct(fields) => fields.iter().find(|(name, _)| **name == *step).map(|(_, value)| value),
            Self::Seq(items) | Self::Tuple(items) => items.get(step.parse::<usize>().ok()?),
            Self::Map(entries) => {
                entries.iter().find(|(key, _)| key.as_key() == step).map(|(_, value)| value)
            }
            Self::Variant(name, payload) if **name == *step => payload.as_deref(),
            _ => None,
        }
    }

    pub(super) fn unwrapped(&self) -> &Value {
        match self {
            Self::Some(inner) => inner.unwrapped(),
            _ => self,
        }
    }

    /// Any number, rounded if need be.
    pub fn as_f64(&self) -> Option<f64> {
        match *self.unwrapped() {
            Self::U64(v) => Some(v as f64),
            Self::I64(v) => Some(v as f64),
            Self::U128(v) => Some(v as f64),
            Self::I128(v) => Some(v as f64),
            Self::F32(v) => Some(v.into()),
            Self::F64(v) => Some(v),
            _ => None,
        }
    }

    /// Any integer that fits an `i128`.
    pub fn as_integer(&self) -> Option<i128> {
        match *self.unwrapped() {
            Self::U64(v) => Some(v.into()),
            Self::I64(v) => Some(v.into()),
            Self::U128(v) => v.try_into().ok(),
            Self::I128(v) => Some(v),
            _ => None,
        }
    }

    /// A string, or the name of a variant without a payload.
    pub fn as_str(&self) -> Option<&str> {
        match self.unwrapped() {
            Self::Str(text) => Some(text),
            Self::Variant(name, None) => Some(name),
            _ => None,
        }
    }
}
