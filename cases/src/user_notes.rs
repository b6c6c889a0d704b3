//! Remembers where each case's latest report is, and what was rejected, so that `accept` keeps to what a person saw and said.
//!
//! The notes are in the user's cache, since a test must leave the folder of cases as it is.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::digest::digest_of;
use crate::error::{Result, at};
use crate::files::{json_text, read_json, write};
use crate::results::{CASE_RESULT_FILE, CaseResult, case_folder};

const LAST_RESULTS: &str = "last-results";
const REJECTED: &str = "rejected";

#[derive(Serialize, Deserialize)]
pub(crate) struct LastResults {
    pub folder: PathBuf,
    /// The case's name there, which depends on the folder that `test` was given.
    pub name: String,
}

fn note_of(case: &Case, kind: &str) -> Option<PathBuf> {
    let key = digest_of(&case.folder.canonicalize().ok()?.to_string_lossy());
    Some(dirs::cache_dir()?.join("afteraction").join(kind).join(key))
}

fn try_remember(case: &Case, out: &Path) -> Result<()> {
    let unplaced =
        || at(out)(std::io::Error::other("this user has no cache folder, or its name is not UTF-8"));
    let folder = out.canonicalize().map_err(at(out))?;
    let note = note_of(case, LAST_RESULTS).filter(|_| folder.to_str().is_some()).ok_or_else(unplaced)?;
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
        let _ = note_of(case, LAST_RESULTS).map(std::fs::remove_file);
    }
}

pub(crate) fn recall(case: &Case) -> Result<Option<LastResults>> {
    note_of(case, LAST_RESULTS).filter(|note| note.exists()).map(|note| read_json(&note)).transpose()
}

/// The keys of the changes that were rejected, in whatever report.
pub(crate) fn rejected(case: &Case) -> Result<BTreeSet<String>> {
    note_of(case, REJECTED).filter(|note| note.exists()).map_or(Ok(BTreeSet::new()), |note| read_json(&note))
}

pub(crate) fn set_rejected(case: &Case, key: String, is_rejected: bool) -> Result<()> {
    let mut keys = rejected(case)?;
    let has_changed = if is_rejected { keys.insert(key) } else { keys.remove(&key) };
    match note_of(case, REJECTED).filter(|_| has_changed).map(|note| write(&note, json_text(&keys))) {
        Some(Err(error)) if is_rejected => {
            tracing::warn!("the rejection holds only for this report: {error}")
        }
        Some(written) => written?,
        None => {}
    }
    Ok(())
}
