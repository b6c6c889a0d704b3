//! MCAP with a channel and a JSON schema for each message type.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use afteraction_core::Value;
use afteraction_core::time::nanos;
use anyhow::Result;
use mcap::records::MessageHeader;
use mcap::write::{NoSeek, WriteOptions};
use serde_json::{Value as Json, json};

use super::records::Records;
use crate::selection::Record;

/// A channel's metadata has the length of a tick under this key, as `1/60`.
pub(crate) const STEP_KEY: &str = "afteraction.step";

/// An object with more keys than this is a map, whose further keys a schema need not list.
const MAX_PROPERTIES: usize = 256;
/// Many JSON readers stop at 128 levels, and a schema takes two for each of a value's.
const MAX_SCHEMA_DEPTH: usize = 32;

/// What has been seen at one position of a type's messages.
#[derive(Default)]
struct Seen {
    types: BTreeSet<&'static str>,
    properties: BTreeMap<String, Seen>,
    items: Option<Box<Seen>>,
}

impl Seen {
    fn learn(&mut self, value: &Json) {
        self.types.insert(match value {
            Json::Null => "null",
            Json::Bool(_) => "boolean",
            Json::Number(_) => "number",
            Json::String(_) => "string",
            Json::Array(items) => {
                items.iter().for_each(|item| self.items.get_or_insert_default().learn(item));
                "array"
            }
            Json::Object(entries) => {
                for (key, value) in entries {
                    if self.properties.len() < MAX_PROPERTIES || self.properties.contains_key(key) {
                        self.properties.entry(key.clone()).or_default().learn(value);
                    }
                }
                "object"
            }
        });
    }

    /// Foxglove refuses a whole channel for one position with several types, a null or a list of lists.
    /// Those go without a schema, which JSON Schema allows, and stay in the messages.
    fn schema(&self, depth: usize) -> Option<Json> {
        let &type_ = self.types.first().filter(|_| self.types.len() == 1 && depth < MAX_SCHEMA_DEPTH)?;
        match (type_, &self.items) {
            ("null", _) => None,
            ("object", _) => {
                let properties = self.properties.iter();
                let described =
                    properties.filter_map(|(key, seen)| Some((key.clone(), seen.schema(depth + 1)?)));
                Some(json!({ "type": type_, "properties": Json::Object(described.collect()) }))
            }
            ("array", Some(items)) if items.types.contains("array") => None,
            ("array", Some(items)) => Some(json!({ "type": type_, "items": items.schema(depth + 1)? })),
            ("array", None) => Some(json!({ "type": type_, "items": { "type": "number" } })),
            _ => Some(json!({ "type": type_ })),
        }
    }
}

/// Leaving nulls out gives an optional field one type.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Some(inner) | Value::Variant(_, Some(inner)) => drop_nulls(inner),
        Value::Seq(items) | Value::Tuple(items) => items.iter_mut().for_each(drop_nulls),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| drop_nulls(value)),
        Value::Struct(fields) => {
            fields.retain(|(_, value)| !matches!(value.get(""), Some(Value::None | Value::Unit)));
            fields.iter_mut().for_each(|(_, value)| drop_nulls(value));
        }
        _ => {}
    }
}

fn payload(record: Record) -> Value {
    let envelope = super::table::envelope(&record).into_iter().map(|cell| cell.unwrap_or(Value::None));
    let names = crate::table::names::ENVELOPE.into_iter().zip(envelope).filter(|(name, _)| *name != "type");
    let fields = names.chain([("value", record.value)]).map(|(name, value)| (name.into(), value));
    let mut payload = Value::Struct(fields.collect());
    drop_nulls(&mut payload);
    payload
}

pub(super) fn write(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    let mut types: BTreeMap<String, Seen> = BTreeMap::new();
    records.for_each(|record| {
        let seen = types.entry(record.type_name.clone()).or_default();
        seen.learn(&crate::json::document(Some(&payload(record))));
        Ok(())
    })?;
    let mut writer = WriteOptions::new().disable_seeking(true).create(NoSeek::new(out))?;
    let step =
        records.fixed_step().map(|(seconds, ticks)| (STEP_KEY.to_owned(), format!("{seconds}/{ticks}")));
    let metadata = BTreeMap::from_iter(step);
    let mut channels = BTreeMap::new();
    for (name, seen) in types {
        let schema = seen.schema(0).expect("a payload is an object").to_string();
        let schema = writer.add_schema(&name, "jsonschema", schema.as_bytes())?;
        channels.insert(name.clone(), writer.add_channel(schema, &format!("/{name}"), "json", &metadata)?);
    }
    let mut now = None;
    let count = records.for_each(|record| {
        let time = match now {
            Some((tick, time)) if tick == record.tick => time,
            _ => now.insert((record.tick, nanos(records.recording.time_of(record.tick)?))).1,
        };
        let header = MessageHeader {
            channel_id: channels[&record.type_name],
            sequence: record.seq as u32,
            log_time: time,
            publish_time: time,
        };
        Ok(writer.write_to_known_channel(&header, &serde_json::to_vec(&payload(record))?)?)
    })?;
    writer.finish()?;
    Ok(count)
}
