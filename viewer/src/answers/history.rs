//! How a value of the state came to be: each change, with the message and the handler that made it.

use afteraction_compare::Cause;
use afteraction_core::Value;
use afteraction_core::paths::source_place;
use afteraction_core::value::{ValueTools, first_difference, side_text};
use afteraction_replayer::Change;
use afteraction_store::{Recording, TickCursor};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::state;
use crate::Viewer;
use crate::source::Source;

const MAX_CHANGES: usize = 500;
const MAX_CAUSES: usize = 20;
const ONLY_KEYFRAMES: &str = "these are the changes between keyframes; `view` from the game gives each one's tick, message and source line";

#[derive(Deserialize)]
pub(crate) struct HistoryQuery {
    side: usize,
    path: String,
    tick: u64,
    limit: usize,
}

/// A message of the replay.
#[derive(Serialize)]
struct Link {
    tick: u64,
    /// Its place in that tick, if the recording has it.
    offset: Option<u32>,
    #[serde(rename = "type")]
    type_name: String,
    actor: Option<String>,
    text: String,
}

#[derive(Default, Serialize)]
struct Entry {
    /// The tick whose run changed it. Between keyframes, that of the first to show it.
    tick: u64,
    before: String,
    after: String,
    /// Who did it, in words.
    writer: String,
    /// The file and line of its handler.
    place: Option<String>,
    /// The message that was being handled, and then what led to it.
    links: Vec<Link>,
}

#[derive(Serialize)]
pub(crate) struct History {
    /// The latest first.
    changes: Vec<Entry>,
    has_more: bool,
    /// The last tick up to which it is known, if that is only from keyframes.
    last_keyframe: Option<u64>,
    remarks: Vec<String>,
}

fn link(cursor: &mut TickCursor, cause: Cause) -> Link {
    let Cause { tick, seq, type_name, actor, value, .. } = cause;
    let offset = cursor.block(tick).ok().and_then(|block| {
        let wanted = seq.wrapping_sub(block.info(tick).first_seq);
        let mut slots = block.messages(tick).map(|index| block.slot(index));
        let slot = slots.find(|slot| u64::from(slot.offset) == wanted)?;
        (**block.type_name(slot.stream) == *type_name).then_some(slot.offset)
    });
    Link { tick, offset, type_name, actor, text: value.brief() }
}

fn entry(cursor: &mut TickCursor, change: Change) -> Entry {
    let by_bus = if change.is_restore { "a loaded state" } else { "the bus" };
    let links = change.message.into_iter().chain(change.causes).take(MAX_CAUSES);
    Entry {
        tick: change.tick,
        before: side_text(change.before.as_ref()),
        after: side_text(change.after.as_ref()),
        place: change
            .handler
            .as_ref()
            .map(|handler| format!("{}:{}", source_place(handler.file), handler.line)),
        writer: change.handler.map_or(by_bus.to_owned(), |handler| handler.owner),
        links: links.map(|cause| link(cursor, cause)).collect(),
    }
}

fn between_keyframes(source: &Source, recording: &Recording, query: &HistoryQuery) -> Result<History> {
    let last_keyframe = recording.keyframes().take_while(|&tick| tick <= query.tick).last();
    let mut history = History {
        changes: Vec::new(),
        has_more: false,
        last_keyframe,
        remarks: vec![ONLY_KEYFRAMES.to_owned()],
    };
    let mut later: Option<(u64, Option<Value>)> = None;
    for snapshot in state::keyframes(source, recording, 0..query.tick.saturating_add(1)).rev() {
        let snapshot = snapshot?;
        let before = snapshot.to_value(|part| query.path.starts_with(part))?.get(&query.path).cloned();
        let Some((tick, after)) = later.replace((snapshot.recorded_tick(), before.clone())) else { continue };
        let differs = match (&before, &after) {
            (Some(before), Some(after)) => first_difference(before, after).is_some(),
            (before, after) => before.is_some() != after.is_some(),
        };
        if differs && history.changes.len() == query.limit {
            history.has_more = true;
            break;
        }
        history.changes.extend(differs.then(|| Entry {
            tick,
            before: side_text(before.as_ref()),
            after: side_text(after.as_ref()),
            writer: format!("since tick {}", snapshot.recorded_tick()),
            ..Entry::default()
        }));
    }
    Ok(history)
}

pub(crate) fn of_value(viewer: &Viewer, query: HistoryQuery) -> Result<History> {
    let source = viewer.source(query.side)?;
    let recording = source.recording();
    let tick = query.tick.clamp(recording.start(), recording.end());
    let query = HistoryQuery { tick, limit: query.limit.clamp(1, MAX_CHANGES), ..query };
    let Some(game) = &source.simulators else { return between_keyframes(source, &recording, &query) };
    let history = game.replay(&recording).why(&query.path, tick, query.limit)?;
    let mut cursor = TickCursor::new(&recording);
    Ok(History {
        remarks: history.caveats.lines(),
        has_more: history.has_more,
        last_keyframe: None,
        changes: history.changes.into_iter().map(|change| entry(&mut cursor, change)).collect(),
    })
}
