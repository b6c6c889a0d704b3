//! Where the actors are at a tick and where they have just been, from any field that holds a position.

use std::collections::BTreeMap;
use std::ops::Range;

use afteraction_compare::actor_label;
use afteraction_core::value::ValueTools;
use afteraction_core::{ActorId, PartKind, Snapshot, Value};
use afteraction_store::{ReplayError, TickCursor};
use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::state;
use crate::Viewer;
use crate::fields::{self, Field, Origin, Reader};
use crate::filter::{Filter, Matcher};
use crate::pacing::lock;
use crate::positions::{Position, point};
use crate::simulator::Panel;
use crate::source::{Source, blocks_of};
use crate::trails::{Samples, Trail};

/// A crowd gets shorter and coarser trails, which keeps a scrub quick.
const MAX_MESSAGES: usize = 50_000;
const MAX_POINTS: usize = 8000;
const MAX_ACTORS: usize = 20_000;
const POINTS_PER_TRAIL: u64 = 60;
/// An actor that stands still may send nothing, so its last position is looked for this far back.
const LOOK_BACK_BLOCKS: usize = 60;
const DESPAWNED: &str = "aa.despawned";

#[derive(Deserialize)]
pub(crate) struct MapQuery {
    side: usize,
    field: Field,
    tick: u64,
    /// In ticks.
    trail: u64,
}

#[derive(Serialize)]
pub(crate) struct Map {
    /// That of the state shown, which without a game is a keyframe's.
    tick: u64,
    trails: Vec<Trail>,
    /// Whether asking again gives longer trails.
    is_partial: bool,
}

/// Walks the messages backwards in time. An actor that has despawned has no trail.
struct Walk<'q> {
    query: &'q MapQuery,
    trails: FxHashMap<Option<ActorId>, Option<Trail>>,
    /// Where a message has many positions: the trails of those in each actor's latest, by label.
    items: FxHashMap<Option<ActorId>, BTreeMap<String, Vec<Vec<f32>>>>,
    messages: usize,
}

type Wanted = (u64, afteraction_format::Slot, Option<ActorId>);

fn item_label(actor: &str, item: &str) -> String {
    format!("{actor} {item}").trim().to_owned()
}

