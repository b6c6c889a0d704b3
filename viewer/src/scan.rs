//! Reads a whole recording in the background, and keeps its overview current.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use afteraction_core::Drawn;
use afteraction_core::events::Named;
use afteraction_core::value::Columns;
use afteraction_format::{BlockEntry, BlockKind, TickBlock};
use afteraction_store::{Blocks, Recording, ReplayError, TickCursor};
use anyhow::Result;
use rustc_hash::FxBuildHasher;

use crate::fields::{self, Field, Origin};
use crate::overview::{BlockCounts, Count, Screenshot, offer};
use crate::pacing::{POLL_EVERY, lock};
use crate::source::{Source, is_in_tail};
use crate::{frames, positions};

/// A block keeps counts for fewer, longer stretches rather than more than this many.
const MAX_COUNTS_PER_BLOCK: usize = 512;

const MAX_SCREENSHOTS: usize = 20_000;

/// Fields and actors are looked for wherever a type has a new form, in a few early blocks, and then in every so many.
const SAMPLE_EVERY: usize = 64;

/// A log may begin with nulls and empty lists, so its positions are looked for in several messages.
const SAMPLED_ROWS: usize = 16;
const ROWS_OF_A_NEW_FORM: usize = 8192;

const SAMPLED_KEYFRAMES: usize = 8;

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

/// The paths of the positions in one block's messages of a type. Where those have a new form, none is passed over.
fn positions_in(source: &Source, name: &str, values: &mut Columns, is_sampled: bool) -> BTreeSet<String> {
    let form: Vec<_> = values.shapes().iter().map(|shape| (shape.kind as u8, &shape.name)).collect();
    let form = FxBuildHasher.hash_one((name, form));
    let is_new = lock(&source.overview).is_new_form(form);
    let wanted = if is_new { ROWS_OF_A_NEW_FORM } else { usize::from(is_sampled) * SAMPLED_ROWS };
    if wanted == 0 || values.rows() == 0 {
        return BTreeSet::new();
    }
    let last = values.rows() - 1;
    let rows = (0..last).step_by(values.rows().div_ceil(wanted)).chain([last]);
    rows.filter_map(|row| values.value(row).ok()).flat_map(|value| positions::find(&value)).collect()
}

fn add_ticks(
    source: &Source,
    cursor: &mut TickCursor,
    entry: &BlockEntry,
) -> std::result::Result<(), ReplayError> {
    let block = cursor.current();
    let mut overview = lock(&source.overview);
    let is_sampled =
        overview.filled_blocks.is_multiple_of(SAMPLE_EVERY) || overview.filled_blocks.is_power_of_two();
    overview.filled_blocks += usize::from(block.type_names().len() > 0);
    let type_ids: Vec<u16> = block.type_names().map(|name| overview.type_id(name)).collect();
    drop(overview);
    let ticks = entry.span.range();
    let stretch =
        (entry.span.ticks as usize * type_ids.len()).div_ceil(2 * MAX_COUNTS_PER_BLOCK).max(1) as u64;
    let mut counts = count(block, &type_ids, stretch);
    counts.shrink_to_fit();
    let actors: Vec<String> = block.names().iter().map(|(_, name)| name.to_string()).collect();

    let names: Vec<_> = block.type_names().cloned().collect();
    let mut positions = Vec::new();
    for (name, stream) in names.iter().zip(0..).filter(|(name, _)| !name.starts_with("aa.")) {
        let is_placed = lock(&source.overview).positions.iter().any(|field| *field.name == **name);
        if is_sampled || !is_placed {
            let paths = positions_in(source, name, cursor.values(stream)?, is_sampled).into_iter();
            positions.extend(paths.map(|path| Field {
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
    let notes = source.tolerate(entry, recording.notes_in(entry))?.unwrap_or_default();
    let mut overview = lock(&source.overview);
    for (tick, Named { name, value }) in notes {
        if let Some(drawn) = Drawn::from_note(&name, &value) {
            let lasting = drawn.iter().flat_map(|drawn| &drawn.shapes).map(|shape| shape.ticks).max();
            overview.longest_shape = overview.longest_shape.max(lasting.unwrap_or(0));
        } else if frames::png_in(&value).is_none() {
            overview.has_notes = true;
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
        return source.tolerate(entry, recording.block(entry)).map(drop);
    }
    if let Some(snapshot) = source.tolerate(entry, recording.snapshot(entry.span.first_tick))?.flatten() {
        lock(&source.overview).add_state(&snapshot);
    }
    Ok(())
}

/// Reads the blocks from `done` on. Those of the crash tail never count as done.
fn catch_up(source: &Source, done: &mut usize) -> Result<()> {
    let recording = source.recording();
    let (entries, mut cursor) = (recording.entries(), TickCursor::new(&recording));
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

/// Extends a source's overview by the blocks from `done` on.
pub(crate) fn read_on(source: &Source, done: &mut usize) {
    if let Err(error) = catch_up(source, done) {
        *lock(&source.problem) = Some(error.to_string());
    }
    let mut overview = lock(&source.overview);
    overview.progress = 1.0;
    overview.version += 1;
}

/// Builds a source's overview on a thread of its own, and extends it whenever the file grows.
pub(crate) fn keep_current(source: Arc<Source>) {
    std::thread::spawn(move || {
        let mut done = 0;
        loop {
            read_on(&source, &mut done);
            std::thread::sleep(POLL_EVERY);
            while !source.refresh() {
                std::thread::sleep(POLL_EVERY);
            }
        }
    });
}
