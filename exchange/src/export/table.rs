//! Messages as rows, with a typed column for each field.

use std::collections::HashMap;

use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Result, ensure};

use super::records::Records;
use crate::selection::Record;

const MAX_COLUMNS: usize = 4096;

const ENVELOPE: [(&str, Type); 7] = [
    ("tick", Type::Integer),
    ("seq", Type::Integer),
    ("type", Type::Text),
    ("actor", Type::Text),
    ("cause", Type::Integer),
    ("input", Type::Bool),
    ("sender", Type::Text),
];

/// The narrowest type that holds all of a column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    Bool,
    /// Never negative so far, and within an `i64`.
    Integer,
    Signed,
    Unsigned,
    Single,
    Double,
    Text,
}

impl Type {
    fn of(cell: &Value) -> Self {
        match *cell {
            Value::Bool(_) => Self::Bool,
            Value::U64(number) if i64::try_from(number).is_err() => Self::Unsigned,
            Value::I64(..0) => Self::Signed,
            Value::U64(_) | Value::I64(_) => Self::Integer,
            Value::F32(_) => Self::Single,
            Value::F64(_) => Self::Double,
            _ => Self::Text,
        }
    }

    fn widened(self, other: Self) -> Self {
        use Type::*;
        match (self, other) {
            _ if self == other => self,
            (Bool | Text, _) | (_, Bool | Text) | (Signed, Unsigned) | (Unsigned, Signed) => Text,
            (Single | Double, _) | (_, Single | Double) => Double,
            (Integer, wider) | (wider, _) => wider,
        }
    }
}

pub(super) struct Table {
    pub columns: Vec<(String, Type)>,
    by_path: HashMap<String, usize>,
}

/// Visits each cell of a value by its dotted path. A list or map is one cell.
fn flatten(value: &Value, path: &mut String, visit: &mut impl FnMut(&str, &Value)) {
    let mut below = |step: &str, value, visit: &mut _| {
        let length = path.len();
        path.extend([if length == 0 { "" } else { "." }, step]);
        flatten(value, path, visit);
        path.truncate(length);
    };
    match value {
        Value::Unit | Value::None => {}
        Value::Struct(fields) => fields.iter().for_each(|(name, value)| below(name, value, visit)),
        Value::Tuple(items) => {
            items.iter().enumerate().for_each(|(index, item)| below(&index.to_string(), item, visit))
        }
        Value::Variant(name, Some(payload)) => {
            below(name, payload, visit);
            visit(path, &Value::Variant(name.clone(), None));
        }
        Value::Some(inner) => flatten(inner, path, visit),
        cell => visit(path, cell),
    }
}

/// A cell in a column of text.
pub(super) fn text(cell: &Value) -> String {
    if cell.is_simple_key() || cell.as_f64().is_some() {
        cell.as_key().into_owned()
    } else {
        serde_json::to_string(cell).unwrap_or_default()
    }
}

impl Table {
    pub fn of(records: &Records<'_>) -> Result<Self> {
        let columns = ENVELOPE.iter().map(|&(name, type_)| (name.to_owned(), type_)).collect();
        let mut table = Self { columns, by_path: HashMap::new() };
        records.for_each(|record| {
            flatten(&record.value, &mut String::new(), &mut |path, cell| table.learn(path, Type::of(cell)));
            ensure!(
                table.columns.len() <= MAX_COLUMNS,
                "the messages have more than {MAX_COLUMNS} fields; choose some with --type, or export .jsonl"
            );
            Ok(())
        })?;
        Ok(table)
    }

    fn learn(&mut self, path: &str, type_: Type) {
        if let Some(&index) = self.by_path.get(path) {
            self.columns[index].1 = self.columns[index].1.widened(type_);
        } else if self.columns.len() <= MAX_COLUMNS {
            // Databases take names in any letter case, and Parquet files get a `recording` column.
            let is_taken = |name: &str| {
                name == "recording" || self.columns.iter().any(|(other, _)| other.eq_ignore_ascii_case(name))
            };
            let mut name = if path.is_empty() { "value".to_owned() } else { path.to_owned() };
            while is_taken(&name) {
                name.insert_str(0, "value.");
            }
            self.by_path.insert(path.to_owned(), self.columns.len());
            self.columns.push((name, type_));
        }
    }

    pub fn fill(&self, record: Record, row: &mut Vec<Option<Value>>) {
        let Record { tick, seq, type_name, actor, cause, input, sender, value, .. } = record;
        row.clear();
        row.extend([
            Some(Value::U64(tick)),
            Some(Value::U64(seq)),
            Some(Value::Str(type_name)),
            actor.map(Value::Str),
        ]);
        row.extend([cause.map(Value::U64), Some(Value::Bool(input)), Some(Value::Str(sender))]);
        row.resize(self.columns.len(), None);
        flatten(&value, &mut String::new(), &mut |path, cell| {
            self.by_path.get(path).into_iter().for_each(|&index| row[index] = Some(cell.clone()));
        });
    }
}
