//! Where actors have been, as the map draws it.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Trail {
    pub actor: String,
    pub is_named: bool,
    /// Whether it is of one of several positions in a value, and so of no actor.
    pub is_item: bool,
    /// The actor type or message type, for its colour.
    pub group: String,
    /// The latest first, each with two or three coordinates.
    pub points: Vec<Vec<f32>>,
    #[serde(skip)]
    pub earliest_tick: u64,
}

/// The earlier positions of the trails last shown. Simulating them is slow, and playing needs few new ones.
#[derive(Default)]
pub(crate) struct Samples {
    pub path: String,
    /// None where one is still missing.
    pub by_tick: BTreeMap<u64, Option<Vec<Trail>>>,
}
