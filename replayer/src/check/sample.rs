//! One run as it stands after a tick: its state, and that tick's messages.

use std::collections::BTreeMap;

use afteraction_core::access::{Inspect, InspectBus};
use afteraction_core::events::Named;
use afteraction_core::registry::BUS_PART;
use afteraction_core::steps::splits;
use afteraction_core::text::join;
use afteraction_core::value::{Hazard, chain_hashes, first_difference, hash, whole_difference};
use afteraction_core::{Bus, BusError, FieldDifference, Value, ValueError};
use afteraction_format::{Block, FormatError, Packer, Span, Unpacker};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Result;

/// Stands for the types and actors of all messages, in order.
const ORDER: &str = "aa.messages";

/// Where two runs differ.
#[derive(Clone)]
pub(super) struct Spot {
    /// A part, or a type of message.
    pub name: String,
    /// The field of that part, as [`Sample::field_hashes`] names it.
    pub field: String,
    pub difference: FieldDifference,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sample {
    parts: Values,
    /// Each type's messages, as a list.
    messages: Values,
    /// Each as its part, and its path there.
    hash_tables: Vec<(String, String)>,
    slot_maps: Vec<(String, String)>,
}

/// They are sent as in a recording, since serde would lose their types.
#[derive(Clone, Debug, Default)]
struct Values(BTreeMap<String, Value>);

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let notes: Vec<_> = self
            .0
            .iter()
            .map(|(name, value)| (0, Named { name: name.clone(), value: value.clone() }))
            .collect();
        let block =
            Packer::default().pack_notes(Span::at(0, 0), &notes).map_err(serde::ser::Error::custom)?;
        block.bytes.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let unpack = |bytes| -> std::result::Result<_, FormatError> {
            Unpacker::default().notes(&Block::parse(bytes)?)
        };
        let notes = unpack(Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
        Ok(Self(notes.into_iter().map(|(_, note)| (note.name, note.value)).collect()))
    }
}

fn unreadable(cause: ValueError) -> BusError {
    BusError::Unreadable { what: "the state".to_owned(), cause }
}

/// The fields of a struct, or each field across the structs of a table, or else the whole.
fn fields_of(name: &str, value: &Value) -> BTreeMap<String, Value> {
    let mut fields = BTreeMap::new();
    match value {
        Value::Struct(own) => {
            fields.extend(own.iter().map(|(field, value)| (join(name, field), value.clone())))
        }
        Value::Map(rows) if rows.iter().all(|(_, row)| matches!(row, Value::Struct(_))) => {
            for (key, row) in rows {
                for (field, value) in fields_of(name, row) {
                    if let Value::Map(column) = fields.entry(field).or_insert(Value::Map(Vec::new())) {
                        column.push((key.clone(), value));
                    }
                }
            }
        }
        _ => _ = fields.insert(name.to_owned(), value.clone()),
    }
    fields
}

impl Sample {
    pub fn of_state(bus: &Bus) -> Result<Self> {
        let mut sample = Self::default();
        if bus.is_poisoned() {
            return Ok(sample);
        }
        for mut part in bus.keyframe()?.parts {
            for (hazard, path) in part.columns.hazards() {
                let known =
                    if hazard == Hazard::SlotMap { &mut sample.slot_maps } else { &mut sample.hash_tables };
                known.push((part.name.to_string(), path));
            }
            sample.parts.0.insert(part.name.to_string(), part.columns.part_value(0).map_err(unreadable)?);
        }
        Ok(sample)
    }

    pub fn after_tick(bus: &Bus) -> Result<Self> {
        let (mut sample, log) = (Self::of_state(bus)?, bus.last_log());
        let mut add = |name: &str, value| {
            if let Value::Seq(list) =
                sample.messages.0.entry(name.to_owned()).or_insert(Value::Seq(Vec::new()))
            {
                list.push(value);
            }
        };
        for entry in &log.entries {
            let name = bus.catalog().name_of(entry.kind);
            add(name, log.value(entry).map_err(unreadable)?);
            add(
                ORDER,
                Value::Str(entry.actor().map_or(name.to_string(), |actor| format!("{name} about {actor}"))),
            );
        }
        Ok(sample)
    }

