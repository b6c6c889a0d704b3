//! The messages of an MCAP file, in the order in which they are stored.

mod protobuf;
mod ros;

use std::collections::HashMap;
use std::io::Read;
use std::rc::Rc;

use afteraction_core::Value;
use afteraction_core::limits::MAX_BLOCK_BYTES;
use afteraction_core::text::shell_word;
use anyhow::{Context, Result, anyhow, bail};
use mcap::records::{Channel, Record, SchemaHeader};
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};

use crate::export::STEP_KEY;
use crate::import::input::{Input, broken_off};
use crate::import::options::Import;
use crate::import::row::{Facts, Place, Row, Rows};
use crate::import::summary::counted;
use crate::json::Parser;

enum Decoder {
    Json(Box<Parser>),
    Ros(ros::Schema),
    Protobuf(prost_reflect::MessageDescriptor),
}

struct Topic {
    name: Rc<str>,
    channel: Channel,
    /// Made for the first message, since a channel without any may have any schema.
    decoder: Option<Decoder>,
}

/// What the records have said so far.
#[derive(Default)]
struct Contents {
    schemas: HashMap<u16, (SchemaHeader, Vec<u8>)>,
    topics: HashMap<u16, Topic>,
    skipped_topics: Vec<String>,
    step: Option<(u32, u32)>,
    messages: u64,
    skipped: u64,
    attachments: u64,
}

pub(super) struct McapRows {
    bytes: Box<dyn Read>,
    reader: LinearReader,
    contents: Contents,
}

impl Decoder {
    fn new(encoding: &str, schema: Option<&(SchemaHeader, Vec<u8>)>) -> Result<Self> {
        match (encoding, schema.map(|(header, data)| (&*header.encoding, &*header.name, data))) {
            ("json", _) => Ok(Self::Json(Parser::for_logs().into())),
            ("cdr", Some((kind @ ("ros2msg" | "ros2idl"), name, text))) => {
                ros::Schema::new(kind, name, text).map(Self::Ros)
            }
            ("protobuf", Some(("protobuf", name, files))) => {
                protobuf::descriptor(name, files).map(Self::Protobuf)
            }
            ("cdr" | "protobuf", _) => bail!("the file has no schema for it"),
            (other, _) => bail!("it is in {other:?}, and only JSON, ROS 2 CDR and protobuf can be read"),
        }
    }

    fn decode(&mut self, bytes: &[u8]) -> Result<Value> {
        match self {
            Self::Json(parser) => Ok(parser.whole(str::from_utf8(bytes)?)?),
            Self::Ros(schema) => schema.decode(bytes),
            Self::Protobuf(descriptor) => protobuf::decode(descriptor, bytes),
        }
    }
}

/// Gives a message of our own export its type back, which makes it a line of `cat --json`.
fn restore_envelope(value: &mut Value, topic: &str) -> bool {
    let Value::Struct(fields) = value else { return false };
    let has = |key: &str| fields.iter().any(|(name, _)| **name == *key);
    if !["tick", "seq", "input", "sender"].into_iter().all(has) || has("type") {
        return false;
    }
    let no_value = (!has("value")).then(|| ("value".into(), Value::None));
    fields.push(("type".into(), Value::Str(topic.strip_prefix('/').unwrap_or(topic).to_owned())));
    fields.extend(no_value);
    true
}

impl Contents {
    fn add(&mut self, record: Record<'_>) -> Result<Option<Row>> {
        match record {
            Record::Schema { header, data } => {
                _ = self.schemas.insert(header.id, (header, data.into_owned()))
            }
            Record::Channel(channel) => {
                let step = channel.metadata.get(STEP_KEY).and_then(|step| step.split_once('/'));
                self.step = self
                    .step
                    .or(step.and_then(|(seconds, ticks)| seconds.parse().ok().zip(ticks.parse().ok())));
                let topic = Topic { name: channel.topic.as_str().into(), channel, decoder: None };
                self.topics.entry(topic.channel.id).or_insert(topic);
            }
            Record::Message { header, data } => {
                self.messages += 1;
                let place = Place::Message(self.messages);
                return self.row(place, header.channel_id, header.log_time, &data).context(place);
            }
            Record::Attachment { .. } => self.attachments += 1,
            _ => {}
        }
        Ok(None)
    }

    fn row(&mut self, place: Place, channel: u16, log_time: u64, bytes: &[u8]) -> Result<Option<Row>> {
        let Topic { name, channel, decoder } = self
            .topics
            .get_mut(&channel)
            .context("its channel is not defined; repair the file with `mcap recover`")?;
        if self.skipped_topics.contains(&channel.topic) {
            self.skipped += 1;
            return Ok(None);
        }
        let decode = || match decoder {
            Some(decoder) => decoder.decode(bytes),
            none => none
                .insert(Decoder::new(&channel.message_encoding, self.schemas.get(&channel.schema_id))?)
                .decode(bytes),
        };
        let mut value = decode().map_err(|error| {
            anyhow!("on {name:?}: {error:#}; leave the topic out with --skip-topic {}", shell_word(name))
        })?;
        let channel = (!restore_envelope(&mut value, name)).then(|| (name.clone(), log_time));
        Ok(Some(Row { place, value: value.into(), channel }))
    }
}

impl McapRows {
    pub fn open(input: &Input, options: &Import) -> Result<Self> {
        let limits = LinearReaderOptions::default().with_record_length_limit(4 * MAX_BLOCK_BYTES);
        Ok(Self {
            bytes: input.bytes()?,
            reader: LinearReader::new_with_options(limits.with_validate_chunk_crcs(true)),
            contents: Contents { skipped_topics: options.skipped_topics.clone(), ..Contents::default() },
        })
    }
}

impl Rows for McapRows {
    fn next_row(&mut self) -> Result<Option<Row>> {
        while let Some(event) = self.reader.next_event() {
            let read = self.contents.messages;
            let damaged =
                |error| anyhow!("after message {read}: {error}; repair the file with `mcap recover`");
            match event.map_err(damaged)? {
                LinearReadEvent::ReadRequest(wanted) => {
                    let length =
                        self.bytes.read(self.reader.insert(wanted.min(1 << 20))).map_err(broken_off)?;
                    self.reader.notify_read(length);
                }
                LinearReadEvent::Record { opcode, data } => {
                    if let Some(row) =
                        self.contents.add(mcap::parse_record(opcode, data).map_err(damaged)?)?
                    {
                        return Ok(Some(row));
                    }
                }
            }
        }
        Ok(None)
    }

    fn facts(&self) -> Facts {
        let Contents { step, skipped, attachments, .. } = self.contents;
        let mut notes = Vec::new();
        notes.extend(
            (skipped > 0).then(|| format!("left out by --skip-topic: {}", counted(skipped, "message"))),
        );
        notes.extend((attachments > 0).then(|| format!("left out: {}", counted(attachments, "attachment"))));
        Facts { step, notes }
    }
}
