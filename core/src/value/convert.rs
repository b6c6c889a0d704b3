//! Turns Rust values into [`Value`]s and back.

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};

use super::{Columns, Strictness, Value, ValueError};

impl Value {
    /// What a recording would hold for `value`.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        Columns::of(value)?.value(0)
    }

    /// Reads it into a Rust type, matching fields and variants by name.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, ValueError> {
        Columns::of_value(self)?.decode(0, Strictness::Stored)
    }
}

/// Reads a [`Value`] into a type that needs context, such as an engine's registry of types.
pub trait DecodeWith {
    /// Like [`Value::decode`], with a seed.
    fn decode_with<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, ValueError>;
}

impl DecodeWith for Value {
    fn decode_with<'de, S: DeserializeSeed<'de>>(&self, seed: S) -> Result<S::Value, ValueError> {
        Columns::of_value(self)?.decode_with(0, Strictness::Stored, seed)
    }
}
