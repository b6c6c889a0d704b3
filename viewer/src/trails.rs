//! Where actors have been, as the map draws it.

use std::collections::BTreeMap;

use afteraction_compare::actor_label;
use afteraction_format::TickBlock;
use serde::Serialize;

use crate::fields::Field;
use crate::sightings::{Points, Sighting, Subject};

pub(crate) const MAX_ACTORS: usize = 20_000;
/// A crowd gets shorter and coarser trails, which keeps a scrub quick.
pub(crate) const MAX_POINTS: usize = 8000;
pub(crate) const POINTS_PER_TRAIL: u64 = 60;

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
}

#[derive(Serialize)]
pub(crate) struct Map {
    /// That of the state shown, which without a game is a keyframe's.
    pub tick: u64,
    pub trails: Vec<Trail>,
    /// Whether asking again gives more.
    pub is_partial: bool,
    /// Whether there are actors that it has no room for.
    pub is_cut: bool,
}

pub(crate) fn item_label(actor: &str, item: &str) -> String {
    format!("{actor} {item}").trim().to_owned()
}

/// What the messages of one subject say of its way, from the latest back.
#[derive(Clone)]
pub(crate) struct Track {
    actor: String,
    is_named: bool,
    field: usize,
    pub earliest_tick: u64,
    /// By label, for each position of its latest message.
    ways: Vec<(String, Vec<Vec<f32>>)>,
}

impl Track {
    /// None for a despawn.
    pub fn begin(block: &TickBlock, Sighting { tick, subject, found }: Sighting) -> Option<Self> {
        let (field, points) = found?;
        let actor = if let Subject::Actor(actor) = subject { Some(actor) } else { None };
        let mut ways: Vec<_> =
            points.into_iter().take(MAX_ACTORS).map(|(label, at)| (label, vec![at])).collect();
        ways.sort_by(|a, b| a.0.cmp(&b.0));
        Some(Self {
            actor: actor.map(|actor| actor_label(block, actor)).unwrap_or_default(),
            is_named: actor.is_some_and(|actor| block.name_of(actor).is_some()),
            field,
            earliest_tick: tick,
            ways,
        })
    }

    pub fn add_earlier(&mut self, tick: u64, points: Points) {
        self.earliest_tick = tick;
        for (label, point) in points {
            if let Ok(index) = self.ways.binary_search_by(|(known, _)| known.cmp(&label)) {
                self.ways[index].1.push(point);
            }
        }
    }

    pub fn into_trails(self, fields: &[Field]) -> impl Iterator<Item = Trail> {
        let group = &fields[self.field].name;
        // Among several types, messages about nobody go by their type's name.
        let is_by_type = self.actor.is_empty() && fields.len() > 1;
        let Self { actor, is_named, ways, .. } = self;
        ways.into_iter().map(move |(label, points)| Trail {
            actor: item_label(if is_by_type { group } else { &actor }, &label),
            is_named: is_named || is_by_type || !label.is_empty(),
            is_item: is_by_type || !label.is_empty(),
            group: group.clone(),
            points,
        })
    }
}

/// The earlier positions of the trails last shown. Simulating them is slow, and playing needs few new ones.
#[derive(Default)]
pub(crate) struct Samples {
    pub paths: Vec<String>,
    /// None where one is still missing.
    pub by_tick: BTreeMap<u64, Option<Vec<Trail>>>,
}
