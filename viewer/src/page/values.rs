//! The values of a page, each stored once. Most of a state stays as it is from tick to tick.

use afteraction_compare::{children, number, step_to};
use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::ViewerError;

const MAX_NODES: usize = 2_000_000;
/// In characters, as `Value::brief` cuts it.
const LONGEST_TEXT: usize = 160;

/// One value, with all that the page needs to show it and test conditions on it. `offline-values.js` reads it.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Node {
    /// None if it follows from what is inside, as that of most containers does.
    #[serde(rename = "t", skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    /// `i` for an integer, `f` and `d` for floats, `b` for a bool, `n` for nothing, `l` for a list, `c` for another container, and `t` for the rest.
    #[serde(rename = "s")]
    sort: char,
    /// That of a value whose text is not the number itself.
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

/// The text that the page makes of a container's, from those of what is inside.
fn composed(sort: char, inside: &[(&str, &str)]) -> String {
    let item =
        |&(name, text): &(&str, &str)| if sort == 'l' { text.to_owned() } else { format!("{name}: {text}") };
    let items = inside.iter().take(LONGEST_TEXT).map(item).collect::<Vec<_>>().join(", ");
    let whole = if sort == 'l' { format!("[{items}]") } else { format!("{{{items}}}") };
    match whole.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{}...", &whole[..end]),
        None => whole,
    }
}

impl Values {
    /// Returns its index.
    pub fn add(&mut self, value: &Value) -> Result<usize> {
        self.add_with_text(value).map(|(index, _)| index)
    }

    fn add_with_text(&mut self, value: &Value) -> Result<(usize, String)> {
        let mut below = Vec::new();
        let mut texts = Vec::new();
        for (name, child) in children(value) {
            let step = Some(step_to(value, &name, child).into_owned()).filter(|step| *step != name);
            let (index, text) = self.add_with_text(child)?;
            below.push((name.into_owned(), index, step));
            texts.push(text);
        }
        let text = value.brief();
        let inner = value.get("").unwrap_or(value);
        let sort = match inner {
            Value::F32(_) => 'f',
            Value::F64(_) => 'd',
            Value::Bool(_) => 'b',
            Value::None => 'n',
            Value::Seq(_) | Value::Tuple(_) => 'l',
            Value::Struct(_) | Value::Map(_) => 'c',
            _ if inner.as_integer().is_some() => 'i',
            _ => 't',
        };
        let spelt = inner.as_integer().map(|integer| integer.to_string());
        let number = spelt.or_else(|| number(inner).map(|number| format!("{number:?}")));
        let key = Some(inner).filter(|_| below.is_empty()).map(|leaf| leaf.as_key().into_owned());
        let inside: Vec<_> = below.iter().zip(&texts).map(|((name, ..), text)| (&**name, &**text)).collect();
        let is_composed = "lc".contains(sort) && composed(sort, &inside) == text;
        let is_its_number = "ifd".contains(sort) && text.parse::<f64>().is_ok();
        let node = Node {
            text: (!is_composed).then(|| text.clone()),
            sort,
            number: number.filter(|_| !is_its_number),
            key: key.filter(|key| *key != text),
            children: below,
        };
        let next = self.0.len();
        ensure!(next < MAX_NODES, ViewerError::PageTooLarge { limit: MAX_NODES, what: "distinct values" });
        Ok((*self.0.entry(node).or_insert(next), text))
    }

    pub fn into_json(self) -> serde_json::Result<serde_json::Value> {
        let mut nodes: Vec<_> = self.0.into_iter().collect();
        nodes.sort_unstable_by_key(|(_, index)| *index);
        nodes.into_iter().map(|(node, _)| serde_json::to_value(node)).collect()
    }
}
