//! `import`: a log-only recording from JSON Lines, so that any engine can use `diff`.

use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, Read};
use std::path::PathBuf;
use std::sync::Arc;

use afteraction_core::limits::{MAX_BLOCK_BYTES, MAX_MESSAGES_PER_TICK, MAX_NAME_BYTES, MAX_TYPES};
use afteraction_core::time::start_of_tick_ns;
use afteraction_core::value::ValueTools;
use afteraction_core::{ActorId, Sender, Step, Value};
use afteraction_format::{Header, Span, TickBlockBuilder, TickInfo};
use afteraction_store::{NewRecording, new_id};
use anyhow::{Context, ensure};
use serde_json::json;

use crate::json::{self, take, whole_number};
use crate::output::{Outcome, Output, Result, check_distinct, counted};
use crate::text_file;

/// Empty ticks are stored too, so a timestamp mistaken for a tick would fill the disk.
const MAX_JUMP_TICKS: u64 = 10_000_000;
/// Names are what pairs actors, so ids may be forgotten to bound memory.
const REMEMBERED_ACTORS: usize = 100_000;
const LISTED_KEYS: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Import {
    /// Lines of {"tick", "type", "actor", "value"} in the order of their ticks, or - for stdin
    log: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    rate: u32,
    /// The game's name
    #[arg(long, value_name = "NAME", default_value = "imported")]
    game: String,
    /// The game's version
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    game_version: String,
}

struct Line {
    tick: u64,
    type_name: Arc<str>,
    actor: Option<Arc<str>>,
    sender: Sender,
    seq: Option<u64>,
    cause: Option<u64>,
    value: Value,
}

/// Sorted keys make the same log give the same file, however its objects were written.
fn sort_keys(value: &mut Value) {
    match value {
        Value::Seq(items) => items.iter_mut().for_each(sort_keys),
        Value::Struct(fields) => {
            fields.reverse();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            fields.dedup_by(|a, b| a.0 == b.0);
            fields.iter_mut().for_each(|(_, value)| sort_keys(value));
        }
        _ => {}
    }
}

fn name(value: Value, what: &str) -> Result<Arc<str>> {
    let text = whole_number(&value)
        .filter(|_| value.as_str().is_none())
        .map_or_else(|| value.as_key().into_owned(), |number| number.to_string());
    ensure!(
        value.is_simple_key() && text.len() <= MAX_NAME_BYTES,
        "the {what} {} is not a name; give text of up to 1024 bytes",
        value.brief()
    );
    Ok(text.into())
}

fn parse(text: &str, unused_keys: &mut BTreeSet<Arc<str>>) -> Result<Line> {
    let mut object = json::parse_line(text)?;
    ensure!(
        matches!(object, Value::Struct(_)),
        "it is not an object; write {{\"tick\": 0, \"type\": \"hit\", \"value\": {{}}}}"
    );
    let tick = json::tick(&take(&mut object, "tick").context("it has no \"tick\"; add one")?)?;
    let type_name = name(take(&mut object, "type").context("it has no \"type\"; add one")?, "type")?;
    ensure!(!type_name.is_empty(), "its \"type\" is empty; give it a name");
    let actor = take(&mut object, "actor")
        .map(|actor| name(actor, "actor"))
        .transpose()?
        .filter(|actor| !actor.is_empty());
    let has_value = matches!(&object, Value::Struct(fields) if fields.iter().any(|(key, _)| key.eq_ignore_ascii_case("value")));
    let mut line =
        Line { tick, type_name, actor, sender: Sender::Game, seq: None, cause: None, value: object };
    // Without a "value", every other key is a field, whatever its name.
    if has_value {
        let object = &mut line.value;
        let [seq, cause, peer] =
            ["seq", "cause", "peer"].map(|key| take(object, key).as_ref().and_then(whole_number));
        if take(object, "input") == Some(Value::Bool(true)) {
            line.sender = Sender::Input { peer: peer.and_then(|peer| peer.try_into().ok()).unwrap_or(0) };
        }
        let (value, _) = (take(object, "value").unwrap_or(Value::None), take(object, "sender"));
        if let Value::Struct(rest) = object {
            unused_keys.extend(
                rest.drain(..).map(|(key, _)| key).take(LISTED_KEYS.saturating_sub(unused_keys.len())),
            );
        }
        (line.seq, line.cause, line.value) = (seq, cause, value);
    }
    if line.value == Value::Struct(Vec::new()) && !has_value {
        line.value = Value::None;
    }
    sort_keys(&mut line.value);
    Ok(line)
}

struct Log {
    file: NewRecording,
    block: TickBlockBuilder,
    rate: u32,
    actors: HashMap<Arc<str>, ActorId>,
    actor_count: u64,
    messages: u64,
    /// How many messages the present tick has, and the place of each `seq` that they gave.
    in_tick: u32,
    places: HashMap<u64, u32>,
}

impl Log {
    fn write_block(&mut self) -> Result<()> {
        let span = self.block.span();
        let block = std::mem::replace(&mut self.block, TickBlockBuilder::new(span.end())).finish(|_| None);
        if self.actors.len() > REMEMBERED_ACTORS {
            self.actors.clear();
        }
        Ok(self.file.pack(|packer| packer.pack_ticks(&block))?)
    }

