//! One line of a log in JSON Lines.

use std::collections::BTreeSet;
use std::sync::Arc;

use afteraction_core::limits::MAX_NAME_BYTES;
use afteraction_core::value::ValueTools;
use afteraction_core::{Sender, Value};
use anyhow::{Context, Result, ensure};

use crate::json::{self, take, whole_number};

const LISTED_KEYS: usize = 20;

pub(super) struct Line {
    pub tick: u64,
    pub type_name: Arc<str>,
    pub actor: Option<Arc<str>>,
    pub sender: Sender,
    pub seq: Option<u64>,
    pub cause: Option<u64>,
    pub value: Value,
}

/// Sorted keys make the same log give the same file, however its objects were written.
fn sort_keys(value: &mut Value) {
    match value {
        Value::Seq(items) => items.iter_mut().for_each(sort_keys),
        Value::Struct(fields) => {
            fields.reverse();
            fields.sort_by(|a, b| a.0.cmp(&b.0));
            fields.dedup_by(|a, b| a.0 == b.0);
            fields.iter_mut().for_each(|(_, value)| sort_keys(value));
        }
        _ => {}
    }
}

fn name(value: Value, what: &str) -> Result<Arc<str>> {
    let text = whole_number(&value)
        .filter(|_| value.as_str().is_none())
        .map_or_else(|| value.as_key().into_owned(), |number| number.to_string());
    ensure!(
        value.is_simple_key() && text.len() <= MAX_NAME_BYTES,
        "the {what} {} is not a name; give text of up to 1024 bytes",
        value.brief()
    );
    Ok(text.into())
}

pub(super) fn parse(text: &str, unused_keys: &mut BTreeSet<Arc<str>>) -> Result<Line> {
    let mut object = json::parse_line(text)?;
    ensure!(
        matches!(object, Value::Struct(_)),
        "it is not an object; write {{\"tick\": 0, \"type\": \"hit\", \"value\": {{}}}}"
    );
    let tick = json::tick(&take(&mut object, "tick").context("it has no \"tick\"; add one")?)?;
    let type_name = name(take(&mut object, "type").context("it has no \"type\"; add one")?, "type")?;
    ensure!(!type_name.is_empty(), "its \"type\" is empty; give it a name");
    let actor = take(&mut object, "actor")
        .map(|actor| name(actor, "actor"))
        .transpose()?
        .filter(|actor| !actor.is_empty());
    let has_value = matches!(&object, Value::Struct(fields) if fields.iter().any(|(key, _)| key.eq_ignore_ascii_case("value")));
    let mut line =
        Line { tick, type_name, actor, sender: Sender::Game, seq: None, cause: None, value: object };
    // Without a "value", every other key is a field, whatever its name.
    if has_value {
        let object = &mut line.value;
        let [seq, cause, peer] =
            ["seq", "cause", "peer"].map(|key| take(object, key).as_ref().and_then(whole_number));
        if take(object, "input") == Some(Value::Bool(true)) {
            line.sender = Sender::Input { peer: peer.and_then(|peer| peer.try_into().ok()).unwrap_or(0) };
        }
        let (value, _) = (take(object, "value").unwrap_or(Value::None), take(object, "sender"));
        if let Value::Struct(rest) = object {
            unused_keys.extend(
                rest.drain(..).map(|(key, _)| key).take(LISTED_KEYS.saturating_sub(unused_keys.len())),
            );
        }
        (line.seq, line.cause, line.value) = (seq, cause, value);
    }
    if line.value == Value::Struct(Vec::new()) && !has_value {
        line.value = Value::None;
    }
    sort_keys(&mut line.value);
    Ok(line)
}
