//! Follows a dotted path into a value, with `*` for any item or field.

use std::borrow::Cow;

use afteraction_core::Value;
use afteraction_core::steps::{name_of, splits, step_for};
use afteraction_core::text::join;
use afteraction_core::value::ValueTools;

pub(crate) const ANY: &str = "*";

/// What is directly inside a value, each with its name.
pub fn children(value: &Value) -> Box<dyn ExactSizeIterator<Item = (Cow<'_, str>, &Value)> + '_> {
    match value {
        Value::Some(inner) => children(inner),
        Value::Struct(fields) => Box::new(fields.iter().map(|(name, value)| (Cow::from(&**name), value))),
        Value::Map(entries) => Box::new(entries.iter().map(|(key, value)| (key.as_key(), value))),
        Value::Seq(items) | Value::Tuple(items) => {
            Box::new(items.iter().enumerate().map(|(index, item)| (index.to_string().into(), item)))
        }
        Value::Variant(name, Some(payload)) => Box::new(std::iter::once((Cow::from(&**name), &**payload))),
        _ => Box::new(std::iter::empty()),
    }
}

/// The step from a value to one of its [`children`]. Dots stay plain unless the path would then lead elsewhere.
pub fn step_to<'n>(parent: &Value, name: &'n str, child: &Value) -> Cow<'n, str> {
    let is_plain =
        || parent.get(name).zip(child.get("")).is_some_and(|(found, child)| std::ptr::eq(found, child));
    match step_for(name) {
        Cow::Owned(_) if is_plain() => Cow::Borrowed(name),
        step => step,
    }
}

/// The child that a path begins with, with its step and the rest of the path.
///
/// A name may hold plain dots. The shortest from which the path goes on is meant, or else the longest.
pub(crate) fn step_into<'v, 'p>(value: &'v Value, path: &'p str) -> Option<(&'p str, &'v Value, &'p str)> {
    let mut found: Vec<_> =
        splits(path).filter_map(|(step, rest)| Some((step, value.child(&name_of(step))?, rest))).collect();
    let longest = found.pop();
    let goes_on =
        |child: &Value, rest: &str| splits(rest).any(|(step, _)| child.child(&name_of(step)).is_some());
    found.into_iter().find(|(_, child, rest)| goes_on(child, rest)).or(longest)
}

/// All that a path leads to, each with its whole path.
pub fn branches<'v>(value: &'v Value, path: &str) -> Vec<(String, &'v Value)> {
    let mut found = Vec::new();
    follow(value, String::new(), path, &mut found);
    found
}

fn follow<'v>(value: &'v Value, at: String, path: &str, found: &mut Vec<(String, &'v Value)>) {
    match path.split_once('.').unwrap_or((path, "")) {
        _ if path.is_empty() => found.push((at, value.get("").unwrap_or(value))),
        (ANY, rest) => children(value)
            .for_each(|(key, item)| follow(item, join(&at, &step_to(value, &key, item)), rest, found)),
        _ => step_into(value, path)
            .into_iter()
            .for_each(|(key, child, rest)| follow(child, join(&at, key), rest, found)),
    }
}
