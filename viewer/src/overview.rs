//! A whole recording in brief: how many messages are where, and what there is to choose from.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use afteraction_core::limits::MAX_TYPES;
use afteraction_core::registry::BUS_PART;
use afteraction_core::{PartKind, Snapshot, Value};
use afteraction_format::BlockEntry;
use serde::Serialize;

use crate::fields::{Field, Origin};
use crate::positions;

const MAX_CHOICES: usize = 2000;
const MAX_FORMS: usize = 500;

/// The messages of one type in one stretch of a block.
pub(crate) struct Count {
    /// From the block's first tick.
    pub offset: u16,
    pub type_id: u16,
    pub messages: u32,
}

pub(crate) struct BlockCounts {
    pub ticks: Range<u64>,
    /// The length of its stretches.
    pub stretch: u64,
    pub counts: Vec<Count>,
    pub is_in_tail: bool,
}

#[derive(Clone, Serialize)]
pub(crate) struct Screenshot {
    /// That of the state which it shows.
    pub tick: u64,
    pub name: String,
}

#[derive(Default)]
pub(crate) struct Overview {
    pub type_ids: BTreeMap<Arc<str>, u16>,
    pub blocks: Vec<BlockCounts>,
    pub actors: BTreeSet<String>,
    pub positions: BTreeSet<Field>,
    pub notes: BTreeSet<Field>,
    /// Whether any note is something else than a screenshot.
    pub has_notes: bool,
    pub screenshots: Vec<Screenshot>,
    /// The most ticks for which a stored shape shows, or 0 if there is none.
    pub longest_shape: u16,
    /// The hashes of the schemas that have been searched for positions.
    forms: BTreeSet<u64>,
    /// From 0 to 1.
    pub progress: f64,
    /// Grows with each change.
    pub version: u64,
    pub keyframes: usize,
    /// How many blocks have messages.
    pub filled_blocks: usize,
}

pub(crate) fn offer<T: Ord>(choices: &mut BTreeSet<T>, more: impl IntoIterator<Item = T>) {
    choices.extend(more.into_iter().take(MAX_CHOICES.saturating_sub(choices.len())));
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

    pub fn is_new_form(&mut self, form: u64) -> bool {
        self.forms.len() < MAX_FORMS && self.forms.insert(form)
    }

    pub fn type_id(&mut self, name: &Arc<str>) -> u16 {
        match self.type_ids.len() {
            MAX_TYPES.. => self.type_ids.get(name).copied().unwrap_or(0),
            next => *self.type_ids.entry(name.clone()).or_insert(next as u16),
        }
    }

    pub fn add_state(&mut self, snapshot: &Snapshot) {
        // A part that is too large to show is reported by the state panel.
        let Ok(state) = snapshot.to_value(|name| name != BUS_PART) else { return };
        for (name, _) in snapshot.parts().filter(|(_, kind)| *kind == PartKind::Actors) {
            let Some(Value::Map(actors)) = state.get(name) else { continue };
            let paths = actors.iter().take(4).flat_map(|(_, actor)| positions::find(actor));
            offer(
                &mut self.positions,
                paths.map(|path| Field { origin: Origin::State, name: String::new(), path }),
            );
        }
    }
}