impl Walk<'_> {
    fn add_block(
        &mut self,
        cursor: &mut TickCursor,
        matcher: &Matcher,
        ticks: Range<u64>,
    ) -> std::result::Result<(), ReplayError> {
        let MapQuery { field, tick: now, trail: length, .. } = self.query;
        let (block, every) = (cursor.current(), length.div_ceil(POINTS_PER_TRAIL).max(1));
        let (candidates, mut wanted) = (matcher.candidates(block, ticks), Vec::new());
        self.messages += candidates.len();
        for (tick, slot) in candidates.into_iter().rev() {
            let (actor, has_room) = (block.actor(slot), self.trails.len() < MAX_ACTORS);
            let is_despawn = **block.type_name(slot.stream) == *DESPAWNED;
            match self.trails.get_mut(&actor) {
                Some(Some(trail))
                    if !is_despawn && now - tick <= *length && tick / every < trail.earliest_tick / every =>
                {
                    trail.earliest_tick = tick;
                }
                None if is_despawn => {
                    self.trails.insert(actor, None);
                    continue;
                }
                None if has_room && (actor.is_some() || now - tick <= *length) => {
                    let trail = Trail {
                        actor: actor.map(|actor| actor_label(block, actor)).unwrap_or_default(),
                        is_named: actor.is_some_and(|actor| block.name_of(actor).is_some()),
                        group: field.name.clone(),
                        points: Vec::new(),
                        earliest_tick: tick,
                        is_item: false,
                    };
                    self.trails.insert(actor, Some(trail));
                }
                _ => continue,
            }
            wanted.push((tick, slot, actor));
        }
        let position = Position::new(&field.path);
        match position.has_items() {
            true => self.read_items(cursor, &position, wanted),
            false => self.read_points(cursor, &position, wanted),
        }
    }

    fn read_items(
        &mut self,
        cursor: &mut TickCursor,
        position: &Position<'_>,
        wanted: Vec<Wanted>,
    ) -> std::result::Result<(), ReplayError> {
        let mut found = Vec::new();
        for &(tick, slot, actor) in wanted.iter().rev() {
            found.push((actor, position.points(&fields::named_value(cursor, tick, slot)?)));
        }
        for (actor, points) in found.into_iter().rev() {
            let latest =
                || points.iter().take(MAX_ACTORS).map(|(label, _)| (label.clone(), Vec::new())).collect();
            let trails = self.items.entry(actor).or_insert_with(latest);
            for (label, point) in points {
                trails.get_mut(&label).into_iter().for_each(|trail| trail.push(point.clone()));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Vec<Trail> {
        let mut trails: Vec<_> =
            self.trails.into_iter().filter_map(|(actor, trail)| Some((actor, trail?))).collect();
        trails.sort_by_key(|(actor, _)| *actor);
        let mut all = Vec::new();
        for (actor, trail) in trails {
            let items = self.items.remove(&actor).into_iter().flatten();
            all.extend(items.map(|(label, points)| Trail {
                actor: item_label(&trail.actor, &label),
                is_named: true,
                group: trail.group.clone(),
                points,
                earliest_tick: trail.earliest_tick,
                is_item: true,
            }));
            all.push(trail);
        }
        all
    }

    /// Values are read in the order in which they were sent, which is the cheap one.
    fn read_points(
        &mut self,
        cursor: &mut TickCursor,
        position: &Position<'_>,
        wanted: Vec<Wanted>,
    ) -> std::result::Result<(), ReplayError> {
        let Some(&(_, slot, _)) = wanted.first() else { return Ok(()) };
        let columns = cursor.values(slot.stream)?;
        let sample = (0..columns.rows()).find_map(|row| position.coordinates(&columns.value(row).ok()?));
        let paths = sample.unwrap_or_default();
        let (mut reader, mut points) = (Reader::new(cursor, &paths), Vec::new());
        for &(tick, slot, actor) in wanted.iter().rev().filter(|_| !paths.is_empty()) {
            points.extend(
                point(reader.read(cursor, tick, slot)?.iter().map(Option::as_ref))
                    .map(|point| (actor, point)),
            );
        }
        for (actor, point) in points.into_iter().rev() {
            self.trails
                .get_mut(&actor)
                .into_iter()
                .flatten()
                .for_each(|trail| trail.points.push(point.clone()));
        }
        Ok(())
    }
}

fn from_messages(source: &Source, query: &MapQuery) -> Result<Map> {
    let matcher = Matcher::new(Filter {
        types: vec![query.field.name.clone(), DESPAWNED.to_owned()],
        ..Filter::default()
    })?;
    let (recording, mut walk) = (
        source.recording(),
        Walk { query, trails: FxHashMap::default(), items: FxHashMap::default(), messages: 0 },
    );
    let blocks = blocks_of(&recording, 0..query.tick.saturating_add(1)).rev();
    let blocks =
        blocks.filter(|(entry, _)| lock(&source.overview).may_have(entry, |name| matcher.wants_type(name)));
    for (entry, ticks) in blocks.take(LOOK_BACK_BLOCKS) {
        source.read(&recording, entry, |cursor| walk.add_block(cursor, &matcher, ticks))?;
        if walk.messages >= MAX_MESSAGES {
            break;
        }
    }
    Ok(Map { tick: query.tick, trails: walk.finish(), is_partial: false })
}

fn positions(snapshot: &Snapshot, path: &str) -> Result<Vec<Trail>> {
    let is_actors = |name: &str| snapshot.parts().any(|part| part == (name, PartKind::Actors));
    let (state, mut trails) = (snapshot.to_value(is_actors)?, Vec::new());
    let position = Position::new(path);
    for (group, actors) in afteraction_compare::children(&state) {
        let Value::Map(actors) = actors else { continue };
        for (id, actor) in actors.iter().take(MAX_ACTORS) {
            trails.extend(position.points(actor).into_iter().map(|(label, point)| Trail {
                actor: item_label(&id.as_key(), &label),
                is_named: id.as_str().is_some(),
                group: group.to_string(),
                points: vec![point],
                earliest_tick: snapshot.recorded_tick(),
                is_item: !label.is_empty(),
            }));
        }
    }
    Ok(trails)
}

impl Samples {
    /// Keeps those of some ticks, reads missing ones for a time slice, and returns whether all are there.
    fn fill(&mut self, source: &Source, path: &str, ticks: Range<u64>, every: u64) -> Result<bool> {
        self.by_tick.retain(|tick, _| ticks.contains(tick) && self.path == path);
        self.path = path.to_owned();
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
            self.by_tick.insert(snapshot.recorded_tick(), Some(positions(&snapshot, path)?));
        }
        Ok(self.by_tick.values().all(Option::is_some))
    }
}

fn from_states(source: &Source, query: &MapQuery) -> Result<Map> {
    let (recording, path) = (source.recording(), &query.field.path);
    let tick = query.tick.clamp(recording.start(), recording.end());
    let latest = match state::batch(source, Panel::Map, tick..tick + 1, 1)?.0.pop() {
        Some(snapshot) => Some(snapshot),
        None => state::keyframes(source, &recording, 0..tick).next_back().transpose()?,
    };
    let Some(latest) = latest else { return Ok(Map { tick, trails: Vec::new(), is_partial: false }) };
    let mut trails = positions(&latest, path)?;
    let every =
        query.trail.div_ceil(POINTS_PER_TRAIL.min((MAX_POINTS / trails.len().max(1)) as u64).max(1)).max(1);
    let start = latest
        .recorded_tick()
        .saturating_sub(query.trail)
        .next_multiple_of(every)
        .min(latest.recorded_tick());
    let mut samples = lock(&source.trail_samples);
    let is_partial = !samples.fill(source, path, start..latest.recorded_tick(), every)?;
    let index: BTreeMap<_, _> = trails.iter().map(|trail| trail.actor.clone()).zip(0..).collect();
    let earlier = samples.by_tick.values().rev().map_while(Option::as_ref);
    for Trail { actor, points, .. } in earlier.flatten() {
        index.get(actor).into_iter().for_each(|&at: &usize| trails[at].points.extend(points.clone()));
    }
    Ok(Map { tick: latest.recorded_tick(), trails, is_partial })
}

pub(crate) fn trails(viewer: &Viewer, query: MapQuery) -> Result<Map> {
    let source = viewer.source(query.side)?;
    let mut map = if query.field.origin == Origin::State {
        from_states(source, &query)
    } else {
        from_messages(source, &query)
    }?;
    map.trails.retain(|trail| !trail.points.is_empty());
    let stride =
        map.trails.iter().map(|trail| trail.points.len() - 1).sum::<usize>().div_ceil(MAX_POINTS).max(1);
    map.trails.iter_mut().for_each(|trail| trail.points = trail.points.drain(..).step_by(stride).collect());
    Ok(map)
}
