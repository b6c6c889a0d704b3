//! A value without its Rust type.

use std::sync::Arc;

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
