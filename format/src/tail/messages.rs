//! Some messages of one tick, as the crash tail holds them.

use std::collections::BTreeMap;
use std::sync::Arc;

use afteraction_core::limits::{MAX_BLOCK_ITEMS, MAX_MESSAGES_PER_TICK, MAX_TYPES};
use afteraction_core::value::Columns;
use afteraction_core::{ActorId, Sender};

use crate::error::{FormatError, Result, ensure};
use crate::ticks::{TickBlockBuilder, actors_in};
use crate::values;
use crate::wire::{Budget, Payload, Reader};

/// Where a message of the tail belongs.
#[derive(Clone, Debug)]
pub struct TailEnvelope {
    /// The index of its type in `types`.
    pub type_index: usize,
    /// Its place among the tick's messages.
    pub offset: u32,
    /// Who sent it.
    pub sender: Sender,
    /// The actor that it is about.
    pub actor: Option<ActorId>,
    /// How many messages back its cause is; 0 for none.
    pub cause_distance: u32,
}

/// See the module's documentation.
#[derive(Clone, Debug, Default)]
pub struct TailMessages {
    /// In the order of the tick.
    pub envelopes: Vec<TailEnvelope>,
    /// Their types in the order of first use, each with its values.
    pub types: Vec<(Arc<str>, Columns)>,
    /// The stable names of the actors that they mention.
    pub names: BTreeMap<ActorId, Arc<str>>,
}

fn write_sender(out: &mut Payload, sender: &Sender) -> Result<()> {
    match sender {
        Sender::Bus => out.varint(1),
        Sender::Component(name) => {
            out.varint(2);
            out.name(name)?;
        }
        Sender::Actor(id) => {
            out.varint(3);
            out.varint(id.to_bits());
        }
        _ => out.varint(0),
    }
    Ok(())
}

fn read_sender(input: &mut Reader<'_>) -> Result<Sender> {
    match input.varint()? {
        0 => Ok(Sender::Game),
        1 => Ok(Sender::Bus),
        2 => Ok(Sender::Component(input.name()?.into())),
        3 => Ok(Sender::Actor(ActorId::from_bits(input.varint()?))),
        _ => Err(FormatError::Malformed("a message has an unknown sender")),
    }
}

impl TailMessages {
    /// Notes the names of the actors that they mention.
    pub fn name_actors(&mut self, name_of: impl Fn(ActorId) -> Option<Arc<str>>) {
        let in_envelopes = self.envelopes.iter().filter_map(|envelope| envelope.actor);
        let in_values = self.types.iter().flat_map(|(_, values)| actors_in(values));
        self.names =
            in_envelopes.chain(in_values).filter_map(|actor| Some((actor, name_of(actor)?))).collect();
    }

    /// `write_origin` writes who sent a message, which inputs and other messages do differently.
    fn write(
        &self,
        out: &mut Payload,
        write_origin: impl Fn(&mut Payload, &TailEnvelope) -> Result<()>,
    ) -> Result<()> {
        out.count(self.envelopes.len());
        for envelope in &self.envelopes {
            out.count(envelope.type_index);
            out.varint(envelope.offset.into());
            write_origin(out, envelope)?;
            out.varint(envelope.actor.map_or(0, ActorId::to_bits));
        }
        for (name, columns) in &self.types {
            out.name(name)?;
            values::write(out, columns, None)?;
        }
        Ok(())
    }

    fn read(
        input: &mut Reader<'_>,
        budget: &mut Budget,
        read_origin: impl Fn(&mut Reader<'_>) -> Result<(Sender, u32)>,
    ) -> Result<Self> {
        let mut messages = Self::default();
        let mut rows = Vec::new();
        for _ in 0..input.count(MAX_MESSAGES_PER_TICK, "messages in one tick")? {
            let type_index = input.count(rows.len().min(MAX_TYPES), "types of message so far")?;
            rows.resize(rows.len().max(type_index + 1), 0);
            rows[type_index] += 1;
            let offset = input.varint()? as u32;
            let (sender, cause_distance) = read_origin(input)?;
            let actor = Some(input.varint()?).filter(|&bits| bits != 0).map(ActorId::from_bits);
            messages.envelopes.push(TailEnvelope { type_index, offset, sender, actor, cause_distance });
        }
        for rows in rows {
            let name = input.name()?.into();
            let columns = values::read(input, budget, rows, None)?;
            budget.charge_bytes(size_of_val(columns.shapes()))?;
            messages.types.push((name, columns));
        }
        Ok(messages)
    }

    pub(super) fn write_inputs(&self, out: &mut Payload) -> Result<()> {
        self.write(out, |out, envelope| {
            out.varint(if let Sender::Input { peer } = envelope.sender { peer.into() } else { 0 });
            Ok(())
        })
    }

    pub(super) fn read_inputs(input: &mut Reader<'_>, budget: &mut Budget) -> Result<Self> {
        Self::read(input, budget, |input| Ok((Sender::Input { peer: input.varint()? as u32 }, 0)))
    }

    pub(super) fn write_sent(&self, out: &mut Payload) -> Result<()> {
        self.write(out, |out, envelope| {
            write_sender(out, &envelope.sender)?;
            out.varint(envelope.cause_distance.into());
            Ok(())
        })?;
        out.count(self.names.len());
        self.names.iter().try_for_each(|(actor, name)| {
            out.varint(actor.to_bits());
            out.name(name)
        })
    }

    pub(super) fn read_sent(input: &mut Reader<'_>, budget: &mut Budget) -> Result<Self> {
        let mut messages =
            Self::read(input, budget, |input| Ok((read_sender(input)?, input.varint()? as u32)))?;
        for _ in 0..input.count(MAX_BLOCK_ITEMS, "names of actors")? {
            messages.names.insert(ActorId::from_bits(input.varint()?), input.name()?.into());
        }
        Ok(messages)
    }
}

/// Adds some batches to the tick that a block has begun last.
pub(super) fn append_in_order(mut batches: Vec<TailMessages>, block: &mut TickBlockBuilder) -> Result<()> {
    let mut all = Vec::new();
    for (batch, messages) in batches.iter_mut().enumerate() {
        messages.names.iter().for_each(|(&actor, name)| block.name_actor(actor, name));
        let mut rows = vec![0..; messages.types.len()];
        for envelope in messages.envelopes.drain(..) {
            all.push((batch, rows[envelope.type_index].next().unwrap_or(0), envelope));
        }
    }
    all.sort_by_key(|(.., envelope)| envelope.offset);
    ensure(all.is_sorted_by(|a, b| a.2.offset < b.2.offset), "two messages have one place in their tick")?;
    for (batch, row, TailEnvelope { type_index, offset, sender, actor, cause_distance }) in all {
        let (name, values) = &mut batches[batch].types[type_index];
        let stream = block.stream(name);
        let sender = block.sender(sender, actor);
        block.values(stream).push_row(values, row)?;
        block.push_envelope(stream, offset, sender, actor, cause_distance);
    }
    Ok(())
}
