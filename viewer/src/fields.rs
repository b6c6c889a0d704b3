//! Names a field of a recording, finds those worth offering, and reads one from many messages quickly.

use afteraction_compare::{children, number, step_to};
use afteraction_core::Value;
use afteraction_core::text::join;
use afteraction_core::value::ValueTools;
use afteraction_format::Slot;
use afteraction_store::{ReplayError, TickCursor};
use serde::{Deserialize, Serialize};

const MAX_DEPTH: usize = 4;
const MAX_FOUND: usize = 16;
/// A list is searched only as far as a vector or a matrix row would reach.
const MAX_ITEMS: usize = 4;
const MAX_FIELDS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Origin {
    Message,
    State,
    Note,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Field {
    pub origin: Origin,
    /// That of the message type or note. In the state it is empty, as the path begins with the part.
    pub name: String,
    pub path: String,
}

fn search(value: &Value, path: &str, depth: usize, found: &mut Vec<String>) {
    found.extend(number(value).map(|_| path.to_owned()));
    let reach = if matches!(value, Value::Struct(_)) { MAX_FIELDS } else { MAX_ITEMS };
    for (name, child) in children(value).take(reach) {
        if depth < MAX_DEPTH && found.len() < MAX_FOUND {
            search(child, &join(path, &step_to(value, &name, child)), depth + 1, found);
        }
    }
}

pub(crate) fn numbers(value: &Value) -> Vec<String> {
    let mut found = Vec::new();
    search(value, "", 0, &mut found);
    found
}

/// A message's value, with actors by their stable names.
pub(crate) fn named_value(cursor: &mut TickCursor, tick: u64, slot: Slot) -> Result<Value, ReplayError> {
    let mut value = cursor.value(tick, slot)?;
    value.replace_actors(&|id| cursor.current().name_of(id).map(|name| Value::Str(name.to_string())));
    Ok(value)
}

/// Reads some paths from the messages of one block, straight from the columns where the type allows.
pub(crate) struct Reader<'p> {
    paths: &'p [String],
    /// By stream, once it has been looked at: the column of each path, if all have one.
    columns: Vec<Option<Option<Vec<u32>>>>,
    found: Vec<Option<Value>>,
}

impl<'p> Reader<'p> {
    pub fn new(cursor: &TickCursor, paths: &'p [String]) -> Self {
        Self { paths, columns: vec![None; cursor.current().type_names().len()], found: Vec::new() }
    }

    /// What a message has at each path.
    pub fn read(
        &mut self,
        cursor: &mut TickCursor,
        tick: u64,
        slot: Slot,
    ) -> Result<&[Option<Value>], ReplayError> {
        let values = cursor.values(slot.stream)?;
        let find_columns = || self.paths.iter().map(|path| values.number_column(path)).collect();
        self.found.clear();
        match self.columns[usize::from(slot.stream)].get_or_insert_with(find_columns) {
            Some(columns) => self
                .found
                .extend(columns.iter().map(|&column| Some(values.number(column, slot.row as usize)))),
            None => {
                let value = named_value(cursor, tick, slot)?;
                self.found.extend(self.paths.iter().map(|path| value.get(path).cloned()));
            }
        }
        Ok(&self.found)
    }
}
