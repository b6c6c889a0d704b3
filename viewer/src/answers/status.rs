//! What the page must know of the recordings as wholes. It asks again and again, and mostly nothing is new.

use afteraction_core::Step;
use afteraction_store::{self as store, Blocks, Position, Recording};
use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::pacing::lock;
use crate::source::{Source, is_in_tail};
use crate::{Viewer, positions};

const MAX_LISTED: usize = 5000;
const MAX_CLOCK_POINTS: usize = 4000;
const MAX_NOTE_CHARS: usize = 2000;

#[derive(Deserialize)]
pub(crate) struct StatusQuery {
    /// The version that the page has.
    pub known: Option<u64>,
}

/// Ticks with their times in seconds, between which time runs evenly enough for a ruler.
fn clock(recording: &Recording) -> Result<Vec<(u64, f64)>> {
    let point = |tick| Ok((tick, recording.time_of(tick)?.as_secs_f64()));
    if let Step::Fixed { .. } = recording.step_length() {
        return [recording.start(), recording.end() + 1].into_iter().map(point).collect();
    }
    let entries = recording.tick_entries();
    let starts = entries.iter().step_by(entries.len() / MAX_CLOCK_POINTS + 1);
    starts
        .map(|entry| Ok((entry.span.first_tick, entry.span.start_ns as f64 / 1e9)))
        .chain([point(recording.end())])
        .collect()
}

fn gaps(source: &Source, recording: &Recording) -> Vec<Value> {
    let losses = lock(&source.losses).clone();
    let unexplained = recording.gaps().filter(|gap| losses.iter().all(|loss| loss.ticks != *gap));
    let recovered =
        unexplained.map(|ticks| ("ticks", ticks, "they were lost to damage before this file was recovered"));
    let damaged = losses.iter().map(|loss| (loss.what, loss.ticks.clone(), &*loss.cause));
    let describe = |(what, ticks, reason): (&str, std::ops::Range<u64>, &str)| {
        let subject = if ["ticks", "block"].contains(&what) { String::new() } else { format!("{what} at ") };
        json!({ "start": ticks.start, "end": ticks.end, "text": format!("{subject}{}: {reason}", store::ticks_text(&ticks)) })
    };
    damaged.chain(recovered).take(MAX_LISTED).map(describe).collect()
}

fn side(source: &Source) -> Result<Value> {
    let recording = source.recording();
    let tags = recording.tags().iter().take(MAX_LISTED).map(|tag| {
        json!({ "tick": tag.tick, "name": tag.name, "note": tag.description.chars().take(MAX_NOTE_CHARS).collect::<String>() })
    });
    let settled = recording.tick_entries().iter().rfind(|entry| !is_in_tail(entry));
    let (gaps, overview) = (gaps(source, &recording), lock(&source.overview));
    let mut totals = vec![0u64; overview.type_ids.len()];
    let counts = overview.blocks.iter().flat_map(|block| &block.counts);
    counts.for_each(|count| totals[usize::from(count.type_id)] += u64::from(count.messages));
    let types = overview.type_ids.iter().map(|(name, &id)| (&**name, totals[usize::from(id)]));
    let private = recording.private_paths().iter().filter(|_| !recording.withheld_paths().is_empty());
    Ok(json!({
        "id": recording.id().to_string(),
        "name": source.path.file_name().unwrap_or_default().to_string_lossy(),
        "game": format!("{} {}", recording.game(), recording.version()).trim(),
        "start": recording.start(),
        "end": recording.end(),
        "settled": settled.map_or(recording.start(), |entry| entry.span.end_tick()),
        "complete": recording.is_complete(),
        "private": private.collect::<Vec<_>>(),
        "simulated": source.simulators.is_some(),
        "has_every_state": source.simulators.is_some(),
        "has_keyframes": recording.keyframes().next().is_some(),
        "clock": clock(&recording)?,
        "tags": tags.collect::<Vec<_>>(),
        "crash": recording.crash().map(|crash| json!({ "tick": crash.tick, "text": store::crash_text(crash) })),
        "gaps": gaps,
        "problem": *lock(&source.problem),
        "progress": overview.progress,
        "types": types.collect::<Vec<_>>(),
        "actors": overview.actors,
        "parts": recording.header().parts,
        "positions": positions::offered(&overview.positions),
        "may_have_shapes": overview.longest_shape > 0 || source.drawer.is_some(),
        "notes": overview.notes,
        "has_notes": overview.has_notes,
        "screenshots": overview.screenshots,
    }))
}

/// Nothing if the page is up to date.
pub(crate) fn describe(viewer: &Viewer, StatusQuery { known }: StatusQuery) -> Result<Option<Value>> {
    let frame_problem = viewer.frames.problem();
    let version_of = |source: &Source| {
        let losses = lock(&source.losses).len() as u64;
        lock(&source.overview).version + losses
    };
    let version = viewer.sources.iter().map(|source| version_of(source)).sum::<u64>()
        + viewer.comparison.as_ref().map_or(0, |comparison| comparison.version())
        + u64::from(frame_problem.is_some());
    if known == Some(version) {
        return Ok(None);
    }
    Ok(Some(json!({
        "version": version,
        "sides": viewer.sources.iter().map(|source| side(source)).collect::<Result<Vec<_>>>()?,
        "comparison": viewer.comparison.as_ref().map(|comparison| comparison.status()),
        "frame_problem": frame_problem,
    })))
}

#[derive(Deserialize)]
pub(crate) struct PositionQuery {
    side: usize,
    text: String,
}

/// The tick that `120`, `1m30s` or `tag:boss` names, exactly as on the command line, in either recording.
pub(crate) fn find_position(viewer: &Viewer, PositionQuery { side, text }: PositionQuery) -> Result<u64> {
    viewer.source(side)?;
    let position: Position = text.parse()?;
    if let Position::Tick(tick) = position
        && viewer.shift_of(side) != 0
    {
        // A number is one of the page's ticks, and the page takes the answer for one of the side's own.
        return Ok(tick.saturating_add_signed(viewer.shift_of(side)));
    }
    let find = |index: usize| {
        let tick = viewer.source(index)?.recording().tick_at(position.clone())?;
        Ok::<_, anyhow::Error>(tick.saturating_add_signed(viewer.shift_of(side) - viewer.shift_of(index)))
    };
    find(side).or_else(|error| find(side ^ 1).map_err(|_| error))
}
