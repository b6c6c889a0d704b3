//! The messages of one side, a tick at a time, in the form in which they are compared.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use afteraction_core::{ActorId, Sender, Value};
use afteraction_format::{Slot, TickBlock};
use afteraction_store::ReplayError;
use xxhash_rust::xxh3::xxh3_64;

use super::numbers::fixed_numbers;
use crate::terms::Terms;
use crate::types::TypeKey;
use crate::{Result, Run};

/// Numbers the types of both sides alike, by the rules' names.
#[derive(Default)]
pub(crate) struct TypeTable {
    ids: HashMap<Arc<str>, u32>,
    pub keys: Vec<TypeKey>,
}

impl TypeTable {
    fn id(&mut self, name: &str) -> u32 {
        *self.ids.entry(name.into()).or_insert_with(|| {
            self.keys.push(TypeKey::message(name));
            self.keys.len() as u32 - 1
        })
    }

    pub fn name(&self, item: Item) -> &str {
        &self.keys[item.type_id as usize].name
    }
}

/// A message that takes part in the comparison.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub slot: Slot,
    pub type_id: u32,
    /// Stands for the actor's name if it has one, so that other ids do not matter.
    pub actor: u64,
}

struct Stream {
    /// None if the type is left out.
    type_id: Option<u32>,
    /// For a type of nothing but numbers in fixed places, the path and shape of each.
    numbers: Option<Vec<(String, u32)>>,
    /// The present tick's values, decoded in order when first needed.
    values: Vec<Value>,
    rows: Range<usize>,
}

pub(crate) struct Side {
    /// 0 for A, and 1 for B.
    index: usize,
    pub block: TickBlock,
    /// In its own count.
    pub tick: u64,
    pub items: Vec<Item>,
    streams: Vec<Stream>,
    /// The generation of the types that the block is being read by.
    generation: Option<u64>,
}

/// An actor's stable name, or else its id.
pub fn actor_label(block: &TickBlock, actor: ActorId) -> String {
    block.name_of(actor).map_or_else(|| actor.to_string(), |name| name.to_string())
}

/// A sender in words.
pub fn sender_label(sender: &Sender, actor_label: impl FnOnce(ActorId) -> String) -> String {
    match sender {
        Sender::Input { peer: 0 } => "input".to_owned(),
        Sender::Input { peer } => format!("input of peer {peer}"),
        Sender::Bus => "the bus".to_owned(),
        Sender::Component(name) => format!("component {name}"),
        Sender::Actor(id) => format!("actor {}", actor_label(*id)),
        _ => "the game".to_owned(),
    }
}

/// A message's value as its block's columns are being read.
pub(crate) fn read_value(block: &mut TickBlock, tick: u64, slot: Slot) -> Result<Value> {
    let columns = block.values(slot.stream).expect("a run's blocks come decoded");
    let value = columns.value(slot.row as usize);
    value.map_err(|cause| ReplayError::Message {
        name: block.type_name(slot.stream).to_string(),
        tick,
        cause,
    })
}

/// The field in which one of the bus's messages names a type, which a rule may rename.
fn field_naming_a_type(type_name: &str) -> Option<&'static str> {
    match type_name {
        "aa.spawned" => Some("kind"),
        "aa.rejected" => Some("message"),
        _ => None,
    }
}

impl Side {
    pub fn new(index: usize) -> Self {
        Self {
            index,
            block: TickBlock::default(),
            tick: 0,
            items: Vec::new(),
            streams: Vec::new(),
            generation: None,
        }
    }

    /// Moves to one of its own ticks.
    pub fn load(&mut self, run: &mut dyn Run, tick: u64) -> Result<()> {
        self.tick = tick;
        if !self.block.span().range().contains(&tick) {
            self.block = run.block(tick)?;
            self.generation = None;
        }
        Ok(())
    }

