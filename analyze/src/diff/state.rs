//! Compares state: by field at keyframes that both recordings have, and by hash after every tick.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use afteraction_core::driver::{BUS_PART, Keyframe};
use afteraction_core::value::{ValueTools, whole_difference};
use afteraction_core::{BusError, PartKind, Value};
use afteraction_store::{self as store, ReplayError};

use super::judge::Judge;
use super::{Comparison, DifferenceKind, Event, Rules, schema};

type Result<T> = std::result::Result<T, ReplayError>;

/// The values of a keyframe, by part and, for an actor type, by actor.
type Values = BTreeMap<(String, Option<String>), Value>;

impl Comparison<'_> {
    fn is_compared(&self, part: &str) -> bool {
        !self.rules.ignores(part)
            && !self.reshapings.get(&(true, part.to_owned())).is_some_and(|part| part.is_one_sided)
    }

    /// The parts whose hashes mean the same on both sides, each with its places among them.
    pub(super) fn hashed_parts(&self) -> Vec<(String, [usize; 2])> {
        let [a, b] = self.sides.each_ref().map(|side| &store::header(&side.recording).parts);
        let pairs = a.iter().enumerate().filter_map(|(index, stored)| {
            let name = self.rules.type_name(stored);
            let is_exact =
                (self.rules.everywhere.is_exact() || name == BUS_PART) && !self.rules.reach_into(name);
            let is_alike = !self.reshapings.contains_key(&(true, name.to_owned()));
            let other = b
                .iter()
                .position(|other| self.rules.type_name(other) == name)
                .filter(|_| is_exact && is_alike)?;
            Some((name.to_owned(), [index, other]))
        });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by_key(|(name, _)| name == BUS_PART);
        pairs
    }

    pub(super) fn compare_hashes(&mut self, tick: u64, parts: &[(String, [usize; 2])]) {
        let [Some(a), Some(b)] = self.sides.each_ref().map(|side| side.cursor.current().hashes(tick)) else {
            return;
        };
        let differing = parts.iter().filter(|(_, [x, y])| a.get(*x) != b.get(*y));
        let differing: Vec<&String> = differing.map(|(name, _)| name).collect();
        let Some(&first) = differing.first() else { return };
        (self.on_event)(Event::StateDiffers(tick));
        for name in differing {
            if self.has_room_in_list() {
                self.list(self.difference(DifferenceKind::Hash, tick, name, None, Vec::new()));
            }
            let tally = self.tallies.index(DifferenceKind::Hash, name, "");
            self.tallies.count(tally, tick, None, || None);
        }
        self.tallies.mark(tick, 1);
        if self.first_state.is_none() {
            self.first_state = Some(self.difference(DifferenceKind::Hash, tick, first, None, Vec::new()));
        }
    }

    pub(super) fn compare_keyframes(&mut self, tick: u64) -> Result<()> {
        let [a, b] = self.sides.each_ref().map(|side| store::keyframe_at(&side.recording, tick));
        let (Some(a), Some(b)) = (a?, b?) else { return Ok(()) };
        let (a, b) = (
            values(a, self.rules, |part| self.is_compared(part))?,
            values(b, self.rules, |part| self.is_compared(part))?,
        );
        let mut keys: Vec<_> = a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))).collect();
        keys.sort_by_key(|(part, _)| part == BUS_PART);
        for key @ (part, actor) in keys {
            let judge = Judge {
                rules: self.rules,
                type_name: part,
                reshaping: self.reshapings.get(&(true, part.clone())),
            };
            let mut count = 0;
            let mut tally = |field: &str, _: Option<&Value>, _: Option<&Value>, distance: Option<f64>| {
                // The bus's own fields say little, and a random stream alone has four.
                let field = if part == BUS_PART { field.split('.').next().unwrap_or("") } else { field };
                let tally = self.tallies.index(DifferenceKind::State, part, field);
                self.tallies.count(tally, tick, distance.filter(|_| part != BUS_PART), || actor.clone());
                count += 1;
                ControlFlow::Continue(())
            };
            let _ = match (a.get(key), b.get(key)) {
                (Some(a), Some(b)) => judge.differences(a, b, &mut tally),
                (a, b) => tally("", a, b, None),
            };
            self.tallies.mark(tick, count.min(1));
            // Fields say more than the hash of the same state.
            let is_first = self
                .first_state
                .as_ref()
                .is_none_or(|first| first.kind == DifferenceKind::Hash && first.tick + 1 == tick);
            if count > 0 {
                (self.on_event)(Event::StateDiffers(tick));
            }
            if count > 0 && (is_first || self.has_room_in_list()) {
                let fields = match (a.get(key), b.get(key)) {
                    (Some(a), Some(b)) => super::differing_fields(judge, a, b),
                    (a, b) => vec![whole_difference(a.cloned(), b.cloned())],
                };
                let difference = self.difference(DifferenceKind::State, tick, part, actor.clone(), fields);
                if self.has_room_in_list() {
                    self.list(difference)
                } else {
                    self.first_state = Some(difference)
                }
            }
        }
        Ok(())
    }
}

pub(super) fn values(keyframe: Keyframe, rules: &Rules, is_wanted: impl Fn(&str) -> bool) -> Result<Values> {
    let unreadable = |what: &str| {
        let what = format!("the saved part {what:?}");
        move |cause| BusError::Unreadable { what, cause }
    };
    let names = keyframe.actor_names().map_err(unreadable(BUS_PART))?;
    let mut values = Values::new();
    for mut part in keyframe.parts {
        let (name, is_actors) = (rules.type_name(&part.name), part.kind == PartKind::Actors);
        if !is_wanted(name) {
            continue;
        }
        schema::rename(&mut part.columns, &part.name, is_actors, rules);
        let mut value = part.columns.value(0).map_err(unreadable(name))?;
        value.replace_actors(&|id| names.get(&id).map(|name| Value::Str(name.clone())));
        match value {
            Value::Map(actors) if is_actors => {
                values.extend(
                    actors
                        .into_iter()
                        .map(|(id, actor)| ((name.to_owned(), Some(id.as_key().into_owned())), actor)),
                );
            }
            value => _ = values.insert((name.to_owned(), None), value),
        }
    }
    Ok(values)
}
