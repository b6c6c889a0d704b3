//! The JSON of what `diff` and `verify` both report.

use afteraction_compare::{Cause, TypeChange};
use serde_json::{Value as Json, json};

pub(crate) fn type_changes(changes: &[TypeChange]) -> Json {
    let entry = |it: &TypeChange| json!({ "type": it.type_name, "field": it.field, "a": it.a, "b": it.b });
    changes.iter().map(entry).collect()
}

/// A cause with its value as it was stored, which plain JSON values could not hold.
#[derive(serde::Serialize)]
pub(crate) struct Link<'r> {
    tick: u64,
    seq: u64,
    #[serde(rename = "type")]
    type_name: &'r str,
    actor: &'r Option<String>,
    sender: &'r str,
    value: &'r afteraction_core::Value,
}

pub(crate) fn causes(causes: &[Cause]) -> Vec<Link<'_>> {
    let links = causes.iter().map(|Cause { tick, seq, type_name, actor, sender, value, .. }| Link {
        tick: *tick,
        seq: *seq,
        type_name,
        actor,
        sender,
        value,
    });
    links.collect()
}