    /// Has the block read by the present terms. Returns whether that was news.
    pub fn prepare(
        &mut self,
        terms: &Terms,
        table: &mut TypeTable,
        is_left_out: impl Fn(&TypeKey) -> bool,
    ) -> bool {
        if self.generation.replace(terms.types.generation) == Some(terms.types.generation) {
            return false;
        }
        self.streams.clear();
        let stream_count = self.block.type_names().len() as u16;
        for stream in 0..stream_count {
            let id = table.id(terms.rules.type_name(self.block.type_name(stream)));
            let key = &table.keys[id as usize];
            let pair = terms.types.pair(key);
            let columns = self.block.values(stream).expect("a run's blocks come decoded");
            Terms::read_in_common(pair, self.index, columns);
            let is_plain = !terms.is_mixed()
                && !terms.actors.has_references(&key.name)
                && !terms.rules.keys_in(&key.name);
            let numbers = is_plain.then(|| fixed_numbers(pair, self.index, columns)).flatten();
            let type_id = (!is_left_out(key)).then_some(id);
            self.streams.push(Stream { type_id, numbers, values: Vec::new(), rows: 0..0 });
        }
        true
    }

    /// Lists the present tick's messages, but for those that the other side could not have.
    pub fn gather(&mut self, terms: &Terms, inputs_only: bool, omitted_actors: &[String]) {
        self.items.clear();
        for stream in &mut self.streams {
            stream.values.clear();
            stream.rows = 0..0;
        }
        let block = &self.block;
        let goes_by_label = terms.is_mixed() || terms.actors.is_in_use();
        for slot in block.messages(self.tick).map(|index| block.slot(index)) {
            let stream = &mut self.streams[usize::from(slot.stream)];
            let row = slot.row as usize;
            stream.rows = if stream.rows.is_empty() { row } else { stream.rows.start }..row + 1;
            let Some(type_id) = stream.type_id else { continue };
            let name = block.actor(slot).and_then(|actor| block.name_of(actor));
            let is_omitted =
                inputs_only || name.is_some_and(|name| omitted_actors.iter().any(|it| **it == **name));
            if is_omitted && block.peer(slot).is_none() {
                continue;
            }
            let actor = match (name, block.actor(slot)) {
                (_, Some(id)) if goes_by_label => {
                    xxh3_64(terms.actors.common_label(self.index, &actor_label(block, id)).as_bytes())
                }
                (Some(name), _) => xxh3_64(name.as_bytes()),
                (None, id) => id.map_or(0, ActorId::to_bits),
            };
            self.items.push(Item { slot, type_id, actor });
        }
    }

    pub fn numbers(&self, slot: Slot) -> Option<&[(String, u32)]> {
        self.streams[usize::from(slot.stream)].numbers.as_deref()
    }

    /// Makes [`value`](Self::value) available for all messages of this one's type and tick.
    pub fn decode(&mut self, terms: &Terms, type_name: &str, slot: Slot) -> Result<()> {
        let stream = &mut self.streams[usize::from(slot.stream)];
        for row in stream.rows.start + stream.values.len()..stream.rows.end {
            let mut value = read_value(&mut self.block, self.tick, Slot { row: row as u32, ..slot })?;
            if let (Some(field), Value::Struct(fields)) = (field_naming_a_type(type_name), &mut value)
                && let Some((_, Value::Str(name))) = fields.iter_mut().find(|(name, _)| **name == *field)
            {
                *name = terms.rules.type_name(name).to_owned();
            }
            terms.line_up(self.index, type_name, &mut value, |id| {
                self.block.name_of(id).map(ToString::to_string)
            });
            stream.values.push(value);
        }
        Ok(())
    }

    pub fn value(&self, slot: Slot) -> &Value {
        let stream = &self.streams[usize::from(slot.stream)];
        &stream.values[slot.row as usize - stream.rows.start]
    }

    fn label(&self, terms: &Terms, actor: ActorId) -> String {
        terms.actors.common_label(self.index, &actor_label(&self.block, actor)).into_owned()
    }

    pub fn actor(&self, terms: &Terms, slot: Slot) -> Option<String> {
        self.block.actor(slot).map(|actor| self.label(terms, actor))
    }

    pub fn sender(&self, terms: &Terms, slot: Slot) -> String {
        sender_label(&self.block.sender(slot), |actor| self.label(terms, actor))
    }
}
