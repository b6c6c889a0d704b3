//! Files that are either whole or not there, also when the process is interrupted.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::error::{ReplayError, Result};

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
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
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

/// For a process that is about to exit without unwinding.
pub fn discard_unfinished() {
    for path in unfinished().drain(..) {
        let _ = std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path));
    }
}

/// A file that appears under its name only when it is whole.
pub struct NewFile {
    file: NamedTempFile,
    path: PathBuf,
    overwrite: bool,
    _unfinished: Unfinished,
}

pub(crate) fn write_error(path: &Path) -> impl FnOnce(io::Error) -> ReplayError {
    move |cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => ReplayError::Exists { path: path.to_owned() },
        _ => ReplayError::Write { path: path.to_owned(), cause: Arc::new(cause) },
    }
}

impl NewFile {
    /// Begins a file beside where it will be.
    pub fn create(path: &Path, overwrite: bool) -> Result<Self> {
        let existing = path.metadata().ok();
        match &existing {
            Some(_) if !overwrite => return Err(ReplayError::Exists { path: path.to_owned() }),
            Some(existing) if !existing.is_file() => {
                Err(write_error(path)(io::Error::other("it is not a regular file")))?
            }
            _ => {}
        }
        // Following a link first replaces the file, not the link.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
        let file = file.map_err(|error| write_error(&path)(error.kind().into()))?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions()).map_err(write_error(&path))?;
        }
        Ok(Self { _unfinished: Unfinished::mark(file.path()), file, path, overwrite })
    }

    /// Gives it its name.
    pub fn keep(self) -> Result<()> {
        self.file.as_file().sync_data().map_err(write_error(&self.path))?;
        let temporary = self.file.into_temp_path();
        // On Windows, only the standard library's rename replaces a file that a viewer has open.
        let kept = match self.overwrite {
            true => std::fs::rename(&temporary, &self.path),
            false => temporary.persist_noclobber(&self.path).map_err(|error| error.error),
        };
        kept.map_err(write_error(&self.path))
    }
}

impl io::Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
