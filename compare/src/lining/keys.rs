//! Turns the lists that rules give a key into maps, so that a missing item does not move all after it.

use std::collections::HashMap;

use afteraction_core::Value;
use afteraction_core::steps::step_for;
use afteraction_core::text::join;
use afteraction_core::value::ValueTools;

use crate::Rules;

/// `path` is where the value stands, from the name of its type on.
pub(crate) fn key_lists(rules: &Rules, path: &str, value: &mut Value) {
    if !rules.keys_in(path) {
        return;
    }
    if let (Some(field), Value::Seq(items) | Value::Tuple(items)) = (rules.key_at(path), &mut *value) {
        *value = keyed(std::mem::take(items), field);
    }
    let descend = |step: &str, child: &mut Value| key_lists(rules, &join(path, step), child);
    match value {
        Value::Some(inner) => key_lists(rules, path, inner),
        Value::Variant(name, Some(payload)) => descend(&step_for(name), payload),
        Value::Struct(fields) => fields.iter_mut().for_each(|(name, field)| descend(&step_for(name), field)),
        Value::Map(entries) => entries.iter_mut().for_each(|(key, item)| descend(&key.as_step(), item)),
        Value::Seq(items) | Value::Tuple(items) => {
            items.iter_mut().enumerate().for_each(|(index, item)| descend(&index.to_string(), item));
        }
        _ => {}
    }
}

/// Items that share a key, or have none, are told apart by their order: `7`, `7#2`.
fn keyed(items: Vec<Value>, field: &str) -> Value {
    let mut uses: HashMap<String, usize> = HashMap::new();
    let entries = items.into_iter().map(|item| {
        let key = item.get(field).map_or("none".to_owned(), key_text);
        let count = uses.entry(key.clone()).or_default();
        *count += 1;
        (Value::Str(if *count == 1 { key } else { format!("{key}#{count}") }), item)
    });
    Value::Map(entries.collect())
}

/// `7.0` is the key `7`.
fn key_text(key: &Value) -> String {
    let whole = key.as_f64().filter(|number| key.as_integer().is_none() && number.fract() == 0.0);
    whole.map_or_else(|| key.as_key().into_owned(), |number| format!("{number:.0}"))
}
