//! Captures of data: the state, and those that a game adds.

use std::ops::ControlFlow;

use afteraction_core::text::side;
use afteraction_core::value::for_each_difference;
use afteraction_core::{State, Value, ValueError, driver};
use serde::Serialize;

use crate::error::Result;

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

pub(crate) fn differences(reference: &Value, actual: &Value, tolerance: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let _ = for_each_difference(reference, actual, false, &mut |field, a, b| {
        let numbers = a.and_then(Value::as_f64).zip(b.and_then(Value::as_f64));
        if tolerance == 0.0 || numbers.is_none_or(|(a, b)| (a - b).abs() > tolerance) {
            lines.push(format!(
                "{}: {} -> {}",
                if field.is_empty() { "value" } else { field },
                side(a),
                side(b)
            ));
        }
        if lines.len() < LISTED_DIFFERENCES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    lines
}

/// The game's own parts by name, with actors by their stable names.
pub(crate) fn state_value(state: &State) -> Result<Value> {
    Ok(driver::named_state(&state.snapshot()?, |name| name != driver::BUS_PART)?)
}
