//! Reads a whole recording in the background: how many messages are where, and what there is to choose from.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use afteraction_core::driver::{self, BUS_PART};
use afteraction_core::limits::MAX_TYPES;
use afteraction_core::{PartKind, Snapshot, Value};
use afteraction_format::{BlockEntry, BlockKind, TickBlock};
use afteraction_store::{self as store, Recording, ReplayError, TickCursor};
use serde::Serialize;

use super::fields::{self, Field, Origin};
use super::source::{Source, is_in_tail};
use super::{POLL_EVERY, frames, lock};
use crate::output::Result;

/// A block keeps counts for fewer, longer stretches rather than more than this many.
const MAX_COUNTS_PER_BLOCK: usize = 512;
const MAX_CHOICES: usize = 2000;
const MAX_SCREENSHOTS: usize = 20_000;
/// Fields and actors are looked for in each type's first block, and then in every so many.
const SAMPLE_EVERY: usize = 64;
const SAMPLED_KEYFRAMES: usize = 8;

/// The messages of one type in one stretch of a block.
pub(super) struct Count {
    /// From the block's first tick.
    pub offset: u16,
    pub type_id: u16,
    pub messages: u32,
}

pub(super) struct BlockCounts {
    pub ticks: Range<u64>,
    /// The length of its stretches.
    pub stretch: u64,
    pub counts: Vec<Count>,
    is_in_tail: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Screenshot {
    /// That of the state which it shows.
    tick: u64,
    name: String,
}

#[derive(Default)]
pub(super) struct Overview {
    pub type_ids: BTreeMap<Arc<str>, u16>,
    pub blocks: Vec<BlockCounts>,
    pub actors: BTreeSet<String>,
    pub positions: BTreeSet<Field>,
    pub notes: BTreeSet<Field>,
    pub screenshots: Vec<Screenshot>,
    /// From 0 to 1.
    pub progress: f64,
    /// Grows with each change.
    pub version: u64,
    keyframes: usize,
}

fn offer<T: Ord>(choices: &mut BTreeSet<T>, more: impl IntoIterator<Item = T>) {
    choices.extend(more.into_iter().take(MAX_CHOICES.saturating_sub(choices.len())));
}

fn count(block: &TickBlock, type_ids: &[u16], stretch: u64) -> Vec<Count> {
    let (ticks, mut counts, mut by_stream) = (block.span().range(), Vec::new(), vec![0; type_ids.len()]);
    for start in ticks.clone().step_by(stretch as usize) {
        let messages = block.messages(start).start..block.messages((start + stretch).min(ticks.end) - 1).end;
        messages.for_each(|index| by_stream[usize::from(block.slot(index).stream)] += 1);
        let offset = (start - ticks.start) as u16;
        let present = by_stream.iter_mut().zip(type_ids).filter(|(messages, _)| **messages > 0);
        counts.extend(present.map(|(messages, &type_id)| Count {
            offset,
            type_id,
            messages: std::mem::take(messages),
        }));
    }
    counts
}

impl Overview {
    /// False only if a block is known to have no message of a wanted type.
    pub fn may_have(&self, entry: &BlockEntry, is_wanted: impl Fn(&str) -> bool) -> bool {
        let found = self.blocks.binary_search_by_key(&entry.span.first_tick, |block| block.ticks.start);
        let Some(block) = found.ok().map(|index| &self.blocks[index]).filter(|block| !block.is_in_tail)
        else {
            return true;
        };
        let mut wanted = self.type_ids.iter().filter(|(name, _)| is_wanted(name));
        self.type_ids.len() >= MAX_TYPES
            || wanted.any(|(_, &id)| block.counts.iter().any(|count| count.type_id == id))
    }

    fn type_id(&mut self, name: &Arc<str>) -> u16 {
        match self.type_ids.len() {
            MAX_TYPES.. => self.type_ids.get(name).copied().unwrap_or(0),
            next => *self.type_ids.entry(name.clone()).or_insert(next as u16),
        }
    }

