//! A folder that a run fills, and the next run of the same kind clears.

use std::path::{Path, PathBuf};

use crate::error::{CaseError, Result, at};
use crate::files::write;

pub(crate) const MARKER_FILE: &str = "afteraction-results.txt";

/// Removes an earlier run's subfolder and files, and marks the subfolder as a run's.
pub(crate) fn renew(out: &Path, subfolder: &Path, files: &[&str]) -> Result<()> {
    let earlier = files.iter().map(|name| out.join(name)).filter(|path| path.exists());
    earlier.into_iter().try_for_each(|path| std::fs::remove_file(&path).map_err(at(&path)))?;
    if subfolder.join(MARKER_FILE).exists() {
        std::fs::remove_dir_all(subfolder).map_err(at(subfolder))?;
    }
    write(
        &subfolder.join(MARKER_FILE),
        "The next run into this folder deletes everything beside this file.\n",
    )
}

/// Clears an earlier run's subfolder and files, but refuses to replace anything that no run made. Returns the subfolder.
pub fn claim_folder(out: &Path, subfolder: &str, files: &[&str]) -> Result<PathBuf> {
    let folder = out.join(subfolder);
    let taken = files.iter().chain([&subfolder]).find(|name| out.join(name).exists());
    if let Some(name) = taken.filter(|_| !folder.join(MARKER_FILE).exists()) {
        let problem = format!("it holds a {name:?} that no earlier run made; choose a new folder");
        return Err(CaseError::Invalid { path: out.to_owned(), problem });
    }
    renew(out, &folder, files).map(|()| folder)
}
