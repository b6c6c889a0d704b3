//! Reads and writes the files of results and references.

use std::path::Path;

use afteraction_store::{Destination, create_folder_of, write_report_file};

use crate::error::{CaseError, Result, at};

/// Reads a file that a run has written.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(at(path))?;
    let invalid =
        |error| CaseError::Invalid { path: path.to_owned(), problem: format!("{error}; make it again") };
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(invalid)
}

/// JSON as reports and references hold it.
pub fn json_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("these types have only text keys") + "\n"
}

/// The same without absolute paths, for a report.
pub fn report_json(value: &impl serde::Serialize) -> String {
    let mut data = serde_json::json!(value);
    afteraction_analyze::hide_paths(&mut data);
    json_text(&data)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Ok(write_report_file(path, bytes)?)
}

/// Copies a file into a report. A recording stays its owner's alone.
pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    if to.extension().is_none_or(|ending| ending != "aarec") {
        return write(to, read(from)?);
    }
    create_folder_of(to)?;
    Ok(Destination::new(to).overwrite(true).private().write(read(from)?)?)
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(at(path))
}
