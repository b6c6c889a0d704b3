//! Turns the rings that killed runs have left into files.

use std::path::{Path, PathBuf};

use afteraction_store::{Recording, intact, numbered_paths, open_quietly, ring_path, segment_paths};

use super::folder;
use crate::error::Result;
use crate::files;

/// Saves each as the dump that it would have become, and returns those files.
pub(crate) fn save_leftovers(ring: &Path) -> Vec<PathBuf> {
    let folders = [ring_path(ring)].into_iter().chain(numbered_paths(ring, "ring"));
    // One without segments may be another game's, which has yet to lock it.
    let used = folders.filter(|folder| !segment_paths(folder).is_empty());
    let saved = used.filter_map(|folder| {
        let warn = |error: &_| tracing::warn!("an earlier run's ring buffer stays in {folder:?}: {error}");
        save(&folder, ring).inspect_err(warn).ok()?
    });
    saved.collect()
}

fn save(folder: &Path, ring: &Path) -> Result<Option<PathBuf>> {
    let Some(lock) = folder::lock(folder)? else { return Ok(None) };
    let left = open_quietly(folder).and_then(|left| intact(&left)).map_err(files::refusal(folder))?;
    let recover = |path: &Path| Recording::recover(folder, path, false).map_err(files::refusal(path));
    let saved = (left.start() < left.end()).then(|| files::under_next_name(ring, 1, recover)).transpose()?;
    drop(left);
    let saved = saved.map(|(_, path)| path);
    if let Some(path) = &saved {
        tracing::warn!("an earlier run ended without closing its ring buffer, which is now {path:?}");
    }
    if let Err(error) = folder::remove(folder, lock) {
        tracing::warn!("{folder:?} is no longer needed, but could not be removed: {error}");
    }
    Ok(saved)
}
