//! A page of the message list, and one message with its causes and effects.

use std::time::Instant;

use afteraction_compare::{actor_label, causes_of, sender_label};
use afteraction_core::value::ValueTools;
use afteraction_format::Slot;
use afteraction_store::{ReplayError, TickCursor};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::Viewer;
use crate::fields::named_value;
use crate::filter::{Filter, Matcher};
use crate::pacing::{TIME_SLICE, lock};
use crate::source::blocks_of;
use crate::tree::{Node, Unfolding};

const MAX_ROWS: usize = 500;
const MAX_RELATIVES: usize = 100;

/// A tick, and a place among its messages.
type Place = (u64, u32);

#[derive(Serialize)]
pub(crate) struct Row {
    place: Place,
    /// As text, since a browser would round a large one.
    seq: String,
    #[serde(rename = "type")]
    type_name: String,
    actor: Option<String>,
    sender: String,
    input: bool,
    text: String,
}

fn row(cursor: &mut TickCursor, tick: u64, slot: Slot) -> std::result::Result<Row, ReplayError> {
    let (value, envelope, block) =
        (named_value(cursor, tick, slot)?, cursor.envelope(tick, slot), cursor.current());
    Ok(Row {
        place: (tick, slot.offset),
        seq: envelope.seq.to_string(),
        type_name: block.type_name(slot.stream).to_string(),
        actor: envelope.actor.map(|actor| actor_label(block, actor)),
        sender: sender_label(&envelope.sender, |actor| actor_label(block, actor)),
        input: block.peer(slot).is_some(),
        text: value.brief(),
    })
}

#[derive(Deserialize)]
pub(crate) struct PageQuery {
    side: usize,
    #[serde(default)]
    filter: Filter,
    /// Forwards, the page begins here. Backwards, it ends just before.
    from: Place,
    #[serde(default)]
    backwards: bool,
    limit: usize,
}

#[derive(Serialize)]
pub(crate) struct Page {
    rows: Vec<Row>,
    /// Where to go on from, unless that end of the recording is reached.
    next: Option<Place>,
}

pub(crate) fn list(
    viewer: &Viewer,
    PageQuery { side, filter, from, backwards, limit }: PageQuery,
) -> Result<Page> {
    let (source, matcher, deadline) =
        (viewer.source(side)?, Matcher::new(filter)?, Instant::now() + TIME_SLICE);
    let (recording, limit, mut rows) = (source.recording(), limit.clamp(1, MAX_ROWS), Vec::new());
    let mut blocks =
        blocks_of(&recording, if backwards { 0..from.0.saturating_add(1) } else { from.0..u64::MAX });
    while let Some((entry, ticks)) = if backwards { blocks.next_back() } else { blocks.next() } {
        if !lock(&source.overview).may_have(entry, |name| matcher.wants_type(name)) {
            continue;
        }
        let room = limit - rows.len();
        let found = source.read(&recording, entry, |cursor| {
            let candidates = matcher.candidates(cursor.current(), ticks.clone()).into_iter();
            let candidates = candidates.filter(|(tick, slot)| ((*tick, slot.offset) < from) == backwards);
            // Values are cheap to read only in the order in which they were sent.
            let matches = matcher.sift(cursor, candidates, if backwards { usize::MAX } else { room })?;
            let nearest = &matches[matches.len().saturating_sub(room)..];
            nearest.iter().map(|&(tick, slot)| row(cursor, tick, slot)).collect()
        })?;
        let found: Vec<Row> = found.unwrap_or_default();
        let at = if backwards { 0 } else { rows.len() };
        rows.splice(at..at, found);
        let next = match &rows[..] {
            [first, ..] if rows.len() == limit && backwards => first.place,
            [.., Row { place: (tick, offset), .. }] if rows.len() == limit => {
                (*tick, offset.saturating_add(1))
            }
            _ if Instant::now() < deadline => continue,
            _ => (if backwards { ticks.start } else { ticks.end }, 0),
        };
        return Ok(Page { rows, next: Some(next) });
    }
    Ok(Page { rows, next: None })
}

#[derive(Deserialize)]
pub(crate) struct MessageQuery {
    side: usize,
    place: Place,
    #[serde(default)]
    unfolding: Unfolding,
}

#[derive(Serialize)]
pub(crate) struct Explained {
    message: Row,
    fields: Vec<Node>,
    /// The nearest first.
    causes: Vec<Row>,
    effects: Vec<Row>,
    effect_count: usize,
}

pub(crate) fn explain(
    viewer: &Viewer,
    MessageQuery { side, place: (tick, offset), unfolding }: MessageQuery,
) -> Result<Explained> {
    let source = viewer.source(side)?;
    let (recording, missing) =
        (source.recording(), || format!("tick {tick} has no such message; choose one from the list"));
    let (entry, _) = blocks_of(&recording, tick..tick.saturating_add(1)).next().with_context(missing)?;
    let found = source.read(&recording, entry, |cursor| {
        let block = cursor.current();
        let slots = || block.messages(tick).map(|index| block.slot(index));
        let Some(slot) = slots().find(|slot| slot.offset == offset) else { return Ok(None) };
        let is_effect =
            |other: &Slot| other.offset > offset && block.cause_distance(*other) == other.offset - offset;
        let effects: Vec<Slot> = slots().filter(is_effect).collect();
        let explained = Explained {
            message: row(cursor, tick, slot)?,
            fields: unfolding.nodes([Some(&named_value(cursor, tick, slot)?), None, None], 2),
            causes: Vec::new(),
            effect_count: effects.len(),
            effects: effects
                .into_iter()
                .take(MAX_RELATIVES)
                .map(|slot| row(cursor, tick, slot))
                .collect::<std::result::Result<_, _>>()?,
        };
        Ok(Some((slot, explained)))
    })?;
    let (slot, mut explained) = found.flatten().with_context(missing)?;
    explained.causes = source.tolerate(entry, causes_of(&recording, tick, slot, row))?.unwrap_or_default();
    explained.causes.truncate(MAX_RELATIVES);
    Ok(explained)
}
