//! The values of a page, each stored once. Most of a state stays as it is from tick to tick.

use afteraction_compare::{children, number, step_to};
use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::ViewerError;

const MAX_NODES: usize = 2_000_000;

/// One value, with all that the page needs to show it and test conditions on it. `offline-values.js` reads it.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Node {
    #[serde(rename = "t")]
    text: String,
    /// `i` for an integer, `f` and `d` for floats, `b` for a bool, `n` for nothing, `c` for a container, and `t` for the rest.
    #[serde(rename = "s")]
    sort: char,
    /// Spelt out, so that no digit of an integer is lost.
    #[serde(rename = "n", skip_serializing_if = "Option::is_none")]
    number: Option<String>,
    /// What a condition compares, where that is not the text.
    #[serde(rename = "k", skip_serializing_if = "Option::is_none")]
    key: Option<String>,
    /// Each with its name, its index, and its step in a path if that is not the name.
    #[serde(rename = "c", skip_serializing_if = "Vec::is_empty")]
    children: Vec<(String, usize, Option<String>)>,
}

#[derive(Default)]
pub(super) struct Values(FxHashMap<Node, usize>);

impl Values {
    /// Returns its index.
    pub fn add(&mut self, value: &Value) -> Result<usize> {
        let mut below = Vec::new();
        for (name, child) in children(value) {
            let step = Some(step_to(value, &name, child).into_owned()).filter(|step| *step != name);
            below.push((name.into_owned(), self.add(child)?, step));
        }
        let text = value.brief();
        let inner = value.get("").unwrap_or(value);
        let sort = match inner {
            Value::F32(_) => 'f',
            Value::F64(_) => 'd',
            Value::Bool(_) => 'b',
            Value::None => 'n',
            Value::Struct(_) | Value::Seq(_) | Value::Tuple(_) | Value::Map(_) => 'c',
            _ if inner.as_integer().is_some() => 'i',
            _ => 't',
        };
        let spelt = inner.as_integer().map(|integer| integer.to_string());
        let number = spelt.or_else(|| number(inner).map(|number| format!("{number:?}")));
        let key = Some(inner).filter(|_| below.is_empty()).map(|leaf| leaf.as_key().into_owned());
        let node = Node { key: key.filter(|key| *key != text), text, sort, number, children: below };
        let next = self.0.len();
        ensure!(next < MAX_NODES, ViewerError::PageTooLarge { limit: MAX_NODES, what: "distinct values" });
        Ok(*self.0.entry(node).or_insert(next))
    }

    pub fn into_json(self) -> serde_json::Result<serde_json::Value> {
        let mut nodes: Vec<_> = self.0.into_iter().collect();
        nodes.sort_unstable_by_key(|(_, index)| *index);
        nodes.into_iter().map(|(node, _)| serde_json::to_value(node)).collect()
    }
}
