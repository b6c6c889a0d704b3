//! Which messages a command takes, and the record that it makes of each.

use std::ops::ControlFlow;

use afteraction_compare::{Conditions, branches, sender_label};
use afteraction_core::text::suggest;
use afteraction_core::{ActorId, Sender, Value};
use afteraction_store::{Blocks, Position, Recording, ReplayError};
use serde::Serialize;

use crate::ExchangeError;

/// Which messages of a recording to take. By default, all but the bus's own.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Where to start.
    pub from: Option<Position>,
    /// What to stop before.
    pub to: Option<Position>,
    /// Only messages of these types, unless there are none.
    pub types: Vec<String>,
    /// Only messages about the actor with this name or id.
    pub actor: Option<String>,
    /// Only messages whose fields meet these.
    pub conditions: Conditions,
    /// Only inputs.
    pub inputs: bool,
    /// The bus's own `aa.` messages too.
    pub all: bool,
}

/// A message as `cat --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The tick that it was sent in.
    pub tick: u64,
    /// Its number in the run.
    pub seq: u64,
    /// The registered name of its type.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The name or id of the actor that it is about.
    pub actor: Option<String>,
    /// The `seq` of the message that was being handled.
    pub cause: Option<u64>,
    /// Whether it came from outside the game's logic.
    pub input: bool,
    /// Who sent it, in words.
    pub sender: String,
    /// The peer of an input that is not the local player's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<u32>,
    /// Its value.
    pub value: Value,
}

impl Selection {
    /// Visits the selected messages in order, until `visit` breaks off or fails.
    pub fn for_each<E: From<ExchangeError> + From<ReplayError>>(
        &self,
        recording: &Recording,
        mut visit: impl FnMut(Record) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let registered = &recording.header().types;
        if let Some(name) =
            self.types.iter().find(|name| !registered.is_empty() && !registered.contains(name))
        {
            let known = registered.iter().map(String::as_str).filter(|name| !name.starts_with("aa."));
            return Err(
                ExchangeError::UnknownType { name: name.clone(), remedy: suggest(name, known) }.into()
            );
        }
        let mut messages = recording.messages(recording.ticks_between(self.from.clone(), self.to.clone())?);
        let mut found_any = false;
        let mut unmet: Vec<_> = self.conditions.iter().collect();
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
            unmet.retain(|condition| {
                !branches(&record.value, &condition.path).iter().any(|(_, value)| condition.fits(value))
            });
            if self.conditions.witnesses(&record.value).is_some() && visit(record)?.is_break() {
                return Ok(());
            }
        }
        if let Some(condition) = unmet.first().filter(|_| found_any) {
            return Err(ExchangeError::UnknownField { path: condition.path.clone() }.into());
        }
        if let Some(actor) = self.actor.as_ref().filter(|_| !found_any) {
            tracing::warn!(
                "none of these messages is about an actor {actor:?}; check its name, and the ticks and types that were chosen"
            );
        }
        Ok(())
    }
}
