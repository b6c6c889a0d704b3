//! The map of the positions that actors have in the state.

use std::collections::BTreeMap;
use std::ops::Range;

use afteraction_core::value::ValueTools;
use afteraction_core::{PartKind, Snapshot, Value};
use anyhow::Result;

use super::MapQuery;
use crate::answers::state;
use crate::pacing::lock;
use crate::positions::Position;
use crate::simulator::Panel;
use crate::source::Source;
use crate::trails::{MAX_ACTORS, MAX_POINTS, Map, POINTS_PER_TRAIL, Samples, Trail, item_label};

/// Each actor by the first of some paths that it has.
fn positions(snapshot: &Snapshot, paths: &[String]) -> Result<Vec<Trail>> {
    let is_actors = |name: &str| snapshot.parts().any(|part| part == (name, PartKind::Actors));
    let state = snapshot.to_value(is_actors)?;
    let positions: Vec<_> = paths.iter().map(|path| Position::new(path)).collect();
    let mut trails = Vec::new();
    for (group, actors) in afteraction_compare::children(&state) {
        let Value::Map(actors) = actors else { continue };
        for (id, actor) in actors.iter().take(MAX_ACTORS + 1) {
            let points =
                positions.iter().map(|position| position.points(actor)).find(|points| !points.is_empty());
            trails.extend(points.into_iter().flatten().map(|(label, point)| Trail {
                actor: item_label(&id.as_key(), &label),
                is_named: id.as_str().is_some(),
                group: group.to_string(),
                points: vec![point],
                is_item: !label.is_empty(),
            }));
        }
    }
    Ok(trails)
}

impl Samples {
    /// Keeps those of some ticks, reads missing ones for a time slice, and returns whether all are there.
    fn fill(&mut self, source: &Source, paths: &[String], ticks: Range<u64>, every: u64) -> Result<bool> {
        self.by_tick.retain(|tick, _| ticks.contains(tick) && self.paths == paths);
        self.paths = paths.to_vec();
        ticks.clone().step_by(every as usize).for_each(|tick| _ = self.by_tick.entry(tick).or_default());
        let missing = self.by_tick.iter().skip_while(|(_, sample)| sample.is_some());
        let mut missing = missing.take_while(|(_, sample)| sample.is_none()).map(|(&tick, _)| tick);
        let Some(first) = missing.next() else { return Ok(true) };
        let end = (missing.last().unwrap_or(first) + every).min(ticks.end);
        let (states, next) = state::batch(source, Panel::Map, first..end, every)?;
        self.by_tick
            .range_mut(first..next.clamp(first + 1, end))
            .for_each(|(_, sample)| *sample = Some(Vec::new()));
        for snapshot in states {
            self.by_tick.insert(snapshot.recorded_tick(), Some(positions(&snapshot, paths)?));
        }
        Ok(self.by_tick.values().all(Option::is_some))
    }
}

pub(super) fn map(source: &Source, paths: &[String], query: &MapQuery) -> Result<Map> {
    let recording = source.recording();
    let tick = query.tick.clamp(recording.start(), recording.end());
    let latest = match state::batch(source, Panel::Map, tick..tick + 1, 1)?.0.pop() {
        Some(snapshot) => Some(snapshot),
        None => state::keyframes(source, &recording, 0..tick).next_back().transpose()?,
    };
    let Some(latest) = latest else {
        return Ok(Map { tick, trails: Vec::new(), is_partial: false, is_cut: false });
    };
    let tick = latest.recorded_tick();
    let mut trails = positions(&latest, paths)?;
    let is_cut = trails.len() > MAX_ACTORS;
    let points_each = POINTS_PER_TRAIL.min((MAX_POINTS / trails.len().max(1)) as u64).max(1);
    let every = query.trail.div_ceil(points_each).max(1);
    let start = tick.saturating_sub(query.trail).next_multiple_of(every).min(tick);
    let mut samples = lock(&source.trail_samples);
    let is_partial = !samples.fill(source, paths, start..tick, every)?;
    let index: BTreeMap<_, _> = trails.iter().map(|trail| trail.actor.clone()).zip(0..).collect();
    let earlier = samples.by_tick.values().rev().map_while(Option::as_ref);
    for Trail { actor, points, .. } in earlier.flatten() {
        index.get(actor).into_iter().for_each(|&at: &usize| trails[at].points.extend(points.clone()));
    }
    Ok(Map { tick, trails, is_partial, is_cut })
}
