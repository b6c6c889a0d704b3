//! The name of an export's column. It follows from the field's path alone, and leads back to it.

use std::borrow::Cow;

use afteraction_core::steps::{name_of, step_for};

/// The first columns of every export.
pub(crate) const ENVELOPE: [&str; 7] = ["tick", "seq", "type", "actor", "cause", "input", "sender"];
/// The last column of a Parquet export.
pub(crate) const RECORDING: &str = "recording";
/// The column of a message that is one number, text or list.
pub(crate) const VALUE: &str = "value";
/// What a field gets in front if its name is taken.
pub(crate) const PREFIX: &str = "value.";

/// The step to a tuple's first item. A key spelt so is escaped, since it would turn its object into a list.
pub(crate) const FIRST_ITEM: &str = "0";

pub(crate) fn step_of_field(name: &str) -> Cow<'_, str> {
    match name {
        FIRST_ITEM => r"\0".into(),
        r"\0" => r"\\0".into(),
        _ => step_for(name),
    }
}

pub(crate) fn field_of_step(step: &str) -> Cow<'_, str> {
    if step == r"\0" { FIRST_ITEM.into() } else { name_of(step) }
}

/// Databases take names in any letter case.
fn is_taken(path: &str) -> bool {
    let rest = path.trim_start_matches(PREFIX);
    ["", VALUE].contains(&rest)
        || ENVELOPE.iter().chain([&RECORDING]).any(|own| own.eq_ignore_ascii_case(rest))
}

/// The column of a path, or of the message as a whole.
pub(crate) fn column_of(path: Option<&str>) -> String {
    match path {
        None => VALUE.to_owned(),
        Some(path) if is_taken(path) => format!("{PREFIX}{path}"),
        Some(path) => path.to_owned(),
    }
}

/// What [`column_of`] was given.
pub(crate) fn path_of(column: &str) -> Option<&str> {
    let path = column.strip_prefix(PREFIX).filter(|path| is_taken(path)).unwrap_or(column);
    (column != VALUE).then_some(path)
}

/// Whether a header is that of an export.
pub(crate) fn is_export(columns: &[impl AsRef<str>]) -> bool {
    ENVELOPE.iter().all(|own| columns.iter().any(|column| column.as_ref() == *own))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_has_a_column_of_its_own() {
        let paths = ["x", "Tick", "value", "value.x", "value.tick", "value.value", "", "value."];
        for path in paths.map(Some).into_iter().chain([None]) {
            assert_eq!(path_of(&column_of(path)), path);
        }
        assert_eq!(["Tick", "value.x"].map(|path| column_of(Some(path))), ["value.Tick", "value.x"]);
    }
}
