//! The first rows of a log, from which its columns get their roles.

use std::collections::BTreeSet;

use afteraction_core::Value;
use afteraction_core::steps::step_for;
use afteraction_core::text::join;
use anyhow::{Result, ensure};

use super::locator::Locator;
use super::row::{Row, Rows};

const MAX_ROWS: usize = 1000;
const MAX_ITEMS: usize = 200_000;
const MAX_DEPTH: usize = 4;
const MAX_LIST_ITEMS: usize = 8;
const MAX_TEXT_BYTES: usize = 1024;

pub(super) struct Sample {
    pub rows: Vec<Row>,
}

/// Cuts off what no role is found in, and returns how many items are left.
fn prune(value: &mut Value, depth: usize) -> usize {
    match value {
        Value::Struct(fields) if depth < MAX_DEPTH => {
            1 + fields.iter_mut().map(|(_, field)| prune(field, depth + 1)).sum::<usize>()
        }
        Value::Seq(items) if depth < MAX_DEPTH => {
            items.truncate(MAX_LIST_ITEMS);
            items.shrink_to_fit();
            1 + items.iter_mut().map(|item| prune(item, depth + 1)).sum::<usize>()
        }
        Value::Str(text) if text.len() <= MAX_TEXT_BYTES => 1,
        Value::Struct(_) | Value::Seq(_) | Value::Str(_) => {
            *value = Value::Seq(Vec::new());
            1
        }
        _ => 1,
    }
}

fn keys(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let fields = if let Value::Struct(fields) = value { &fields[..] } else { &[] };
    fields.iter().map(|(key, value)| (&**key, value))
}

impl Sample {
    pub fn of(source: &mut dyn Rows) -> Result<Self> {
        let mut rows = Vec::new();
        let mut items = 0;
        while rows.len() < MAX_ROWS
            && items < MAX_ITEMS
            && let Some(mut row) = source.next_row()?
        {
            let mut value = row.value.into_value();
            items += prune(&mut value, 0);
            row.value = value.into();
            rows.push(row);
        }
        ensure!(!rows.is_empty(), "it has no rows, so it has no messages; give a log with some");
        Ok(Self { rows })
    }

    /// The keys of the rows. Of those that differ only in case, and never meet in a row, there is one.
    pub fn keys(&self) -> Vec<&str> {
        let all: BTreeSet<&str> =
            self.rows.iter().flat_map(|row| row.value.fields()).map(|(key, _)| key).collect();
        let mut seen = BTreeSet::new();
        all.into_iter().rev().filter(|key| seen.insert(key.trim().to_ascii_lowercase())).collect()
    }

    /// The paths one step further down, each with its last name.
    pub fn nested_keys(&self) -> BTreeSet<(String, &str)> {
        let parents = self.rows.iter().flat_map(|row| row.value.fields());
        let nested = parents.flat_map(|(parent, value)| keys(value).map(move |(key, _)| (parent, key)));
        let distinct: BTreeSet<_> = nested.collect();
        distinct.into_iter().map(|(parent, key)| (join(&step_for(parent), &step_for(key)), key)).collect()
    }

    /// What each row has in a column.
    pub fn column<'s>(&'s self, column: &'s Locator) -> impl Iterator<Item = Option<&'s Value>> + Clone {
        self.rows.iter().map(|row| column.get(&row.value))
    }

    pub fn has(&self, column: &Locator) -> bool {
        self.column(column).any(|value| value.is_some())
    }
}