    fn add_state(&mut self, snapshot: &Snapshot) {
        // A part that is too large to show is reported by the state panel.
        let Ok(state) = driver::named_state(snapshot, |name| name != BUS_PART) else { return };
        for (name, _) in snapshot.parts().filter(|(_, kind)| *kind == PartKind::Actors) {
            let Some(Value::Map(actors)) = state.get(name) else { continue };
            let paths = actors.iter().take(4).flat_map(|(_, actor)| fields::positions(actor));
            offer(
                &mut self.positions,
                paths.map(|path| Field { origin: Origin::State, name: String::new(), path }),
            );
        }
    }
}

fn add_ticks(
    source: &Source,
    cursor: &mut TickCursor,
    entry: &BlockEntry,
) -> std::result::Result<(), ReplayError> {
    let (block, mut overview) = (cursor.current(), lock(&source.overview));
    let (known_types, is_sampled) =
        (overview.type_ids.len(), overview.blocks.len().is_multiple_of(SAMPLE_EVERY));
    let type_ids: Vec<u16> = block.type_names().map(|name| overview.type_id(name)).collect();
    drop(overview);
    let ticks = entry.span.range();
    let stretch =
        (entry.span.ticks as usize * type_ids.len()).div_ceil(2 * MAX_COUNTS_PER_BLOCK).max(1) as u64;
    let mut counts = count(block, &type_ids, stretch);
    counts.shrink_to_fit();
    let actors: Vec<String> = block.names().iter().map(|(_, name)| name.to_string()).collect();

    let (mut positions, names): (Vec<Field>, Vec<_>) = (Vec::new(), block.type_names().cloned().collect());
    for ((name, type_id), stream) in names.iter().zip(type_ids).zip(0..) {
        if is_sampled || usize::from(type_id) >= known_types {
            let paths =
                cursor.values(stream)?.value(0).map(|value| fields::positions(&value)).unwrap_or_default();
            positions.extend(paths.into_iter().map(|path| Field {
                origin: Origin::Message,
                name: name.to_string(),
                path,
            }));
        }
    }
    let mut overview = lock(&source.overview);
    overview.blocks.retain(|block| !block.is_in_tail || block.ticks.end <= ticks.start && is_in_tail(entry));
    overview.blocks.push(BlockCounts { ticks, stretch, counts, is_in_tail: is_in_tail(entry) });
    offer(&mut overview.positions, positions);
    offer(&mut overview.actors, actors);
    Ok(())
}

fn add_notes(source: &Source, recording: &Recording, entry: &BlockEntry) -> Result<()> {
    let notes = source.tolerate(entry, store::notes(recording, entry))?.unwrap_or_default();
    let mut overview = lock(&source.overview);
    for (tick, driver::Named { name, value }) in notes {
        if frames::png_in(&value).is_none() {
            let field = |path| Field { origin: Origin::Note, name: name.clone(), path };
            offer(&mut overview.notes, fields::numbers(&value).into_iter().map(field));
        } else if overview.screenshots.len() < MAX_SCREENSHOTS {
            overview.screenshots.push(Screenshot { tick: tick.saturating_add(1), name });
        }
    }
    Ok(())
}

fn add_keyframe(source: &Source, recording: &Recording, entry: &BlockEntry) -> Result<()> {
    let seen = lock(&source.overview).keyframes;
    lock(&source.overview).keyframes += 1;
    if seen >= SAMPLED_KEYFRAMES && !seen.is_power_of_two() {
        return source.tolerate(entry, store::block(recording, entry)).map(drop);
    }
    if let Some(snapshot) = source.tolerate(entry, recording.snapshot(entry.span.first_tick))?.flatten() {
        lock(&source.overview).add_state(&snapshot);
    }
    Ok(())
}

/// Reads the blocks from `done` on. Those of the crash tail never count as done.
fn catch_up(source: &Source, done: &mut usize) -> Result<()> {
    let recording = source.recording();
    let (entries, mut cursor) = (store::entries(&recording), TickCursor::new(&recording));
    for (index, entry) in entries.iter().enumerate().skip(*done) {
        match entry.kind {
            BlockKind::TICKS => {
                source.scan(&mut cursor, entry, |cursor| add_ticks(source, cursor, entry))?;
            }
            BlockKind::NOTES => add_notes(source, &recording, entry)?,
            BlockKind::KEYFRAME => add_keyframe(source, &recording, entry)?,
            _ => {}
        }
        *done += usize::from(!is_in_tail(entry));
        let mut overview = lock(&source.overview);
        overview.progress = overview.progress.max(index as f64 / entries.len() as f64);
        overview.version += 1;
    }
    Ok(())
}

/// Builds a source's overview on a thread of its own, and extends it whenever the file grows.
pub(super) fn keep_current(source: Arc<Source>) {
    std::thread::spawn(move || {
        let mut done = 0;
        loop {
            if let Err(error) = catch_up(&source, &mut done) {
                *lock(&source.problem) = Some(error.to_string());
            }
            let mut overview = lock(&source.overview);
            (overview.progress, overview.version) = (1.0, overview.version + 1);
            drop(overview);
            loop {
                std::thread::sleep(POLL_EVERY);
                if source.refresh() {
                    break;
                }
            }
        }
    });
}
