//! Compares the replayed state with stored hashes and keyframes.

use std::collections::BTreeSet;

use afteraction_core::driver::{self, BUS_PART, Keyframe, SavedPart};
use afteraction_core::value::{ValueTools, field_names, first_difference, whole_difference};
use afteraction_core::{BusError, PartKind, Value};
use afteraction_store as store;

use super::{Evidence, EvidenceKind};
use crate::Result;
use crate::engine::Engine;

/// An actor type may have no actors in one keyframe, so the shape of a part is judged from several.
const SHAPE_SAMPLES: usize = 16;

pub(super) struct StateCheck {
    /// For each part of this build, its place among the stored hashes.
    stored_index: Vec<Option<usize>>,
    hashes: Vec<u32>,
    pub uncompared: BTreeSet<String>,
}

fn value_of(part: &SavedPart) -> Result<Value> {
    let what = format!("the saved part {:?}", part.name);
    Ok(part.columns.clone().value(0).map_err(|cause| BusError::Unreadable { what, cause })?)
}

impl StateCheck {
    pub fn new(engine: &Engine) -> Self {
        let (stored, parts) = (&store::header(&engine.recording).parts, &driver::catalog(&engine.bus).parts);
        let stored_index: Vec<_> =
            parts.iter().map(|part| stored.iter().position(|name| **name == *part.name)).collect();
        let added = parts
            .iter()
            .zip(&stored_index)
            .filter(|(_, index)| index.is_none())
            .map(|(part, _)| part.name.to_string());
        let removed = stored.iter().filter(|name| parts.iter().all(|part| *part.name != ***name)).cloned();
        Self { uncompared: added.chain(removed).collect(), stored_index, hashes: Vec::new() }
    }

    /// Checks the state after a tick: by hash if one was stored, and by field if a keyframe was.
    pub fn after_tick(&mut self, engine: &mut Engine, tick: u64) -> Result<Vec<Evidence>> {
        let catalog = driver::catalog(&engine.bus);
        let stored = engine.cursor.block(tick)?.hashes(tick);
        let mut differing = Vec::new();
        if let Some(stored) = stored {
            driver::part_hashes(&engine.bus, &mut self.hashes)?;
            for ((part, hash), index) in catalog.parts.iter().zip(&self.hashes).zip(&self.stored_index) {
                if index.is_some_and(|index| stored.get(index) != Some(hash))
                    && !self.uncompared.contains(&*part.name)
                {
                    differing.push(part.name.clone());
                }
            }
        }
        let is_settled = stored.is_some() && differing.is_empty() && self.uncompared.is_empty();
        let keyframe = if is_settled { None } else { store::keyframe_at(&engine.recording, tick + 1)? };
        let mut evidence =
            keyframe.map_or(Ok(Vec::new()), |keyframe| self.against_keyframe(engine, &keyframe))?;
        for name in differing {
            if evidence.iter().all(|known| *known.name != *name) && !self.is_reshaped(engine, &name)? {
                evidence.push(Evidence {
                    kind: EvidenceKind::State,
                    name: name.to_string(),
                    actor: None,
                    difference: None,
                });
            }
        }
        evidence.sort_by_key(|evidence| evidence.name == BUS_PART);
        Ok(evidence)
    }

    pub fn against_keyframe(&mut self, engine: &Engine, stored: &Keyframe) -> Result<Vec<Evidence>> {
        let (present, mut evidence) = (driver::keyframe(&engine.bus)?, Vec::new());
        for (part, _) in driver::catalog(&engine.bus)
            .parts
            .iter()
            .zip(self.stored_index.clone())
            .filter(|(_, index)| index.is_some())
        {
            let (a, b) = (stored.part(&part.name), present.part(&part.name));
            let hash = |part: Option<&SavedPart>| part.and_then(|part| part.columns.clone().hash(0).ok());
            if hash(a) == hash(b) {
                continue;
            }
            let difference = match (a.map(value_of).transpose()?, b.map(value_of).transpose()?) {
                (Some(mut a), Some(mut b)) => {
                    // A projection cannot be loaded, but at the start it can be held beside its successor.
                    let is_first_projection =
                        part.kind == PartKind::Projection && stored.tick == engine.recording.start();
                    if is_first_projection && field_names(&a) != field_names(&b) {
                        self.uncompared.insert(part.name.to_string());
                    }
                    let name_of = |id| engine.bus.name_of(id).map(|name| Value::Str(name.to_owned()));
                    if part.kind == PartKind::Actors {
                        [&mut a, &mut b].into_iter().for_each(|actors| actors.replace_actors(&name_of));
                    }
                    first_difference(&a, &b, self.is_reshaped(engine, &part.name)?)
                }
                (a, b) => Some(whole_difference(a, b)),
            };
            let (kind, name) = (EvidenceKind::State, part.name.to_string());
            evidence.extend(difference.map(|difference| Evidence {
                kind,
                name,
                actor: None,
                difference: Some(difference),
            }));
        }
        evidence.sort_by_key(|evidence| evidence.name == BUS_PART);
        Ok(evidence)
    }

    /// Whether loading and saving the stored part adds or drops field names, or cannot be done.
    fn is_reshaped(&mut self, engine: &Engine, name: &str) -> Result<bool> {
        if self.uncompared.contains(name) {
            return Ok(true);
        }
        let keyframes = store::keyframes(&engine.recording);
        let next = keyframes.partition_point(|entry| entry.span.first_tick < engine.bus.tick());
        let nearest = keyframes.iter().skip(next.saturating_sub(1)).take(2);
        let spread = keyframes.iter().step_by(keyframes.len().div_ceil(SHAPE_SAMPLES).max(1));
        for entry in nearest.chain(spread) {
            let keyframe = store::keyframe(&engine.recording, entry)?;
            let Some(saved) = keyframe.part(name) else { continue };
            let is_reshaped = match driver::reload_part(&engine.bus, saved) {
                Some(Ok(reloaded)) => field_names(&reloaded) != field_names(&value_of(saved)?),
                Some(Err(_)) => true,
                None => return Ok(false),
            };
            if is_reshaped {
                self.uncompared.insert(name.to_owned());
                return Ok(true);
            }
        }
        Ok(false)
    }
}
