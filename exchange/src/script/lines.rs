//! The rows of a script in JSON Lines.

use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Context, Result, bail};

use super::row::{Row, When};
use crate::json::{self, take};
use crate::numbers::{DecimalMark, Spelling};

pub(super) fn rows(text: &str) -> Result<Vec<Row>> {
    let lines = text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty());
    lines
        .filter_map(|(text, line)| row(text.trim(), line).with_context(|| format!("line {line}")).transpose())
        .collect()
}

/// Derived messages are passed over, so that the whole of `cat --json` is a script too.
fn row(text: &str, line: usize) -> Result<Option<Row>> {
    let object = &mut json::parse_line(text)?;
    if take(object, "input") == Some(Value::Bool(false)) {
        return Ok(None);
    }
    let when = match (take(object, "tick"), take(object, "time")) {
        (Some(tick), _) => When::Tick(json::tick(&tick)?),
        (None, Some(time)) => When::from_seconds(&time.as_key(), Spelling::new(DecimalMark::Point))?,
        (None, None) => bail!("it has no \"tick\" or \"time\"; add one"),
    };
    let peer = take(object, "peer").map_or(Some(0), |peer| json::whole_number(&peer)?.try_into().ok());
    let mut text_at = |key| take(object, key).map(|value| value.as_key().into_owned());
    let (type_name, actor) = (text_at("type"), text_at("actor"));
    let readings = match take(object, "value") {
        Some(value) => vec![value],
        None => vec![object.clone(), Value::Unit, Value::None],
    };
    Ok(Some(Row {
        line,
        when,
        type_name,
        actor,
        peer: peer.context("the peer is not a whole number from 0 up")?,
        readings,
    }))
}
