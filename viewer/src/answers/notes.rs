//! What observers noted in one tick, such as a rollback game's predictions.

use afteraction_core::Value;
use afteraction_core::events::{Named, SHAPES_NOTE};
use afteraction_format::BlockKind;
use afteraction_store::Blocks;
use anyhow::Result;
use serde::Deserialize;

use crate::Viewer;
use crate::frames::png_in;
use crate::source::entries_of;
use crate::tree::{Node, Unfolding};

/// A note, a list in it, and the items of that, which show as a line each.
const OPEN_DEPTH: usize = 2;

#[derive(Deserialize)]
pub(crate) struct NotesQuery {
    side: usize,
    tick: u64,
    #[serde(default)]
    unfolding: Unfolding,
}

/// The notes of one tick as one value, with a field for each name. Screenshots and shapes have panels of their own.
pub(crate) fn as_value(notes: impl IntoIterator<Item = Named>) -> Option<Value> {
    let mut by_name: Vec<(String, Vec<Value>)> = Vec::new();
    for note in notes.into_iter().filter(|note| note.name != SHAPES_NOTE && png_in(&note.value).is_none()) {
        match by_name.iter_mut().find(|(name, _)| *name == note.name) {
            Some((_, values)) => values.push(note.value),
            None => by_name.push((note.name, vec![note.value])),
        }
    }
    let one_or_all =
        |mut values: Vec<Value>| if values.len() == 1 { values.remove(0) } else { Value::Seq(values) };
    let fields: Vec<_> =
        by_name.into_iter().map(|(name, values)| (name.into(), one_or_all(values))).collect();
    (!fields.is_empty()).then_some(Value::Struct(fields))
}

pub(crate) fn tree(viewer: &Viewer, query: NotesQuery) -> Result<Vec<Node>> {
    let source = viewer.source(query.side)?;
    let recording = source.recording();
    let mut notes = Vec::new();
    for entry in
        entries_of(&recording, BlockKind::NOTES).filter(|entry| entry.span.range().contains(&query.tick))
    {
        let stored = source.tolerate(entry, recording.notes_in(entry))?.into_iter().flatten();
        notes.extend(stored.filter(|(tick, _)| *tick == query.tick).map(|(_, note)| note));
    }
    let nodes = |notes| query.unfolding.nodes([Some(&notes), None, None], OPEN_DEPTH);
    Ok(as_value(notes).map(nodes).unwrap_or_default())
}
