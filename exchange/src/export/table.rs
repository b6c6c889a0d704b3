//! Messages as rows, with a column for each field.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use afteraction_core::Value;
use anyhow::Result;

use super::kinds::Kinds;
use super::records::Records;
use crate::selection::Record;
use crate::table::names::{VALUE, column_of, step_of_field};

const MAX_COLUMNS: usize = 4096;
/// An object with more keys than this in a whole file is a map, and so one cell.
const MAX_FIELDS: usize = 256;

/// The column of one field.
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "only Parquet has types"))]
pub(super) struct Column {
    /// As [`column_of`] gives it.
    pub name: String,
    pub kinds: Kinds,
    /// The message types that fill it.
    pub users: BTreeSet<String>,
}

/// One position in the messages.
#[derive(Default)]
struct Node {
    /// How many positions were seen before it.
    age: usize,
    kinds: Kinds,
    users: BTreeSet<String>,
    children: BTreeMap<String, Node>,
    /// Whether all that is below it goes into its own cell.
    is_folded: bool,
    column: usize,
}

/// What a value puts in the cell at its own path, and the steps to those below.
struct Parts<'v> {
    cell: Option<Cow<'v, Value>>,
    below: Vec<(Cow<'v, str>, &'v Value)>,
}

fn is_null(value: &Value) -> bool {
    value.get("").is_none_or(|value| matches!(value, Value::Unit | Value::None))
}

impl<'v> Parts<'v> {
    fn of(value: &'v Value, is_folded: bool) -> Self {
        let (cell, mut below) = match value {
            Value::Some(inner) => return Self::of(inner, is_folded),
            Value::Unit | Value::None => (None, Vec::new()),
            _ if is_folded => (Some(Cow::Borrowed(value)), Vec::new()),
            // Without a cell, it would be taken for a null.
            Value::Struct(fields) if fields.iter().all(|(_, field)| is_null(field)) => {
                (Some(Cow::Owned(Value::Struct(Vec::new()))), Vec::new())
            }
            Value::Struct(fields) => {
                (None, fields.iter().map(|(name, field)| (step_of_field(name), field)).collect())
            }
            Value::Tuple(items) if items.last().is_some_and(|last| !is_null(last)) && !is_null(&items[0]) => {
                (
                    None,
                    items.iter().enumerate().map(|(index, item)| (index.to_string().into(), item)).collect(),
                )
            }
            Value::Variant(name, Some(payload)) if !is_null(payload) => (
                Some(Cow::Owned(Value::Variant(name.clone(), None))),
                vec![(step_of_field(name), &**payload)],
            ),
            _ => (Some(Cow::Borrowed(value)), Vec::new()),
        };
        below.retain(|(_, value)| !is_null(value));
        Self { cell, below }
    }
}

impl Node {
    fn learn(&mut self, value: &Value, type_name: &str, positions: &mut usize) {
        let Parts { cell, below } = Parts::of(value, self.is_folded);
        if let Some(cell) = cell {
            self.kinds.add(&cell);
            if !self.users.contains(type_name) {
                self.users.insert(type_name.to_owned());
            }
        }
        for (step, value) in below {
            if !self.children.contains_key(&*step) {
                *positions += 1;
                self.children.insert(step.to_string(), Self { age: *positions, ..Self::default() });
            }
            let child = self.children.get_mut(&*step).expect("it has just been added");
            child.learn(value, type_name, positions);
            if child.children.len() > MAX_FIELDS {
                child.fold();
            }
        }
    }

    fn fold(&mut self) {
        for mut child in std::mem::take(&mut self.children).into_values() {
            child.fold();
            self.users.append(&mut child.users);
        }
        self.kinds.add(&Value::Struct(Vec::new()));
        self.is_folded = true;
    }

    fn columns(&self) -> usize {
        usize::from(!self.users.is_empty()) + self.children.values().map(Self::columns).sum::<usize>()
    }

