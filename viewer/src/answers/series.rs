//! One numeric field over time, reduced to the lowest and highest point of each bin so that no peak is lost.

use std::ops::{ControlFlow, Range};
use std::time::Instant;

use afteraction_compare::number;
use afteraction_core::Value;
use afteraction_format::BlockKind;
use afteraction_store::{Blocks, TickCursor};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::state;
use crate::Viewer;
use crate::bins::Bins;
use crate::fields::{Field, Origin, Reader};
use crate::filter::{Filter, Matcher};
use crate::pacing::{TIME_SLICE, lock};
use crate::simulator::Panel;
use crate::source::{Source, blocks_of, entries_of};

const ROUGH_POINTS: usize = 400;

/// A tick and a value.
type Point = (u64, f64);

#[derive(Deserialize)]
pub(crate) struct SeriesQuery {
    side: usize,
    field: Field,
    /// For a message's field; empty for all actors.
    actor: String,
    bins: Bins,
    /// The tick to go on from.
    from: u64,
    /// For the state: read only some keyframes, for a first impression.
    #[serde(default)]
    is_rough: bool,
}

#[derive(Serialize)]
pub(crate) struct Points {
    points: Vec<Point>,
    /// The first tick of each bin that has a NaN or an infinity.
    not_finite: Vec<u64>,
    /// The earliest and the latest point, which need be no peaks.
    ends: Option<[Point; 2]>,
    next: Option<u64>,
}

#[derive(Clone)]
struct Peaks {
    bins: Bins,
    extremes: Vec<Option<[Point; 2]>>,
    not_finite: Vec<Option<u64>>,
    ends: Option<[Point; 2]>,
}

impl Peaks {
    fn add(&mut self, tick: u64, value: Option<&Value>) {
        let Some((value, bin)) = value.and_then(number).zip(self.bins.index(tick)) else { return };
        if !value.is_finite() {
            self.not_finite[bin].get_or_insert(tick);
            return;
        }
        let [first, last] = self.ends.get_or_insert([(tick, value); 2]);
        if tick < first.0 {
            *first = (tick, value);
        } else if tick >= last.0 {
            *last = (tick, value);
        }
        let [low, high] = self.extremes[bin].get_or_insert([(tick, value); 2]);
        if value < low.1 {
            *low = (tick, value);
        } else if value >= high.1 {
            *high = (tick, value);
        }
    }

    fn finish(self, next: u64) -> Points {
        let in_order = |[low, high]: [Point; 2]| if low.0 <= high.0 { [low, high] } else { [high, low] };
        let mut points: Vec<Point> = self.extremes.into_iter().flatten().flat_map(in_order).collect();
        points.dedup();
        let next = (next < self.bins.ticks().end).then_some(next);
        Points { points, not_finite: self.not_finite.into_iter().flatten().collect(), ends: self.ends, next }
    }
}

/// Each of these adds the points of some ticks, and returns the tick to go on from.
fn add_messages(peaks: &mut Peaks, source: &Source, query: &SeriesQuery, ticks: Range<u64>) -> Result<u64> {
    let (recording, deadline) = (source.recording(), Instant::now() + TIME_SLICE);
    let filter =
        Filter { types: vec![query.field.name.clone()], actor: query.actor.clone(), ..Filter::default() };
    let (matcher, mut cursor) = (Matcher::new(filter)?, TickCursor::new(&recording));
    for (entry, ticks) in blocks_of(&recording, ticks) {
        if !lock(&source.overview).may_have(entry, |name| matcher.wants_type(name)) {
            continue;
        }
        source.scan(&mut cursor, entry, |cursor| {
            let mut reader = Reader::new(cursor, std::slice::from_ref(&query.field.path));
            for (tick, slot) in matcher.candidates(cursor.current(), ticks.clone()) {
                peaks.add(tick, reader.read(cursor, tick, slot)?[0].as_ref());
            }
            Ok(())
        })?;
        if Instant::now() >= deadline {
            return Ok(ticks.end);
        }
    }
    Ok(u64::MAX)
}

