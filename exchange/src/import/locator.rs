//! Finds one column in each row, in any letter case.

use std::cell::RefCell;
use std::rc::Rc;

use afteraction_core::Value;
use afteraction_core::steps::{name_of, step_for, steps};

use crate::content::{Content, Keys, TAKEN};

#[derive(Clone)]
pub(super) struct Locator {
    /// A key, or else a dotted path.
    pub name: String,
    /// The steps of that path, if it has several.
    steps: Vec<String>,
    /// The keys of the last row, and its place among them.
    last: RefCell<Option<(Keys, Option<usize>)>>,
}

/// Of keys that differ only in case, the one that is spelt alike is meant.
pub(super) fn position<'k>(mut keys: impl Iterator<Item = &'k str> + Clone, name: &str) -> Option<usize> {
    let exact = keys.clone().position(|key| key == name);
    exact.or_else(|| keys.position(|key| key.trim().eq_ignore_ascii_case(name)))
}

fn child<'v>(value: &'v Value, name: &str) -> Option<&'v Value> {
    match value {
        Value::Struct(fields) => Some(&fields[position(fields.iter().map(|(key, _)| &**key), name)?].1),
        Value::Seq(items) => items.get(name.parse::<usize>().ok()?),
        _ => None,
    }
}

impl Locator {
    pub fn new(name: &str) -> Self {
        let steps: Vec<String> = steps(name).map(|step| name_of(step).into_owned()).collect();
        match <[String; 1]>::try_from(steps) {
            Ok([key]) => Self { name: key, steps: Vec::new(), last: RefCell::default() },
            Err(steps) => Self { name: name.to_owned(), steps, last: RefCell::default() },
        }
    }

    pub fn is_key(&self, name: &str) -> bool {
        self.name.trim().eq_ignore_ascii_case(name)
    }

    /// As a rule spells it.
    pub fn path(&self) -> String {
        if self.steps.is_empty() { step_for(&self.name).into_owned() } else { self.name.clone() }
    }

    /// Where it is among a row's own keys.
    #[inline]
    pub fn index(&self, row: &Content) -> Option<usize> {
        let Content::Keyed(keys, _) = row else { return None };
        match &mut *self.last.borrow_mut() {
            Some((known, index)) if Rc::ptr_eq(known, keys) => *index,
            last => last.insert((keys.clone(), position(keys.iter().map(|key| &**key), &self.name))).1,
        }
    }

    fn nested<'v>(&self, row: &'v Content) -> Option<&'v Value> {
        let (first, rest) = self.steps.split_first().unwrap_or((&self.name, &[]));
        let start = match row {
            Content::Keyed(keys, values) => &values[position(keys.iter().map(|key| &**key), first)?],
            Content::Whole(value) => child(value, first)?,
        };
        rest.iter().try_fold(start, |value, step| child(value, step))
    }

    /// A null counts as missing.
    #[inline]
    pub fn get<'v>(&self, row: &'v Content) -> Option<&'v Value> {
        let found = match (self.index(row), row) {
            (Some(index), Content::Keyed(_, values)) => &values[index],
            (_, Content::Keyed(..)) if self.steps.is_empty() => return None,
            _ => self.nested(row)?,
        };
        Some(found).filter(|value| !matches!(value, Value::None | Value::Unit))
    }

    /// Has no effect unless it is a key of the row itself.
    #[inline]
    pub fn set(&self, row: &mut Content, value: Value) {
        if let (Some(index), Content::Keyed(_, values)) = (self.index(row), row) {
            values[index] = value;
        }
    }

    pub fn remove(&self, row: &mut Content) {
        self.set(row, TAKEN);
    }
}