    /// Folds the place that takes the most columns, looking into one that has most of them.
    fn fold_widest(&mut self) {
        let all = self.columns();
        match self.children.values_mut().max_by_key(|child| child.columns()) {
            Some(widest) if widest.columns() > 1 && self.age == 0 || 2 * widest.columns() > all => {
                widest.fold_widest()
            }
            _ => self.fold(),
        }
    }

    fn list<'n>(&'n mut self, path: Option<&str>, found: &mut Vec<(usize, Column, &'n mut usize)>) {
        if !self.users.is_empty() {
            let column =
                Column { name: column_of(path), kinds: self.kinds, users: std::mem::take(&mut self.users) };
            found.push((self.age, column, &mut self.column));
        }
        for (step, child) in &mut self.children {
            child.list(Some(&path.map_or_else(|| step.clone(), |path| format!("{path}.{step}"))), found);
        }
    }

    fn fill(&self, value: &Value, put: &mut impl FnMut(usize, &Value)) {
        let Parts { cell, below } = Parts::of(value, self.is_folded);
        cell.into_iter().for_each(|cell| put(self.column, &cell));
        below.into_iter().for_each(|(step, value)| self.children[&*step].fill(value, put));
    }
}

pub(super) struct Table {
    /// In the order in which they were first seen.
    pub columns: Vec<Column>,
    /// Whether a row could not tell a field named `value` from a message that is one value.
    pub is_value_ambiguous: bool,
    root: Node,
}

/// Whether the field `value` would be taken for the whole message, or for the name of its variant.
fn has_ambiguous_value(message: &Value) -> bool {
    let Some(field) = message.get(VALUE).filter(|field| !is_null(field)) else { return false };
    let below = Parts::of(message, false).below;
    below.len() == 1
        || field.as_str().is_some_and(|name| below.iter().any(|(step, _)| *step == step_of_field(name)))
}

impl Table {
    pub fn of(records: &Records<'_>) -> Result<Self> {
        let mut table = Self { columns: Vec::new(), is_value_ambiguous: false, root: Node::default() };
        let mut positions = 0;
        records.for_each(|Record { value, type_name, .. }| {
            let known = positions;
            table.root.learn(&value, &type_name, &mut positions);
            table.is_value_ambiguous |= has_ambiguous_value(&value);
            while positions > known.max(MAX_COLUMNS) && table.root.columns() > MAX_COLUMNS {
                table.root.fold_widest();
            }
            Ok(())
        })?;
        let mut found = Vec::new();
        table.root.list(None, &mut found);
        found.sort_by_key(|(age, ..)| *age);
        for (_, column, index) in found {
            *index = table.columns.len();
            table.columns.push(column);
        }
        Ok(table)
    }

    /// Gives `put` each cell of a message, with the index of its column.
    pub fn fill(&self, value: &Value, mut put: impl FnMut(usize, &Value)) {
        self.root.fill(value, &mut put);
    }

    /// The columns whose names differ only in letter case, which a database takes for one. In each group,
    /// the order does not depend on the messages: lower case is first.
    pub fn by_case(&self, name_of: impl Fn(&Column) -> &str) -> Vec<Vec<usize>> {
        let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (index, column) in self.columns.iter().enumerate() {
            groups.entry(name_of(column).to_lowercase()).or_default().push(index);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.sort();
        for group in &mut groups {
            let column = |index: &usize| &self.columns[*index];
            group.sort_by_key(|index| (std::cmp::Reverse(name_of(column(index))), &column(index).name));
        }
        groups
    }
}

impl Column {
    /// Its name, with a field named `value` under just that.
    pub fn short_name(&self) -> &str {
        if self.name == column_of(Some(VALUE)) { VALUE } else { &self.name }
    }
}

/// The cells under [`ENVELOPE`](crate::table::names::ENVELOPE).
pub(super) fn envelope(record: &Record) -> [Option<Value>; 7] {
    [
        Some(Value::U64(record.tick)),
        Some(Value::U64(record.seq)),
        Some(Value::Str(record.type_name.clone())),
        record.actor.clone().map(Value::Str),
        record.cause.map(Value::U64),
        Some(Value::Bool(record.input)),
        Some(Value::Str(record.sender.clone())),
    ]
}
