//! Turns a value into the rows of a tree, as far as it is unfolded, marking where two others differ from it.
//!
//! The server does this so that a large state costs only what is shown, and 64-bit integers stay exact.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use afteraction_compare::{children, number, step_to};
use afteraction_core::Value;
use afteraction_core::text::join;
use afteraction_core::value::{Missing, ValueTools, for_each_difference, side_text};
use serde::{Deserialize, Serialize};

const CHILDREN_AT_FIRST: usize = 50;
const MAX_NODES: usize = 5000;

/// A value, what it was before, and what it is in the other recording.
type Versions<'v> = [Option<&'v Value>; 3];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Unfolding {
    /// How many children to show, by path. 0 folds.
    shown: BTreeMap<String, usize>,
    /// Keeps only the second level's keys that contain this: the actors, in a state.
    find: String,
}

#[derive(Serialize)]
pub(crate) struct Node {
    depth: usize,
    key: String,
    path: String,
    text: String,
    is_number: bool,
    children: usize,
    shown: usize,
    /// What it was before, if that is something else.
    before: Option<String>,
    /// What it is in the other recording, if that is something else.
    other: Option<String>,
}

fn differ(a: Option<&Value>, b: Option<&Value>) -> bool {
    match a.zip(b) {
        Some((a, b)) => {
            for_each_difference(a, b, Missing::Differs, &mut |_, _, _| ControlFlow::Break(())).is_break()
        }
        None => a.is_some() != b.is_some(),
    }
}

struct Walk<'u> {
    unfolding: &'u Unfolding,
    open_depth: usize,
    /// Whether there is an earlier version, and another recording.
    is_compared: [bool; 3],
    nodes: Vec<Node>,
}

impl Unfolding {
    /// The rows for what is inside a value, or for itself if nothing is. Levels above `open_depth` start unfolded.
    pub fn nodes(&self, versions: Versions<'_>, open_depth: usize) -> Vec<Node> {
        let mut walk = Walk {
            unfolding: self,
            open_depth,
            is_compared: versions.map(|value| value.is_some()),
            nodes: Vec::new(),
        };
        match versions[0].map(|value| children(value).len()) {
            Some(0) => walk.add(versions, "value", String::new(), 0),
            _ => walk.add_children(versions, "", 0, MAX_NODES),
        }
        walk.nodes
    }
}

impl Walk<'_> {
    fn add(&mut self, versions: Versions<'_>, key: &str, path: String, depth: usize) {
        let [value, ..] = versions;
        let count = value.map_or(0, |value| children(value).len());
        let starts_open = depth < self.open_depth && !path.starts_with("aa.");
        let shown = self.unfolding.shown.get(&path).copied().unwrap_or(if starts_open {
            CHILDREN_AT_FIRST
        } else {
            0
        });
        let [before, other] = [1, 2].map(|index| {
            (self.is_compared[index] && differ(value, versions[index])).then(|| side_text(versions[index]))
        });
        let is_number = value.and_then(number).is_some();
        let (key, text, shown) = (key.to_owned(), side_text(value), shown.min(count));
        self.nodes.push(Node {
            depth,
            key,
            path: path.clone(),
            text,
            is_number,
            children: count,
            shown,
            before,
            other,
        });
        if shown > 0 {
            self.add_children(versions, &path, depth + 1, shown);
        }
    }

    /// Children that only another version has come last, and are looked for among its first few.
    fn add_children(&mut self, versions: Versions<'_>, path: &str, depth: usize, limit: usize) {
        let find = if depth == 1 { self.unfolding.find.to_lowercase() } else { String::new() };
        let limit = if find.is_empty() { limit } else { limit.max(CHILDREN_AT_FIRST) };
        for (index, version) in versions.into_iter().enumerate() {
            let Some(version) = version else { continue };
            let found = children(version).filter(|(key, _)| key.to_lowercase().contains(&find));
            for (key, child) in found.take(limit) {
                let mut below = versions.map(|value| value?.child(&key)?.get(""));
                below[index] = Some(child);
                if self.nodes.len() < MAX_NODES && below[..index].iter().all(Option::is_none) {
                    self.add(below, &key, join(path, &step_to(version, &key, child)), depth);
                }
            }
        }
    }
}
