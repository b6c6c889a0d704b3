//! The generational id of an actor.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer};
use serde::{Serialize, Serializer};

/// Names one actor for as long as it lives. It never names a later actor in the same slot.
///
/// Tools show it as slot and generation, such as `3v1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorId(u64);

impl ActorId {
    /// The id as one number, for engines that tag their own objects with it.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`to_bits`](Self::to_bits). Any other number names no actor.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.0 as u32, self.0 >> 32)
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not an actor id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not an actor id; write its slot and generation, such as 3v1")]
#[non_exhaustive]
pub struct ParseActorIdError;

impl FromStr for ActorId {
    type Err = ParseActorIdError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (slot, generation) = text.split_once('v').ok_or(ParseActorIdError)?;
        let part = |digits: &str| digits.parse::<u32>().map(u64::from).map_err(|_| ParseActorIdError);
        Ok(Self(part(generation)? << 32 | part(slot)?))
    }
}

impl Serialize for ActorId {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(ACTOR_ID_NAME, &self.0)
    }
}

impl<'de> Deserialize<'de> for ActorId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(ACTOR_ID_NAME, IdVisitor)
    }
}

struct IdVisitor;

impl<'de> de::Visitor<'de> for IdVisitor {
    type Value = ActorId;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an actor id such as 3v1")
    }

    fn visit_u64<E>(self, bits: u64) -> Result<ActorId, E> {
        Ok(ActorId(bits))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ActorId, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<ActorId, D::Error> {
        if inner.is_human_readable() { inner.deserialize_any(self) } else { inner.deserialize_u64(self) }
    }
}

/// The newtype name by which an actor id stays recognisable inside a user's value.
pub(crate) const ACTOR_ID_NAME: &str = "aa.ActorId";