    fn add(&mut self, line: Line) -> Result<()> {
        let next = self.block.span().end_tick();
        ensure!(
            line.tick + 1 >= next,
            "tick {} comes after tick {}; sort the lines by tick",
            line.tick,
            next.saturating_sub(1)
        );
        ensure!(
            line.tick < next + MAX_JUMP_TICKS,
            "tick {} is over {MAX_JUMP_TICKS} after the one before; count ticks, not time",
            line.tick
        );
        for tick in next..=line.tick {
            if self.block.is_full() {
                self.write_block()?;
            }
            let dt_ns = start_of_tick_ns(1, self.rate, tick + 1) - start_of_tick_ns(1, self.rate, tick);
            self.block.begin_tick(TickInfo { dt_ns, first_seq: self.messages, ..TickInfo::default() }, None);
            self.in_tick = 0;
            self.places.clear();
        }
        ensure!(
            (self.in_tick as usize) < MAX_MESSAGES_PER_TICK,
            "tick {} has more than {MAX_MESSAGES_PER_TICK} messages; log less",
            line.tick
        );
        let actor = line.actor.map(|name| {
            let id = *self.actors.entry(name.clone()).or_insert_with(|| {
                self.actor_count += 1;
                ActorId::from_bits(1 << 32 | self.actor_count & 0xffff_ffff)
            });
            self.block.name_actor(id, &name);
            id
        });
        let (stream, sender) = (self.block.stream(&line.type_name), self.block.sender(line.sender, actor));
        ensure!(
            usize::from(stream) < MAX_TYPES,
            "there are more than {MAX_TYPES} types; move what varies from the type into the value"
        );
        let cause =
            line.cause.and_then(|cause| self.places.get(&cause)).map_or(0, |place| self.in_tick - place);
        self.block.values(stream).push_value(&line.value)?;
        self.block.push_envelope(stream, self.in_tick, sender, actor, cause);
        self.places.extend(line.seq.map(|seq| (seq, self.in_tick)));
        (self.in_tick, self.messages) = (self.in_tick + 1, self.messages + 1);
        Ok(())
    }
}

impl Import {
    fn begin(&self, tick: u64, output: Output) -> Result<Log> {
        let start = Span::at(tick, start_of_tick_ns(1, self.rate, tick));
        ensure!(start.start_ns < 1 << 63, "tick {tick} is centuries into the run; count ticks, not time");
        let header = Header {
            id: new_id(),
            parent: None,
            game: self.game.clone(),
            version: self.game_version.clone(),
            platform: "unknown".to_owned(),
            created_unix_s: std::time::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs()),
            seed: 0,
            step: Step::Fixed { seconds: 1, ticks: self.rate },
            start,
            is_log_only: true,
            omissions: Default::default(),
            hash_every: 0,
            parts: Vec::new(),
            types: Vec::new(),
            setup: Value::Unit,
        };
        let (file, block) =
            (NewRecording::create(&self.output, output.force, header)?, TickBlockBuilder::new(start));
        Ok(Log {
            file,
            block,
            rate: self.rate,
            actors: HashMap::new(),
            actor_count: 0,
            messages: 0,
            in_tick: 0,
            places: HashMap::new(),
        })
    }

    pub fn run(self, output: Output) -> Result {
        check_distinct(&self.log, &self.output)?;
        let (mut input, mut bytes, mut log, mut first_tick) =
            (text_file::open(&self.log)?, Vec::new(), None, 0);
        let mut unused_keys = BTreeSet::new();
        for number in 1.. {
            bytes.clear();
            let length = input
                .by_ref()
                .take(MAX_BLOCK_BYTES as u64)
                .read_until(b'\n', &mut bytes)
                .map_err(text_file::cannot_read(&self.log))?;
            let place = || format!("{:?}: line {number}", self.log);
            ensure!(
                length < MAX_BLOCK_BYTES,
                "{} is longer than 64 MiB; put one JSON object on each line",
                place()
            );
            if length == 0 {
                break;
            }
            let text = text_file::decode(&bytes);
            // Logs that were joined have a byte order mark inside, and old Macs end lines with a lone CR.
            for text in text
                .split('\r')
                .map(|text| text.trim_start_matches('\u{feff}').trim())
                .filter(|text| !text.is_empty())
            {
                let line = parse(text, &mut unused_keys).with_context(place)?;
                if log.is_none() {
                    (first_tick, log) = (line.tick, Some(self.begin(line.tick, output)?));
                }
                log.as_mut().map_or(Ok(()), |log| log.add(line)).with_context(place)?;
            }
        }
        let mut log = log.with_context(|| {
            format!("{:?} has no messages; give lines of {{\"tick\", \"type\", \"value\"}}", self.log)
        })?;
        if !unused_keys.is_empty() {
            tracing::warn!("the keys {unused_keys:?} were left out; move them into \"value\" to keep them");
        }
        let ticks = log.block.span().end_tick() - first_tick;
        log.write_block()?;
        log.file.finish()?;
        let text = format!(
            "imported {} in {} to {:?}",
            counted(log.messages, "message"),
            counted(ticks, "tick"),
            self.output
        );
        output
            .print(text, json!({ "start": first_tick, "ticks": ticks, "messages": log.messages }))
            .map(|()| Outcome::Same)
    }
}
