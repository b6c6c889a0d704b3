//! Where the actors are at a tick and where they have just been, from any field that holds a position.

mod from_messages;
mod from_states;

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Deserialize;

use crate::Viewer;
use crate::fields::{Field, Origin};
use crate::pacing::lock;
use crate::positions::{EVERYONE, likeliest};
use crate::trails::{MAX_POINTS, Map};

#[derive(Deserialize)]
pub(crate) struct MapQuery {
    pub side: usize,
    pub field: Field,
    pub tick: u64,
    /// In ticks.
    pub trail: u64,
}

pub(crate) fn trails(viewer: &Viewer, query: MapQuery) -> Result<Map> {
    let source = viewer.source(query.side)?;
    let [sure, unsure] = match query.field.name == EVERYONE {
        true => likeliest(&lock(&source.overview).positions, query.field.origin),
        false => [vec![query.field.clone()], Vec::new()],
    };
    let mut map = if query.field.origin == Origin::State {
        let paths: Vec<String> = sure.into_iter().chain(unsure).map(|field| field.path).collect();
        from_states::map(source, &paths, &query)?
    } else {
        let mut map = from_messages::map(source, &sure, &query)?;
        if !unsure.is_empty() {
            add_missing_actors(&mut map, from_messages::map(source, &unsure, &query)?);
        }
        map
    };
    let earlier_points: usize = map.trails.iter().map(|trail| trail.points.len() - 1).sum();
    let stride = earlier_points.div_ceil(MAX_POINTS).max(1);
    map.trails.iter_mut().for_each(|trail| trail.points = trail.points.drain(..).step_by(stride).collect());
    Ok(map)
}

/// A field such as a hit's `at` is an actor's position only where it has no better.
fn add_missing_actors(map: &mut Map, other: Map) {
    let known: BTreeSet<String> = map.trails.iter().map(|trail| trail.actor.clone()).collect();
    let is_new = |actor: &String| !actor.is_empty() && !known.contains(actor);
    map.trails.extend(other.trails.into_iter().filter(|trail| !trail.is_item && is_new(&trail.actor)));
    map.is_partial |= other.is_partial;
    map.is_cut |= other.is_cut;
}
