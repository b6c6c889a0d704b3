//! The map of the positions that messages carry.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use afteraction_store::{Blocks, ReplayError, TickCursor};
use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::MapQuery;
use crate::fields::Field;
use crate::pacing::lock;
use crate::rests::{self, settled_blocks};
use crate::sightings::{Subject, sight};
use crate::source::{Source, blocks_of};
use crate::trails::{MAX_ACTORS, Map, POINTS_PER_TRAIL, Track};

/// A crowd gets shorter trails.
const MAX_MESSAGES: usize = 50_000;

/// Walks the messages backwards in time. An actor that has despawned has no track.
struct Walk<'q> {
    query: &'q MapQuery,
    fields: &'q [Field],
    tracks: FxHashMap<Subject, Option<Track>>,
    messages: usize,
}

impl Walk<'_> {
    /// A trail has one point for each stretch. There is none for a tick before it begins.
    fn stretch_of(&self, tick: u64) -> Option<u64> {
        let every = self.query.trail.div_ceil(POINTS_PER_TRAIL).max(1);
        (self.query.tick - tick <= self.query.trail).then_some(tick / every)
    }

    fn add_block(
        &mut self,
        cursor: &mut TickCursor,
        ticks: Range<u64>,
    ) -> std::result::Result<(), ReplayError> {
        let before_trail = |subject| (!self.tracks.contains_key(&subject)).then_some(u64::MAX);
        let stretch_of = |subject, tick| self.stretch_of(tick).or_else(|| before_trail(subject));
        let (sightings, messages) = sight(cursor, self.fields, ticks, stretch_of)?;
        self.messages += messages;
        for sighting in sightings {
            let stretch = self.stretch_of(sighting.tick);
            let reached = self.tracks.get(&sighting.subject).and_then(Option::as_ref);
            let goes_further = reached.is_some_and(|track| stretch < self.stretch_of(track.earliest_tick));
            match (self.tracks.entry(sighting.subject), sighting) {
                (Entry::Vacant(place), sighting) => {
                    _ = place.insert(Track::begin(cursor.current(), sighting))
                }
                (Entry::Occupied(mut place), sighting) if stretch.is_some() && goes_further => {
                    if let Some((track, (_, points))) = place.get_mut().as_mut().zip(sighting.found) {
                        track.add_earlier(sighting.tick, points);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub(super) fn map(source: &Arc<Source>, fields: &[Field], query: &MapQuery) -> Result<Map> {
    let recording = source.recording();
    let mut walk = Walk { query, fields, tracks: FxHashMap::default(), messages: 0 };
    let begun = recording.tick_entries().partition_point(|entry| entry.span.first_tick <= query.tick);
    let present = begun.saturating_sub(1);
    let settled = settled_blocks(&recording);
    let blocks = blocks_of(&recording, 0..query.tick.saturating_add(1)).rev();
    for ((entry, ticks), index) in blocks.zip((0..begun).rev()) {
        let is_in_trail = walk.stretch_of(ticks.end - 1).is_some() && walk.messages < MAX_MESSAGES;
        // What lies further back is known from the rests.
        if index + 2 <= present && index < settled && !is_in_trail {
            break;
        }
        source.read(&recording, entry, |cursor| walk.add_block(cursor, ticks))?;
    }

    let needed = present.saturating_sub(1).min(settled);
    let task = rests::pursue(source, fields, needed)?;
    let rests = lock(&task.outcome);
    if let Some(problem) = &rests.problem {
        bail!("{problem}");
    }
    let is_partial = rests.blocks < needed;
    // Until they reach here, an actor among them may have moved on or despawned.
    for (subject, track) in rests.at(present).filter(|_| !is_partial) {
        walk.tracks.entry(subject).or_insert_with(|| Some(track.clone()));
    }
    let mut tracks: Vec<_> =
        walk.tracks.into_iter().filter_map(|(subject, it)| Some((subject, it?))).collect();
    tracks.sort_by_key(|(subject, _)| *subject);
    let is_cut = rests.is_cut || tracks.len() > MAX_ACTORS;
    let trails = tracks.into_iter().take(MAX_ACTORS).flat_map(|(_, track)| track.into_trails(fields));
    Ok(Map { tick: query.tick, trails: trails.collect(), is_partial, is_cut })
}
