//! Which messages the list shows: by type, by actor, and by conditions such as `damage > 20`.

use std::ops::Range;

use afteraction_compare::{Condition, Conditions};
use afteraction_core::{ActorId, Value};
use afteraction_format::{Slot, TickBlock};
use afteraction_store::{ReplayError, TickCursor};
use anyhow::Result;
use serde::Deserialize;

use crate::fields::{Reader, named_value};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Filter {
    /// Empty for all of the game's.
    pub types: Vec<String>,
    pub actor: String,
    pub conditions: String,
    /// Whether the bus's own messages are among "all".
    pub all: bool,
}

pub(crate) struct Matcher {
    filter: Filter,
    actor_id: Option<ActorId>,
    paths: Vec<String>,
    /// Then a path leads to more than one value, and the whole message is read.
    has_star: bool,
    conditions: Conditions,
}

impl Matcher {
    pub fn new(filter: Filter) -> Result<Self> {
        let conditions: Conditions = filter.conditions.parse()?;
        let paths: Vec<String> = conditions.iter().map(|condition| condition.path.clone()).collect();
        let has_star = paths.iter().any(|path| path.split('.').any(|step| step == "*"));
        Ok(Self { actor_id: filter.actor.parse().ok(), filter, paths, has_star, conditions })
    }

    pub fn wants_type(&self, name: &str) -> bool {
        match &self.filter.types[..] {
            [] => self.filter.all || !name.starts_with("aa."),
            types => types.iter().any(|wanted| wanted == name),
        }
    }

    /// The messages of some ticks that have a wanted type and actor. It reads no value.
    pub fn candidates(&self, block: &TickBlock, ticks: Range<u64>) -> Vec<(u64, Slot)> {
        let is_wanted: Vec<bool> = block.type_names().map(|name| self.wants_type(name)).collect();
        let named = block.names().iter().filter(|(_, name)| **name == *self.filter.actor);
        let actors: Vec<ActorId> = named.map(|(id, _)| *id).chain(self.actor_id).collect();
        let is_about = |slot| {
            self.filter.actor.is_empty() || block.actor(slot).is_some_and(|actor| actors.contains(&actor))
        };
        let messages =
            ticks.flat_map(|tick| block.messages(tick).map(move |index| (tick, block.slot(index))));
        messages.filter(|&(_, slot)| is_wanted[usize::from(slot.stream)] && is_about(slot)).collect()
    }

    /// The first `limit` of some candidates that meet the conditions.
    pub fn sift(
        &self,
        cursor: &mut TickCursor,
        candidates: impl Iterator<Item = (u64, Slot)>,
        limit: usize,
    ) -> std::result::Result<Vec<(u64, Slot)>, ReplayError> {
        let (mut reader, mut matches) = (Reader::new(cursor, &self.paths), Vec::new());
        for (tick, slot) in candidates {
            if matches.len() == limit {
                break;
            }
            let passes = |(value, condition): (&Option<Value>, &Condition)| {
                value.as_ref().is_some_and(|it| condition.passes(it))
            };
            let is_match = match self.has_star {
                true => self.conditions.witnesses(&named_value(cursor, tick, slot)?).is_some(),
                false => {
                    self.paths.is_empty()
                        || reader.read(cursor, tick, slot)?.iter().zip(self.conditions.iter()).all(passes)
                }
            };
            matches.extend(is_match.then_some((tick, slot)));
        }
        Ok(matches)
    }
}