    /// A hash of each field of each part, and of each type's messages. The order of lists and maps is not in them.
    pub fn field_hashes(&self) -> BTreeMap<String, u64> {
        let fields =
            self.parts.0.iter().chain(&self.messages.0).flat_map(|(name, value)| fields_of(name, value));
        let mut hashes = BTreeMap::new();
        fields.for_each(|(field, value)| *hashes.entry(field).or_insert(0) ^= unordered(&value));
        hashes
    }

    /// The game's state says most, then its messages, and the bus's own least.
    pub fn first_spot(&self, other: &Self, is_wanted: impl Fn(&str) -> bool) -> Option<Spot> {
        let pairs = [(&self.parts.0, &other.parts.0), (&self.messages.0, &other.messages.0)];
        let spots = pairs.into_iter().flat_map(|(ours, theirs)| {
            let names = ours.keys().chain(theirs.keys().filter(|name| !ours.contains_key(*name)));
            names.filter_map(|name| self.spot_in(name, ours.get(name), theirs.get(name), &is_wanted))
        });
        spots.min_by_key(|spot| [BUS_PART, ORDER].contains(&&*spot.name))
    }

    fn spot_in(
        &self,
        name: &str,
        a: Option<&Value>,
        b: Option<&Value>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<Spot> {
        let [ours, theirs] =
            [a, b].map(|value| value.map(|value| fields_of(name, value)).unwrap_or_default());
        let mut spots =
            ours.keys().chain(theirs.keys()).filter(|field| is_wanted(field)).filter_map(|field| {
                let inner = afteraction_core::text::below(field, name).unwrap_or_default();
                let is_table = self
                    .hash_table_in(name)
                    .is_some_and(|path| path.split('.').any(|step| step == inner) || inner.is_empty());
                let mut difference = match (ours.get(field), theirs.get(field)) {
                    (Some(a), Some(b)) if hash(a) == hash(b) || is_table && unordered(a) == unordered(b) => {
                        return None;
                    }
                    // Maps compare by key, so two that hash apart and compare alike differ in order.
                    (Some(a), Some(b)) => first_difference(a, b)
                        .unwrap_or_else(|| whole_difference(Some(a.clone()), Some(b.clone()))),
                    (a, b) => whole_difference(a.cloned(), b.cloned()),
                };
                let (row, rest) = match a.or(b) {
                    Some(Value::Map(_)) => splits(&difference.field).next().unwrap_or_default(),
                    _ => ("", &*difference.field),
                };
                difference.field = join(&join(row, inner), rest);
                Some(Spot { name: name.to_owned(), field: field.clone(), difference })
            });
        spots.next()
    }

    pub fn part(&self, name: &str) -> Option<&Value> {
        self.parts.0.get(name)
    }

    /// Whether a part has the same things in both, whatever their order.
    pub fn has_same_things(&self, other: &Self, part: &str) -> bool {
        self.part(part).map(unordered) == other.part(part).map(unordered)
    }

    pub fn hash_table_in(&self, part: &str) -> Option<&str> {
        self.hash_tables.iter().find(|(name, _)| name == part).map(|(_, path)| &**path)
    }

    pub fn slot_maps_in(&self, part: &str) -> impl Iterator<Item = &str> {
        self.slot_maps.iter().filter(move |(name, _)| name == part).map(|(_, path)| &**path)
    }
}

/// A hash to which the order of lists and maps is nothing.
fn unordered(value: &Value) -> u64 {
    let sum = |hashes: &mut dyn Iterator<Item = u64>| {
        hashes.map(|item| hash(&item).unwrap_or(0)).fold(0, u64::wrapping_add)
    };
    let ordered = |hashes: &mut dyn Iterator<Item = u64>| chain_hashes(hashes);
    match value {
        Value::Seq(items) => sum(&mut items.iter().map(unordered)),
        Value::Map(entries) => {
            sum(&mut entries.iter().map(|(key, value)| ordered(&mut [key, value].into_iter().map(unordered))))
        }
        Value::Tuple(items) => ordered(&mut items.iter().map(unordered)),
        Value::Struct(fields) => ordered(&mut fields.iter().map(|(_, value)| unordered(value))),
        Value::Some(inner) => unordered(inner),
        Value::Variant(name, Some(inner)) => unordered(inner) ^ hash(&**name).unwrap_or(0),
        scalar => hash(scalar).unwrap_or(0),
    }
}
