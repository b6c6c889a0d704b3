//! One run as it stands after a tick: its state, and that tick's messages.

use std::collections::BTreeMap;

use afteraction_core::access::{Inspect, InspectBus};
use afteraction_core::registry::BUS_PART;
use afteraction_core::saved::Keyframe;
use afteraction_core::value::{Hazard, first_difference, hash, whole_difference};
use afteraction_core::{Bus, BusError, FieldDifference, Value, ValueError};

use crate::Result;

/// Where two runs differ.
#[derive(Clone)]
pub(super) struct Spot {
    pub name: String,
    pub is_message: bool,
    pub difference: FieldDifference,
}

#[derive(Default)]
pub(super) struct Sample {
    parts: BTreeMap<String, Value>,
    /// Each type's messages, as a list.
    messages: BTreeMap<String, Value>,
    /// The types and actors of all messages, in order.
    order: Vec<(u16, u64)>,
    /// Each with its part and its path there.
    pub hazards: Vec<(Hazard, String, String)>,
}

fn unreadable(cause: ValueError) -> BusError {
    BusError::Unreadable { what: "the state".to_owned(), cause }
}

impl Sample {
    pub fn of_keyframe(keyframe: Keyframe) -> Result<Self> {
        let mut sample = Self::default();
        for mut part in keyframe.parts {
            sample.hazards.extend(
                part.columns
                    .hazards()
                    .into_iter()
                    .map(|(hazard, path)| (hazard, part.name.to_string(), path)),
            );
            sample.parts.insert(part.name.to_string(), part.columns.part_value(0).map_err(unreadable)?);
        }
        Ok(sample)
    }

    pub fn of_state(bus: &Bus) -> Result<Self> {
        if bus.is_poisoned() { Ok(Self::default()) } else { Self::of_keyframe(bus.keyframe()?) }
    }

    pub fn after_tick(bus: &Bus) -> Result<Self> {
        let (mut sample, log) = (Self::of_state(bus)?, bus.last_log());
        for entry in &log.entries {
            let list = sample
                .messages
                .entry(bus.catalog().name_of(entry.kind).to_string())
                .or_insert(Value::Seq(Vec::new()));
            if let Value::Seq(list) = list {
                list.push(log.value(entry).map_err(unreadable)?);
            }
            sample.order.push((entry.kind, entry.actor().map_or(0, |actor| actor.to_bits())));
        }
        Ok(sample)
    }

    pub fn without_messages(&self) -> Self {
        Self { parts: self.parts.clone(), ..Self::default() }
    }

    /// The game's state says most, then its messages, and the bus's own state least.
    pub fn first_spot(&self, other: &Self) -> Option<Spot> {
        let spots = |ours: &BTreeMap<String, Value>, theirs: &BTreeMap<String, Value>, is_message| {
            let names = ours.keys().chain(theirs.keys().filter(|name| !ours.contains_key(*name)));
            let spot = |name: &String| {
                let difference = match (ours.get(name), theirs.get(name)) {
                    (Some(a), Some(b)) if hash(a) == hash(b) => return None,
                    // Maps compare by key, so two that hash apart and compare alike differ in order.
                    (Some(a), Some(b)) => match first_difference(a, b) {
                        Some(difference) => difference,
                        None if self.hazard_in(name, Hazard::HashOrder).is_some() => return None,
                        None => whole_difference(Some(a.clone()), Some(b.clone())),
                    },
                    (a, b) => whole_difference(a.cloned(), b.cloned()),
                };
                Some(Spot { name: name.clone(), is_message, difference })
            };
            names.filter_map(spot).collect::<Vec<_>>()
        };
        let all = spots(&self.parts, &other.parts, false).into_iter().chain(spots(
            &self.messages,
            &other.messages,
            true,
        ));
        all.min_by_key(|spot| spot.name == BUS_PART)
    }

    fn whole(&self, spot: &Spot) -> Option<&Value> {
        if spot.is_message { &self.messages } else { &self.parts }.get(&spot.name)
    }

    pub fn number_at(&self, spot: &Spot) -> Option<f64> {
        self.whole(spot)?.get(&spot.difference.field)?.as_f64()
    }

    /// Whether two runs have the same things, at a spot or among their messages, in another order.
    pub fn is_permutation_of(&self, other: &Self, spot: Option<&Spot>) -> bool {
        let sorted = |sample: &Self| {
            let mut order = sample.order.clone();
            order.sort_unstable();
            order
        };
        let is_same_value = |(a, b): (&Value, &Value)| unordered(a) == unordered(b);
        let are_reordered = |(a, b): (&Value, &Value)| hash(a) != hash(b) && is_same_value((a, b));
        (self.order != other.order && sorted(self) == sorted(other))
            || spot.is_some_and(|spot| self.whole(spot).zip(other.whole(spot)).is_some_and(is_same_value))
            || self
                .messages
                .iter()
                .filter_map(|(name, a)| Some((a, other.messages.get(name)?)))
                .any(are_reordered)
    }

    pub fn hazard_in(&self, part: &str, wanted: Hazard) -> Option<&str> {
        self.hazards
            .iter()
            .find(|(hazard, name, _)| *hazard == wanted && name == part)
            .map(|(.., path)| path.as_str())
    }
}

/// A hash to which the order of lists and maps is nothing.
fn unordered(value: &Value) -> u64 {
    let sum = |hashes: &mut dyn Iterator<Item = u64>| {
        hashes.map(|item| hash(&item).unwrap_or(0)).fold(0, u64::wrapping_add)
    };
    let ordered = |hashes: &mut dyn Iterator<Item = u64>| afteraction_core::value::chain_hashes(hashes);
    match value {
        Value::Seq(items) => sum(&mut items.iter().map(unordered)),
        Value::Map(entries) => {
            sum(&mut entries.iter().map(|(key, value)| ordered(&mut [key, value].into_iter().map(unordered))))
        }
        Value::Tuple(items) => ordered(&mut items.iter().map(unordered)),
        Value::Struct(fields) => ordered(&mut fields.iter().map(|(_, value)| unordered(value))),
        Value::Some(inner) | Value::Variant(_, Some(inner)) => unordered(inner),
        scalar => hash(scalar).unwrap_or(0),
    }
}
