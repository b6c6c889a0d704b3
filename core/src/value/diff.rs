//! Finds the fields in which two values differ.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Write};
use std::ops::ControlFlow;

use super::{Value, ValueTools};

/// One field that differs. A side is `None` where it lacks the item or entry.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldDifference {
    /// The dotted path, such as `pos.0`; empty for the value as a whole.
    pub field: String,
    /// The first value: the recorded one, when verifying.
    pub a: Option<Value>,
    /// The second value: the replayed one, when verifying.
    pub b: Option<Value>,
}

/// A difference between two values as wholes.
pub fn whole_difference(a: Option<Value>, b: Option<Value>) -> FieldDifference {
    FieldDifference { field: String::new(), a, b }
}

/// The first difference, leaving out struct fields that only one side has if `shared_only` is set.
pub fn first_difference(a: &Value, b: &Value, shared_only: bool) -> Option<FieldDifference> {
    let mut first = None;
    let _ = for_each_difference(a, b, shared_only, &mut |field, a, b| {
        first = Some(FieldDifference { field: field.to_owned(), a: a.cloned(), b: b.cloned() });
        ControlFlow::Break(())
    });
    first
}

type Report<'r> = dyn FnMut(&str, Option<&Value>, Option<&Value>) -> ControlFlow<()> + 'r;

/// Reports each innermost difference. Numbers compare by value whatever their width, NaN matches
/// NaN, and `-0.0` differs from `0.0`, all as in the state hash.
pub fn for_each_difference(
    a: &Value,
    b: &Value,
    shared_only: bool,
    report: &mut Report<'_>,
) -> ControlFlow<()> {
    Walk { path: String::new(), shared_only, report }.compare(a, b)
}

struct Walk<'w, 'r> {
    path: String,
    shared_only: bool,
    report: &'w mut Report<'r>,
}

impl Walk<'_, '_> {
    fn under(&mut self, step: impl fmt::Display, a: Option<&Value>, b: Option<&Value>) -> ControlFlow<()> {
        let length = self.path.len();
        let _ = write!(self.path, "{}{step}", if length == 0 { "" } else { "." });
        let flow = match (a, b) {
            (Some(a), Some(b)) => self.compare(a, b),
            _ => (self.report)(&self.path, a, b),
        };
        self.path.truncate(length);
        flow
    }

    fn compare(&mut self, a: &Value, b: &Value) -> ControlFlow<()> {
        use Value::{Map, Seq, Struct, Tuple, Variant};
        match (a, b) {
            (Value::Some(a), Value::Some(b)) => self.compare(a, b),
            (Value::Some(inner), other) if *other != Value::None => self.compare(inner, other),
            (other, Value::Some(inner)) if *other != Value::None => self.compare(other, inner),
            (Seq(a) | Tuple(a), Seq(b) | Tuple(b)) => {
                (0..a.len().max(b.len())).try_for_each(|index| self.under(index, a.get(index), b.get(index)))
            }
            (Struct(fields_a), Struct(fields_b)) => {
                let keyed = |fields: &'_ [(std::sync::Arc<str>, Value)]| {
                    fields.iter().map(|f| f.0.to_string()).collect()
                };
                self.entries(
                    (keyed(fields_a), keyed(fields_b)),
                    |i| &fields_a[i].1,
                    |i| &fields_b[i].1,
                    self.shared_only,
                )
            }
            (Map(entries_a), Map(entries_b)) => {
                let keyed =
                    |entries: &[(Value, Value)]| entries.iter().map(|e| e.0.as_key().into_owned()).collect();
                self.entries(
                    (keyed(entries_a), keyed(entries_b)),
                    |i| &entries_a[i].1,
                    |i| &entries_b[i].1,
                    false,
                )
            }
            (Variant(name, Some(a)), Variant(other, Some(b))) if name == other => {
                self.under(name, Some(a), Some(b))
            }
            _ if same_scalar(a, b) => ControlFlow::Continue(()),
            _ => (self.report)(&self.path, Some(a), Some(b)),
        }
    }

    fn entries<'v>(
        &mut self,
        (keys_a, keys_b): (Vec<String>, Vec<String>),
        value_a: impl Fn(usize) -> &'v Value,
        value_b: impl Fn(usize) -> &'v Value,
        shared_only: bool,
    ) -> ControlFlow<()> {
        if keys_a == keys_b {
            return keys_a
                .iter()
                .enumerate()
                .try_for_each(|(i, key)| self.under(key, Some(value_a(i)), Some(value_b(i))));
        }
        let mut unmatched: HashMap<&String, usize> = keys_b.iter().zip(0..).collect();
        for (index, key) in keys_a.iter().enumerate() {
            let other = unmatched.remove(key).map(&value_b);
            if other.is_some() || !shared_only {
                self.under(key, Some(value_a(index)), other)?;
            }
        }
        let only_in_b =
            keys_b.iter().enumerate().filter(|(_, key)| !shared_only && unmatched.contains_key(key));
        only_in_b.into_iter().try_for_each(|(index, key)| self.under(key, None, Some(value_b(index))))
    }
}

fn same_scalar(a: &Value, b: &Value) -> bool {
    if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) {
        return a == b;
    }
    match (a, b) {
        (Value::U128(a), Value::U128(b)) => a == b,
        _ if let (Some(a), Some(b)) = (a.as_f64(), b.as_f64()) => {
            a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
        }
        _ if let (Some(a), Some(b)) = (a.as_str(), b.as_str()) => a == b,
        _ => a == b,
    }
}

/// The dotted names of every struct field in a value, with `*` for list items and map entries.
pub fn field_names(value: &Value) -> BTreeSet<String> {
    fn collect(value: &Value, prefix: &str, names: &mut BTreeSet<String>) {
        match value {
            Value::Some(inner) => collect(inner, prefix, names),
            Value::Variant(name, Some(payload)) => collect(payload, &format!("{prefix}{name}."), names),
            Value::Seq(items) | Value::Tuple(items) => {
                let prefix = format!("{prefix}*.");
                items.iter().for_each(|item| collect(item, &prefix, names));
            }
            Value::Map(entries) => {
                let prefix = format!("{prefix}*.");
                entries.iter().flat_map(|(k, v)| [k, v]).for_each(|item| collect(item, &prefix, names));
            }
            Value::Struct(fields) => {
                for (name, value) in fields {
                    collect(value, &format!("{prefix}{name}."), names);
                    names.insert(format!("{prefix}{name}"));
                }
            }
            _ => {}
        }
    }
    let mut names = BTreeSet::new();
    collect(value, "", &mut names);
    names
}
