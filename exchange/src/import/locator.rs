//! Finds one column in each row, in any letter case.

use afteraction_core::Value;
use afteraction_core::steps::{name_of, steps};

use crate::logged::Fields;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Locator {
    /// A key, or else a dotted path.
    pub name: String,
    /// The steps of that path, if it has several.
    steps: Vec<String>,
}

/// Of keys that differ only in case, the one that is spelt alike is meant.
pub(super) fn position(fields: &Fields, name: &str) -> Option<usize> {
    let exact = fields.iter().position(|(key, _)| **key == *name);
    exact.or_else(|| fields.iter().position(|(key, _)| key.trim().eq_ignore_ascii_case(name)))
}

fn child<'v>(value: &'v Value, name: &str) -> Option<&'v Value> {
    match value {
        Value::Struct(fields) => Some(&fields[position(fields, name)?].1),
        Value::Seq(items) => items.get(name.parse::<usize>().ok()?),
        _ => None,
    }
}

impl Locator {
    pub fn new(name: &str) -> Self {
        let steps: Vec<String> = steps(name).map(|step| name_of(step).into_owned()).collect();
        match <[String; 1]>::try_from(steps) {
            Ok([key]) => Self { name: key, steps: Vec::new() },
            Err(steps) => Self { name: name.to_owned(), steps },
        }
    }

    pub fn is_key(&self, name: &str) -> bool {
        self.name.trim().eq_ignore_ascii_case(name)
    }

    /// As a rule spells it.
    pub fn path(&self) -> String {
        if self.steps.is_empty() {
            afteraction_core::steps::step_for(&self.name).into_owned()
        } else {
            self.name.clone()
        }
    }

    /// A null counts as missing.
    pub fn get<'v>(&self, row: &'v Value) -> Option<&'v Value> {
        let nested = || self.steps.iter().try_fold(row, |value, step| child(value, step));
        let found = child(row, &self.name).or_else(|| nested().filter(|_| !self.steps.is_empty()));
        found.filter(|value| **value != Value::None)
    }

    pub fn set(&self, row: &mut Value, value: Value) {
        if let Value::Struct(fields) = row
            && let Some(index) = position(fields, &self.name)
        {
            fields[index].1 = value;
        }
    }

    /// Takes it out of a row, if it is a key of the row itself.
    pub fn remove(&self, row: &mut Value) {
        if let Value::Struct(fields) = row
            && let Some(index) = position(fields, &self.name)
        {
            fields.remove(index);
        }
    }
}
