//! Fills in a template, escaping as the file's ending asks.

use std::path::Path;

use afteraction_core::text::printable;
use minijinja::value::Serde;

use crate::error::{CaseError, Result};
use crate::files::write;

/// Escapes the control characters that XML cannot hold at all.
fn make_printable(value: &mut serde_json::Value) {
    match value {
        serde_json::Value::String(text) => {
            *text = text
                .split('\n')
                .map(printable)
                .collect::<Vec<_>>()
                .join("\n")
                .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        }
        serde_json::Value::Array(items) => items.iter_mut().for_each(make_printable),
        serde_json::Value::Object(entries) => entries.values_mut().for_each(make_printable),
        _ => {}
    }
}

/// Writes a page of a report.
pub fn render_page(path: &Path, template: &str, mut data: serde_json::Value) -> Result<()> {
    afteraction_analyze::hide_paths(&mut data);
    make_printable(&mut data);
    let mut templates = minijinja::Environment::new();
    templates.add_filter("short", |value: minijinja::Value| match f64::try_from(value.clone()) {
        Ok(number) => ((number * 1e4).round() / 1e4).to_string(),
        Err(_) => value.as_str().unwrap_or("none").to_owned(),
    });
    templates.add_filter("length", |list: minijinja::Value| list.len());
    templates.add_filter("file_name", |text: &str| afteraction_store::file_name(text));
    templates.add_filter("tenths", |number: f64| ((number * 10.0).round() / 10.0).to_string());
    templates.add_filter("percent", |share: f64| format!("{:.1}%", share * 100.0));
    let text = templates.render_named_str(&path.to_string_lossy(), template, Serde(&data));
    let invalid = |error| CaseError::Invalid {
        path: path.to_owned(),
        problem: format!("{error}; run the tests again"),
    };
    write(path, text.map_err(invalid)?)
}
