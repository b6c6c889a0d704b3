//! Which messages the list shows: by type, by actor, and by conditions such as `damage > 20`.

use std::cmp::Ordering;
use std::ops::Range;

use afteraction_core::value::ValueTools;
use afteraction_core::{ActorId, Value};
use afteraction_format::{Slot, TickBlock};
use afteraction_store::{ReplayError, TickCursor};
use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::fields::{Reader, number};

/// Longer ones first, so that `<=` is not read as `<`.
const OPERATORS: [&str; 8] = ["==", "!=", "<=", ">=", "=", "<", ">", "~"];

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

struct Test {
    operator: &'static str,
    wanted: String,
    integer: Option<i128>,
    float: Option<f64>,
}

impl Test {
    fn order(&self, value: &Value) -> Option<Ordering> {
        let found = number(value).filter(|_| self.float.is_some());
        match (value, value.as_integer().zip(self.integer), found) {
            (_, Some((found, wanted)), _) => Some(found.cmp(&wanted)),
            (_, _, Some(found)) if found.is_nan() => self.float?.is_nan().then_some(Ordering::Equal),
            (Value::F32(found), ..) => found.partial_cmp(&(self.float? as f32)),
            (_, _, Some(found)) => found.partial_cmp(&self.float?),
            // Text is neither more nor less than a number.
            _ => Some(value.as_key().to_lowercase().cmp(&self.wanted))
                .filter(|order| order.is_eq() || (self.float.is_none() && value.as_f64().is_none())),
        }
    }

    fn passes(&self, value: &Value) -> bool {
        let holds = |is: fn(Ordering) -> bool| self.order(value).is_some_and(is);
        match self.operator {
            "~" => value.as_key().to_lowercase().contains(&self.wanted),
            "!=" => !holds(Ordering::is_eq),
            "<" => holds(Ordering::is_lt),
            "<=" => holds(Ordering::is_le),
            ">" => holds(Ordering::is_gt),
            ">=" => holds(Ordering::is_ge),
            _ => holds(Ordering::is_eq),
        }
    }
}

pub(crate) struct Matcher {
    filter: Filter,
    actor_id: Option<ActorId>,
    paths: Vec<String>,
    tests: Vec<Test>,
}

/// Splits at the commas that are outside quotes.
fn conditions(text: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let is_separator = move |c| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    text.split(is_separator).map(str::trim).filter(|condition| !condition.is_empty())
}

impl Matcher {
    pub fn new(filter: Filter) -> Result<Self> {
        let (mut paths, mut tests) = (Vec::new(), Vec::new());
        for condition in conditions(&filter.conditions) {
            let unquoted = condition.split('"').next().unwrap_or_default();
            let found = OPERATORS.iter().filter_map(|&operator| Some((unquoted.find(operator)?, operator)));
            let (path, operator, wanted) = match found.min_by_key(|(at, _)| *at) {
                Some((at, operator)) => {
                    (condition[..at].trim(), operator, condition[at + operator.len()..].trim())
                }
                None => ("", "~", condition),
            };
            ensure!(!wanted.is_empty(), "{condition:?} has no value; write it like damage > 20");
            let wanted = wanted.trim_matches('"').to_lowercase();
            paths.push(path.to_owned());
            tests.push(Test { operator, integer: wanted.parse().ok(), float: wanted.parse().ok(), wanted });
        }
        Ok(Self { actor_id: filter.actor.parse().ok(), filter, paths, tests })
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
            let passes = |(value, test): (&Option<Value>, &Test)| {
                value.as_ref().is_some_and(|value| test.passes(value))
            };
            if matches.len() == limit {
                break;
            } else if self.tests.is_empty()
                || reader.read(cursor, tick, slot)?.iter().zip(&self.tests).all(passes)
            {
                matches.push((tick, slot));
            }
        }
        Ok(matches)
    }
}
