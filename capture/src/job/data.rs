//! Captures of data: the state, and those that a game adds.

use afteraction_compare::differing_fields;
use afteraction_core::registry::BUS_PART;
use afteraction_core::value::side_text;
use afteraction_core::{FieldDifference, State, Value, ValueError};
use serde::Serialize;

use super::error::Result;

const LISTED_DIFFERENCES: usize = 20;

/// A kind of capture that a game adds. Any closure from `&State` to a serde value is one.
///
/// Its value is stored as JSON, and both values reach [`compare`](Self::compare) as read back from that.
pub trait Capture {
    /// What to keep of this moment.
    fn take(&mut self, state: &State) -> std::result::Result<Value, ValueError>;

    /// A line for each difference that matters. By default, every field must match, numbers to within
    /// the case's `tolerance`.
    fn compare(&self, reference: &Value, actual: &Value, tolerance: f64) -> Vec<String> {
        differences(reference, actual, tolerance)
    }
}

impl<T: Serialize, F: FnMut(&State) -> T> Capture for F {
    fn take(&mut self, state: &State) -> std::result::Result<Value, ValueError> {
        Value::of(&self(state))
    }
}

/// A line for each of the first fields in which two values differ.
pub fn differences(reference: &Value, actual: &Value, tolerance: f64) -> Vec<String> {
    let fields = differing_fields(reference, actual, tolerance);
    let unlisted = fields.len().saturating_sub(LISTED_DIFFERENCES);
    let line = |FieldDifference { field, a, b, .. }| {
        format!(
            "{}: {} -> {}",
            if field.is_empty() { "value" } else { &field },
            side_text(a.as_ref()),
            side_text(b.as_ref())
        )
    };
    let listed = fields.into_iter().take(LISTED_DIFFERENCES).map(line);
    listed.chain((unlisted > 0).then(|| format!("and {unlisted} more"))).collect()
}

/// The game's own parts by name, with actors by their stable names.
pub(crate) fn state_value(state: &State) -> Result<Value> {
    Ok(state.snapshot()?.to_value(|name| name != BUS_PART)?)
}
