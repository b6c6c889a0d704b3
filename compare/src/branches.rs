//! Follows a dotted path into a value, with `*` for any item or field.

use std::borrow::Cow;

use afteraction_core::Value;
use afteraction_core::text::join;
use afteraction_core::value::ValueTools;

pub(crate) const ANY: &str = "*";

/// What is directly inside a value, each with its step of a dotted path.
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

/// The child that a path begins with, with its key and the rest of the path. A key may hold dots, and the longest wins.
pub(crate) fn step_into<'v, 'p>(value: &'v Value, path: &'p str) -> Option<(&'p str, &'v Value, &'p str)> {
    let splits = path.match_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..]));
    let splits: Vec<_> = splits.chain([(path, "")]).collect();
    splits.into_iter().rev().find_map(|(key, rest)| Some((key, value.child(key)?, rest)))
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
        (ANY, rest) => children(value).for_each(|(key, item)| follow(item, join(&at, &key), rest, found)),
        _ => step_into(value, path)
            .into_iter()
            .for_each(|(key, child, rest)| follow(child, join(&at, key), rest, found)),
    }
}
