//! A moment of a run, as a case gives it.

use afteraction_store::Position;
use serde::{Deserialize, Deserializer};

/// A position, written as a number or as text.
#[derive(Clone, Debug)]
pub(crate) struct At(pub Position);

impl<'de> Deserialize<'de> for At {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = toml::Value::deserialize(deserializer)?;
        let text = value.as_str().map(str::to_owned).or(value.as_integer().map(|tick| tick.to_string()));
        text.unwrap_or_else(|| value.type_str().to_owned())
            .parse()
            .map(Self)
            .map_err(serde::de::Error::custom)
    }
}

pub(crate) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<At>, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::Array(many) => many.into_iter().map(At::deserialize).collect(),
        one => At::deserialize(one).map(|at| vec![at]),
    }
    .map_err(|error| serde::de::Error::custom(error.message()))
}
