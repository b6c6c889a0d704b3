//! One recording of the two, read a tick at a time under the rules' names.

use std::collections::HashMap;
use std::sync::Arc;

use afteraction_core::value::{Columns, Kind, ValueTools};
use afteraction_core::{ActorId, Sender, Value};
use afteraction_format::{Slot, TickBlock};
use afteraction_store::{Recording, ReplayError, TickCursor};
use xxhash_rust::xxh3::xxh3_64;

use super::judge::{Number, loosen};
use super::rules::Rules;
use super::schema;

type Result<T> = std::result::Result<T, ReplayError>;

/// Numbers the types of both recordings alike.
#[derive(Default)]
pub(crate) struct TypeTable {
    ids: HashMap<Arc<str>, u32>,
    pub names: Vec<Arc<str>>,
}

impl TypeTable {
    fn id(&mut self, name: &str) -> u32 {
        *self.ids.entry(name.into()).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() as u32 - 1
        })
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
    /// The present tick's values from `first_row` on, decoded in order when first needed.
    values: Vec<Value>,
    rows: std::ops::Range<usize>,
}

pub(crate) struct Side {
    pub recording: Recording,
    pub cursor: TickCursor,
    pub items: Vec<Item>,
    pub tick: u64,
    streams: Vec<Stream>,
    /// Set when the other side is an imported log, which knows actors and values only as JSON does.
    is_loose: bool,
}

fn fixed_numbers(columns: &Columns) -> Option<Vec<(String, u32)>> {
    use Kind::*;
    let mut numbers = Vec::new();
    let mut visited = 0;
    schema::walk(columns, |path, id| {
        let shape = &columns.shapes()[id as usize];
        let is_number = matches!(shape.kind, U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64 | F32 | F64);
        visited +=
            usize::from(shape.others.is_empty() && (is_number || matches!(shape.kind, Field | Tuple | End)));
        numbers.extend(is_number.then(|| (path.to_owned(), id)));
    });
    (visited == columns.shapes().len()).then_some(numbers)
}

#[inline]
pub(crate) fn number_at(columns: &Columns, shape: u32, row: u32) -> Number {
    fn bytes<const N: usize>(column: &[u8], row: u32) -> [u8; N] {
        column.as_chunks().0[row as usize]
    }
    let shape = &columns.shapes()[shape as usize];
    let column = &shape.numbers[..];
    Number::Integer(match shape.kind {
        Kind::F32 => return Number::Single(f32::from_le_bytes(bytes(column, row))),
        Kind::F64 => return Number::Double(f64::from_le_bytes(bytes(column, row))),
        Kind::U8 => u8::from_le_bytes(bytes(column, row)).into(),
        Kind::U16 => u16::from_le_bytes(bytes(column, row)).into(),
        Kind::U32 => u32::from_le_bytes(bytes(column, row)).into(),
        Kind::I8 => i8::from_le_bytes(bytes(column, row)).into(),
        Kind::I16 => i16::from_le_bytes(bytes(column, row)).into(),
        Kind::I32 => i32::from_le_bytes(bytes(column, row)).into(),
        Kind::I64 => i64::from_le_bytes(bytes(column, row)).into(),
        _ => u64::from_le_bytes(bytes(column, row)).into(),
    })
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

impl Side {
    pub fn new(recording: &Recording, is_loose: bool) -> Self {
        let cursor = TickCursor::new(recording);
        Self {
            recording: recording.clone(),
            cursor,
            items: Vec::new(),
            tick: 0,
            streams: Vec::new(),
            is_loose,
        }
    }

    /// Moves to a tick that the recording has. Returns whether that is in another block.
    pub fn enter(
        &mut self,
        tick: u64,
        rules: &Rules,
        types: &mut TypeTable,
        is_left_out: impl Fn(&str) -> bool,
    ) -> Result<bool> {
        self.tick = tick;
        if self.cursor.current().span().range().contains(&tick) {
            return Ok(false);
        }
        self.streams.clear();
        for (stored, stream) in
            self.cursor.block(tick)?.type_names().cloned().collect::<Vec<_>>().iter().zip(0..)
        {
            let name = rules.type_name(stored);
            let type_id = (!is_left_out(name)).then(|| types.id(name));
            let columns = self.cursor.values(stream)?;
            schema::rename(columns, stored, false, rules);
            let numbers = fixed_numbers(columns).filter(|_| !self.is_loose);
            self.streams.push(Stream { type_id, numbers, values: Vec::new(), rows: 0..0 });
        }
        Ok(true)
    }

    pub fn gather(&mut self, inputs_only: bool, omitted_actors: &[&String]) {
        self.items.clear();
        for stream in &mut self.streams {
            stream.values.clear();
            stream.rows = 0..0;
        }
        let block = self.cursor.current();
        for slot in block.messages(self.tick).map(|index| block.slot(index)) {
            let stream = &mut self.streams[usize::from(slot.stream)];
            let row = slot.row as usize;
            stream.rows = if stream.rows.is_empty() { row } else { stream.rows.start }..row + 1;
            let Some(type_id) = stream.type_id else { continue };
            let name = block.actor(slot).and_then(|actor| block.name_of(actor));
            let is_omitted = inputs_only
                || name.is_some_and(|name| omitted_actors.iter().any(|omitted| ***omitted == **name));
            if is_omitted && block.peer(slot).is_none() {
                continue;
            }
            let actor = match (name, block.actor(slot)) {
                (Some(name), _) => xxh3_64(name.as_bytes()),
                (None, Some(id)) if self.is_loose => xxh3_64(id.to_string().as_bytes()),
                (None, id) => id.map_or(0, ActorId::to_bits),
            };
            self.items.push(Item { slot, type_id, actor });
        }
    }

    pub fn numbers(&self, slot: Slot) -> Option<&[(String, u32)]> {
        self.streams[usize::from(slot.stream)].numbers.as_deref()
    }

    /// Makes [`value`](Self::value) available for all messages of this one's type and tick.
    pub fn decode(&mut self, slot: Slot) -> Result<()> {
        let stream = &mut self.streams[usize::from(slot.stream)];
        for row in stream.rows.start + stream.values.len()..stream.rows.end {
            let mut value = self.cursor.value(self.tick, Slot { row: row as u32, ..slot })?;
            let block = self.cursor.current();
            value.replace_actors(&|id| block.name_of(id).map(|name| Value::Str(name.to_string())));
            if self.is_loose {
                loosen(&mut value);
            }
            stream.values.push(value);
        }
        Ok(())
    }

    pub fn value(&self, slot: Slot) -> &Value {
        let stream = &self.streams[usize::from(slot.stream)];
        &stream.values[slot.row as usize - stream.rows.start]
    }

    pub fn actor(&self, slot: Slot) -> Option<String> {
        self.cursor.current().actor(slot).map(|actor| actor_label(self.cursor.current(), actor))
    }

    pub fn sender(&self, slot: Slot) -> String {
        let block = self.cursor.current();
        sender_label(&block.sender(slot), |actor| actor_label(block, actor))
    }
}
