//! Finds the cases in a folder.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::case::CASE_FILE;
use crate::error::{CaseError, Result, at};

/// The names and folders of the cases in or below a folder, by name.
pub(crate) fn find(root: &Path) -> Result<Vec<(String, PathBuf)>> {
    if root.join(CASE_FILE).is_file() {
        let whole_path = root.canonicalize().map_err(at(root))?;
        let name = whole_path.file_name().unwrap_or_default().to_string_lossy();
        return Ok(vec![(name.into_owned(), root.to_owned())]);
    }
    let mut found = Vec::new();
    let mut entries = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(|error| CaseError::File {
            path: error.path().unwrap_or(root).to_owned(),
            cause: error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop")),
        })?;
        if !entry.path().join(CASE_FILE).is_file() {
            continue;
        }
        if entry.file_type().is_dir() {
            entries.skip_current_dir();
        }
        let below_root = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let steps: Vec<_> = below_root.iter().map(|step| step.to_string_lossy()).collect();
        found.push((steps.join("/"), entry.into_path()));
    }
    found.sort();
    Ok(found)
}