/// Reads every `every`th keyframe.
fn add_keyframes(
    peaks: &mut Peaks,
    source: &Source,
    path: &str,
    ticks: Range<u64>,
    every: usize,
) -> Result<u64> {
    let recording = source.recording();
    let deadline = Instant::now() + TIME_SLICE;
    for tick in recording.keyframes().filter(|tick| ticks.contains(tick)).step_by(every) {
        for snapshot in state::keyframes(source, &recording, tick..tick + 1) {
            peaks.add(tick, snapshot?.to_value(|part| path.starts_with(part))?.get(path));
        }
        if Instant::now() >= deadline {
            return Ok(tick + 1);
        }
    }
    Ok(u64::MAX)
}

fn add_states(peaks: &mut Peaks, source: &Source, query: &SeriesQuery, ticks: Range<u64>) -> Result<u64> {
    let recording = source.recording();
    let path = query.field.path.clone();
    let ticks = ticks.start.max(recording.start())..ticks.end.min(recording.end() + 1);
    let Some(game) = source.simulators.as_ref().filter(|_| !query.is_rough && !ticks.is_empty()) else {
        let in_sight = recording.keyframes().filter(|tick| query.bins.ticks().contains(tick)).count();
        let every = if query.is_rough { in_sight.div_ceil(ROUGH_POINTS).max(1) } else { 1 };
        return add_keyframes(peaks, source, &path, ticks, every);
    };
    let (mut own_peaks, wanted) = (peaks.clone(), ticks.clone());
    let simulated = game.run(Panel::Plots, &recording, move |player| {
        let deadline = Instant::now() + TIME_SLICE;
        let next = afteraction_replayer::sample(player, &path, wanted.start, |tick, value| {
            own_peaks.add(tick, value);
            let goes_on = tick + 1 < wanted.end && Instant::now() < deadline;
            if goes_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok((own_peaks, if next < wanted.end { next } else { u64::MAX }))
    });
    if let Ok((found, next)) = simulated {
        *peaks = found;
        return Ok(next);
    }
    // Past a crash or a gap, the game may get on again from the next keyframe.
    let Some(keyframe) = recording.keyframes().find(|tick| ticks.contains(tick)) else { return Ok(u64::MAX) };
    add_keyframes(peaks, source, &query.field.path, keyframe..keyframe + 1, 1)?;
    Ok(keyframe + 1)
}

fn add_notes(peaks: &mut Peaks, source: &Source, field: &Field, ticks: Range<u64>) -> Result<u64> {
    let (recording, deadline) = (source.recording(), Instant::now() + TIME_SLICE);
    let entries = entries_of(&recording, BlockKind::NOTES);
    let mut entries: Vec<_> = entries
        .filter(|entry| entry.span.first_tick < ticks.end && ticks.start < entry.span.end_tick())
        .collect();
    entries.sort_by_key(|entry| entry.span.first_tick);
    for entry in entries {
        if Instant::now() >= deadline && entry.span.first_tick > ticks.start {
            return Ok(entry.span.first_tick);
        }
        let notes = source.tolerate(entry, recording.notes_in(entry))?.into_iter().flatten();
        for (tick, note) in notes.filter(|(tick, note)| ticks.contains(tick) && note.name == field.name) {
            peaks.add(tick, note.value.get(&field.path));
        }
    }
    Ok(u64::MAX)
}

pub(crate) fn points(viewer: &Viewer, query: SeriesQuery) -> Result<Points> {
    let (source, bins) = (viewer.source(query.side)?, query.bins);
    let mut peaks =
        Peaks { bins, extremes: vec![None; bins.count()], not_finite: vec![None; bins.count()], ends: None };
    let ticks = query.from..bins.ticks().end;
    let next = match query.field.origin {
        Origin::Message => add_messages(&mut peaks, source, &query, ticks),
        Origin::State => add_states(&mut peaks, source, &query, ticks),
        Origin::Note => add_notes(&mut peaks, source, &query.field, ticks),
    }?;
    Ok(peaks.finish(next))
}
