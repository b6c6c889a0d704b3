//! Which messages a command takes, and the record that it makes of each.

use std::ops::{ControlFlow, Range};

use afteraction_compare::sender_label;
use afteraction_core::text::suggest;
use afteraction_core::{ActorId, Sender, Value};
use afteraction_store::{self as store, Position, Recording, ReplayError};
use anyhow::bail;
use serde::Serialize;

use crate::output::Result;

#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Start at this tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    from: Option<Position>,
    /// Stop before this tick, time or tag
    #[arg(long, value_name = "T")]
    to: Option<Position>,
    /// Only messages of this type; may be repeated
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Only messages about the actor with this name or id
    #[arg(long, value_name = "A")]
    actor: Option<String>,
    /// Only inputs
    #[arg(long)]
    inputs: bool,
    /// Include the bus's own `aa.` messages
    #[arg(long)]
    all: bool,
}

/// A message as `cat --json` prints it.
#[derive(Serialize)]
pub(crate) struct Record {
    pub tick: u64,
    pub seq: u64,
    #[serde(rename = "type")]
    pub type_name: String,
    pub actor: Option<String>,
    pub cause: Option<u64>,
    pub input: bool,
    pub sender: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<u32>,
    pub value: Value,
}

/// A start before the recording and an end after it are clamped. A start after it is a mistake.
pub(crate) fn tick_range(
    recording: &Recording,
    from: &Option<Position>,
    to: &Option<Position>,
) -> Result<Range<u64>> {
    let start = match from.clone().map(|from| recording.tick_at(from)) {
        None => recording.start(),
        Some(Err(ReplayError::OutOfRange { tick, start, .. })) if tick < start => start,
        Some(tick) => tick?,
    };
    let end = match to.clone().map(|to| recording.tick_at(to)) {
        None => recording.end(),
        Some(Err(ReplayError::OutOfRange { tick, start, end })) => tick.clamp(start, end),
        Some(tick) => tick?,
    };
    if end < start {
        bail!("--to (tick {end}) is before --from (tick {start}); swap them");
    }
    Ok(start..end)
}

impl Selection {
    pub fn for_each(
        &self,
        recording: &Recording,
        mut visit: impl FnMut(Record) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let registered = &store::header(recording).types;
        if let Some(name) =
            self.types.iter().find(|name| !registered.is_empty() && !registered.contains(name))
        {
            let known = registered.iter().map(String::as_str).filter(|name| !name.starts_with("aa."));
            bail!("the recording has no message type {name:?}; {}", suggest(name, known));
        }
        let mut messages = recording.messages(tick_range(recording, &self.from, &self.to)?);
        let mut found_any = false;
        while let Some(mut message) = messages.next_message()? {
            let type_name = message.type_name();
            let is_wanted = match self.types.is_empty() {
                true => self.all || !type_name.starts_with("aa."),
                false => self.types.iter().any(|name| name == type_name),
            };
            if !is_wanted || (self.inputs && !message.is_input()) {
                continue;
            }
            let envelope = message.envelope();
            let label = |id: ActorId| message.name_of(id).map_or_else(|| id.to_string(), str::to_owned);
            let actor = envelope.actor.map(label);
            if self.actor.as_ref().is_some_and(|wanted| {
                actor.as_ref() != Some(wanted)
                    && wanted.parse().ok().is_none_or(|id| envelope.actor != Some(id))
            }) {
                continue;
            }
            let record = Record {
                tick: envelope.tick,
                seq: envelope.seq,
                type_name: type_name.to_owned(),
                actor,
                cause: envelope.cause,
                input: message.is_input(),
                sender: sender_label(&envelope.sender, label),
                peer: if let Sender::Input { peer: peer @ 1.. } = envelope.sender {
                    Some(peer)
                } else {
                    None
                },
                value: message.value()?,
            };
            found_any = true;
            if visit(record)?.is_break() {
                break;
            }
        }
        if let Some(actor) = self.actor.as_ref().filter(|_| !found_any) {
            tracing::warn!("none of these messages is about an actor {actor:?}; check its name");
        }
        Ok(())
    }
}
