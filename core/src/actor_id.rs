//! The generational id of an actor.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer};
use serde::{Serialize, Serializer};

/// Names one actor for as long as it lives. It never names a later actor in the same slot.
///
/// Tools show it as slot and generation, such as `3v1`, and that of an [entity](Self::entity) as `e3v1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActorId(u64);

/// The bus's own actors have odd generations, and the even ones below this tell other senders apart.
const FIRST_ENTITY_GENERATION: u32 = 8;
const ENTITY_GENERATIONS: u32 = (u32::MAX - FIRST_ENTITY_GENERATION) / 2 + 1;

impl ActorId {
    /// The id of an entity that a part [shows](crate::Builder::show_actors). It is never that of an actor that the bus spawned.
    ///
    /// Both numbers are the game's, and must be the same on every run. Tools show it as `e3v1`, or as `e3` in
    /// generation 0. Where two lists count from 0, give each a generation of its own.
    pub const fn entity(index: u32, generation: u32) -> Self {
        let stored = FIRST_ENTITY_GENERATION + 2 * (generation % ENTITY_GENERATIONS);
        Self((stored as u64) << 32 | index as u64)
    }

    /// The index and generation that [`entity`](Self::entity) was given, unless this is another kind of id.
    pub const fn as_entity(self) -> Option<(u32, u32)> {
        match ((self.0 >> 32) as u32).checked_sub(FIRST_ENTITY_GENERATION) {
            Some(doubled) if doubled % 2 == 0 => Some((self.0 as u32, doubled / 2)),
            _ => None,
        }
    }

    /// Sorts entities by index, and then by generation.
    #[inline]
    pub(crate) const fn rank(self) -> u64 {
        self.0.rotate_left(32)
    }

    #[inline]
    pub(crate) const fn is_entity(self) -> bool {
        self.as_entity().is_some()
    }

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
        match self.as_entity() {
            Some((index, 0)) => write!(f, "e{index}"),
            Some((index, generation)) => write!(f, "e{index}v{generation}"),
            None => write!(f, "{}v{}", self.0 as u32, self.0 >> 32),
        }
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
        let number = |digits: &str| digits.parse::<u32>().map_err(|_| ParseActorIdError);
        if let Some(entity) = text.strip_prefix('e') {
            let (index, generation) = entity.split_once('v').unwrap_or((entity, "0"));
            return Ok(Self::entity(number(index)?, number(generation)?));
        }
        let (slot, generation) = text.split_once('v').ok_or(ParseActorIdError)?;
        Ok(Self(u64::from(number(generation)?) << 32 | u64::from(number(slot)?)))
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
