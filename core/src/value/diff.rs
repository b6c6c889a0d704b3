//! Finds the fields in which two values differ.

use std::collections::{BTreeSet, HashMap};
use std::fmt::{self, Write};
use std::ops::ControlFlow;

use super::{Value, ValueTools};
use crate::steps::step_for;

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

/// A difference in one field.
pub fn field_difference(field: &str, a: Option<Value>, b: Option<Value>) -> FieldDifference {
    FieldDifference { field: field.to_owned(), a, b }
}

/// A difference between two values as wholes.
pub fn whole_difference(a: Option<Value>, b: Option<Value>) -> FieldDifference {
    field_difference("", a, b)
}

/// What a struct's field means by not being there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    /// It differs from every value.
    Differs,
    /// It is the same as an empty option.
    IsNone,
}

/// The first difference.
pub fn first_difference(a: &Value, b: &Value) -> Option<FieldDifference> {
    let mut first = None;
    let _ = for_each_difference(a, b, Missing::Differs, &mut |field, a, b| {
        first = Some(field_difference(field, a.cloned(), b.cloned()));
        ControlFlow::Break(())
    });
    first
}

/// Like `==`, but for the bits of floats: NaN equals itself, and `-0.0` is not `0.0`.
pub fn is_identical(a: &Value, b: &Value) -> bool {
    use Value::{F32, F64, Map, Seq, Struct, Tuple, Variant};
    fn all<T>(a: &[T], b: &[T], are_identical: impl Fn(&T, &T) -> bool) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(a, b)| are_identical(a, b))
    }
    match (a, b) {
        (F32(a), F32(b)) => a.to_bits() == b.to_bits(),
        (F64(a), F64(b)) => a.to_bits() == b.to_bits(),
        (Value::Some(a), Value::Some(b)) => is_identical(a, b),
        (Variant(name, Some(a)), Variant(other, Some(b))) => name == other && is_identical(a, b),
        (Seq(a), Seq(b)) | (Tuple(a), Tuple(b)) => all(a, b, is_identical),
        (Struct(a), Struct(b)) => all(a, b, |a, b| a.0 == b.0 && is_identical(&a.1, &b.1)),
        (Map(a), Map(b)) => all(a, b, |a, b| is_identical(&a.0, &b.0) && is_identical(&a.1, &b.1)),
        _ => a == b,
    }
}

/// A map's key as a step of a path. The order of a compound key's fields makes no other key.
fn key_text(key: &Value) -> String {
    fn sort_fields(value: &mut Value) {
        match value {
            Value::Some(inner) | Value::Variant(_, Some(inner)) => sort_fields(inner),
            Value::Seq(items) | Value::Tuple(items) => items.iter_mut().for_each(sort_fields),
            Value::Struct(fields) => {
                fields.sort_by(|a, b| a.0.cmp(&b.0));
                fields.iter_mut().for_each(|(_, value)| sort_fields(value));
            }
            _ => {}
        }
    }
    if key.is_simple_key() {
        return key.as_step().into_owned();
    }
    let mut key = key.clone();
    sort_fields(&mut key);
    key.as_key().into_owned()
}

type Report<'r> = dyn FnMut(&str, Option<&Value>, Option<&Value>) -> ControlFlow<()> + 'r;

/// Reports each innermost difference. Numbers compare by value whatever their width, NaN matches
/// NaN, and `-0.0` differs from `0.0`, all as in the state hash.
pub fn for_each_difference(
    a: &Value,
    b: &Value,
    missing: Missing,
    report: &mut Report<'_>,
) -> ControlFlow<()> {
    Walk { path: String::new(), missing, report }.compare(a, b)
}

struct Walk<'w, 'r> {
    path: String,
    missing: Missing,
    report: &'w mut Report<'r>,
}

impl Walk<'_, '_> {
    fn under(&mut self, step: impl fmt::Display, a: Option<&Value>, b: Option<&Value>) -> ControlFlow<()> {
        if a.zip(b).is_some_and(|(a, b)| is_identical(a, b)) {
            return ControlFlow::Continue(());
        }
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
                    fields.iter().map(|f| step_for(&f.0).into_owned()).collect()
                };
                self.entries(
                    (keyed(fields_a), keyed(fields_b)),
                    |i| &fields_a[i].1,
                    |i| &fields_b[i].1,
                    self.missing,
                )
            }
            (Map(entries_a), Map(entries_b)) => {
                let keyed = |entries: &[(Value, Value)]| entries.iter().map(|e| key_text(&e.0)).collect();
                self.entries(
                    (keyed(entries_a), keyed(entries_b)),
                    |i| &entries_a[i].1,
                    |i| &entries_b[i].1,
                    Missing::Differs,
                )
            }
            (Variant(name, Some(a)), Variant(other, Some(b))) if name == other => {
                self.under(step_for(name), Some(a), Some(b))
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
        missing: Missing,
    ) -> ControlFlow<()> {
        if keys_a == keys_b {
            return keys_a
                .iter()
                .enumerate()
                .try_for_each(|(i, key)| self.under(key, Some(value_a(i)), Some(value_b(i))));
        }
        let mut places: HashMap<&String, usize> = keys_b.iter().zip(0..).collect();
        // `{"Dead": null}` and `{"Alive": null}` are two variants of an enum.
        let are_variants = keys_a.len() == 1 && keys_b.len() == 1;
        let is_missed = |value: &Value| missing == Missing::Differs || are_variants || *value != Value::None;
        let mut is_paired = vec![false; keys_b.len()];
        for (index, key) in keys_a.iter().enumerate() {
            let other = places.remove(key).inspect(|&other| is_paired[other] = true).map(&value_b);
            if other.is_some() || is_missed(value_a(index)) {
                self.under(key, Some(value_a(index)), other)?;
            }
        }
        let mut only_in_b = (0..keys_b.len()).filter(|&index| !is_paired[index] && is_missed(value_b(index)));
        only_in_b.try_for_each(|index| self.under(&keys_b[index], None, Some(value_b(index))))
    }
}

fn same_scalar(a: &Value, b: &Value) -> bool {
    if let (Some(a), Some(b)) = (a.as_integer(), b.as_integer()) {
        return a == b;
    }
    // Past 2^53, several integers round to one float.
    let is_rounded =
        [a, b].into_iter().filter_map(Value::as_integer).any(|integer| integer as f64 as i128 != integer);
    match (a, b) {
        (Value::U128(a), Value::U128(b)) => a == b,
        _ if let (Some(a), Some(b)) = (a.as_f64(), b.as_f64()) => {
            (a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()) && !is_rounded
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

#[cfg(test)]
mod tests {
    use super::*;

    fn differing(a: impl serde::Serialize, b: impl serde::Serialize) -> Option<String> {
        first_difference(&Value::of(&a).unwrap(), &Value::of(&b).unwrap()).map(|difference| difference.field)
    }

    #[test]
    fn numbers_compare_by_value_as_the_hash_does() {
        assert_eq!(differing((1u8, f32::NAN, 0.5f32), (1i64, f64::NAN, 0.5f64)), None);
        assert_eq!(differing((1, 0.0), (1, -0.0)).as_deref(), Some("1"));
        assert!(differing((1u64 << 53) + 1, (1u64 << 53) as f64).is_some());
    }

    #[test]
    fn a_longer_list_differs_at_its_first_further_item() {
        assert_eq!(differing(vec![vec![1]], vec![vec![1, 2]]).as_deref(), Some("0.1"));
    }
}
