//! What is half written, so that a process that is interrupted can remove it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What has gone already, or cannot be removed, is beyond help here.
fn remove(path: &Path) {
    let _ = std::fs::remove_file(path).or_else(|_| std::fs::remove_dir_all(path));
}

/// While this lives, [`discard_unfinished`] removes a file or folder.
pub struct Unfinished(PathBuf);

impl Unfinished {
    /// Marks it. A device or a link is left alone, since this process did not make it.
    pub fn mark(path: &Path) -> Self {
        if path.symlink_metadata().is_ok_and(|it| it.is_file() || it.is_dir()) {
            unfinished().push(path.to_owned());
        }
        Self(path.to_owned())
    }

    /// Removes it now.
    pub fn discard(self) {
        if unfinished().contains(&self.0) {
            remove(&self.0);
        }
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// For a process that is about to exit without unwinding.
pub fn discard_unfinished() {
    unfinished().drain(..).for_each(|path| remove(&path));
}
