//! Remembers where each case's latest report is, so that `accept` takes what was looked at.
//!
//! The notes are in the user's cache, since a test must leave the folder of cases as it is.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::digest::digest_of;
use crate::error::{Result, at};
use crate::files::{json_text, read_json, write};
use crate::results::{CASE_RESULT_FILE, CaseResult, case_folder};

#[derive(Serialize, Deserialize)]
pub(crate) struct LastResults {
    pub folder: PathBuf,
    /// The case's name there, which depends on the folder that `test` was given.
    pub name: String,
}

fn note_of(case: &Case) -> Option<PathBuf> {
    let key = digest_of(&case.folder.canonicalize().ok()?.to_string_lossy());
    Some(dirs::cache_dir()?.join("afteraction").join("last-results").join(key))
}

fn try_remember(case: &Case, out: &Path) -> Result<()> {
    let unplaced =
        || at(out)(std::io::Error::other("this user has no cache folder, or its name is not UTF-8"));
    let folder = out.canonicalize().map_err(at(out))?;
    let note = note_of(case).filter(|_| folder.to_str().is_some()).ok_or_else(unplaced)?;
    write(&note, json_text(&LastResults { folder, name: case.name.clone() }))
}

pub(crate) fn remember(cases: &[Case], out: &Path) {
    if let Err(error) = cases.iter().try_for_each(|case| try_remember(case, out)) {
        tracing::warn!("`accept` will find these results only with --from: {error}");
    }
}

/// A report in which the case passed stays, since it may be part of one that is still to be accepted.
pub(crate) fn forget_failure(case: &Case) {
    let Ok(Some(LastResults { folder, name })) = recall(case) else { return };
    let result = read_json::<CaseResult>(&case_folder(&folder, &name).join(CASE_RESULT_FILE));
    if !result.is_ok_and(|result| result.passed) {
        // If it stays, `accept` refuses it as stale.
        let _ = note_of(case).map(std::fs::remove_file);
    }
}

pub(crate) fn recall(case: &Case) -> Result<Option<LastResults>> {
    note_of(case).filter(|note| note.exists()).map(|note| read_json(&note)).transpose()
}
