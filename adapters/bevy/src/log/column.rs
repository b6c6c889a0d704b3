//! The logged values of one component type, by actor.

use afteraction::ActorId;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::codec::{Codec, Latest};
use super::digest::mix;

#[derive(Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub(super) struct Column<C: Codec>(pub IndexMap<ActorId, Latest<C>, FxBuildHasher>);

impl<C: Codec> Column<C> {
    /// A sum, since a playback keeps the rows in another order.
    pub fn hash(&self) -> u64 {
        self.0.iter().map(|(actor, latest)| mix(latest.hash, actor.to_bits())).fold(0, u64::wrapping_add)
    }
}
