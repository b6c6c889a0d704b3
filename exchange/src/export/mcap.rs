//! MCAP with a channel and a JSON schema for each message type.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use afteraction_core::time::nanos;
use anyhow::Result;
use mcap::records::MessageHeader;
use mcap::write::{NoSeek, WriteOptions};
use serde_json::{Value as Json, json};

use super::records::Records;
use crate::selection::Record;

/// An object with more keys than this is a map, whose further keys a schema need not list.
const MAX_PROPERTIES: usize = 256;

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

    fn schema(&self) -> Json {
        let mut schema = if self.types.len() == 1 {
            json!({ "type": self.types.first() })
        } else {
            json!({ "type": self.types })
        };
        if self.types.contains("object") {
            schema["properties"] =
                self.properties.iter().map(|(key, seen)| (key.clone(), seen.schema())).collect();
        }
        if self.types.contains("array") {
            schema["items"] = self.items.as_ref().map_or(json!({ "type": "number" }), |items| items.schema());
        }
        schema
    }
}

/// Leaving nulls out gives an optional field one type, which viewers handle best.
fn drop_nulls(value: &mut Json) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(drop_nulls),
        Json::Object(entries) => {
            entries.retain(|_, value| !value.is_null());
            entries.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

fn payload(Record { tick, seq, actor, cause, input, sender, value, .. }: &Record) -> Json {
    let value = crate::json::document(Some(value));
    let mut payload = json!({ "tick": tick, "seq": seq, "actor": actor, "cause": cause, "input": input, "sender": sender, "value": value });
    drop_nulls(&mut payload);
    payload
}

pub(super) fn write(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    let mut types: BTreeMap<String, Seen> = BTreeMap::new();
    records.for_each(|record| {
        types.entry(record.type_name.clone()).or_default().learn(&payload(&record));
        Ok(())
    })?;
    let mut writer = WriteOptions::new().disable_seeking(true).create(NoSeek::new(out))?;
    let mut channels = BTreeMap::new();
    for (name, seen) in types {
        let schema = writer.add_schema(&name, "jsonschema", seen.schema().to_string().as_bytes())?;
        channels
            .insert(name.clone(), writer.add_channel(schema, &format!("/{name}"), "json", &BTreeMap::new())?);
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
        Ok(writer.write_to_known_channel(&header, payload(&record).to_string().as_bytes())?)
    })?;
    writer.finish()?;
    Ok(count)
}
