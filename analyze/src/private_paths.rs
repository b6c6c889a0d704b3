//! Keeps absolute paths out of reports, which are made to be passed on.

use afteraction_core::paths::without_absolute_paths;
use afteraction_store::report_base;
use serde_json::Value;

/// Cuts each absolute path in the texts of a report's data.
pub fn hide_paths(data: &mut Value) {
    fn hide(value: &mut Value, base: Option<&str>) {
        match value {
            Value::String(text) => *text = without_absolute_paths(text, base).into_owned(),
            Value::Array(items) => items.iter_mut().for_each(|item| hide(item, base)),
            Value::Object(entries) => entries.values_mut().for_each(|entry| hide(entry, base)),
            _ => {}
        }
    }
    hide(data, report_base().as_deref());
}
