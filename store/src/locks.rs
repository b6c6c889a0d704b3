//! Keeps other writers from a file, and lets readers in.
//!
//! A lock on Windows would keep out readers too. There, a writer opens its file without sharing the right to write.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use same_file::Handle;

use crate::error::{ReplayError, Result};
use crate::host::{Deadline, pause};
use crate::output::write_error;

/// Long enough for other edits of a file to finish, and short enough to refuse a live recording promptly.
const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_millis(2);
const WINDOWS_SHARING_VIOLATION: i32 = 32;

/// What [`lock_at`] needs of the way in which a file is opened.
#[cfg(windows)]
pub(crate) fn lockable(options: &mut OpenOptions) -> &mut OpenOptions {
    const SHARE_READ_AND_DELETE: u32 = 1 | 4;
    std::os::windows::fs::OpenOptionsExt::share_mode(options.write(true), SHARE_READ_AND_DELETE)
}

#[cfg(not(windows))]
pub(crate) fn lockable(options: &mut OpenOptions) -> &mut OpenOptions {
    options
}

pub(crate) fn is_regular(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Opens and locks whichever file has a name. A writer that held the lock may have put another in its place.
pub(crate) fn lock_at(path: &Path, open: impl Fn() -> io::Result<File>) -> Result<File> {
    let deadline = Deadline::after(PATIENCE);
    while !deadline.has_passed() {
        match open() {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION) => {
                pause(RETRY_AFTER)
            }
            Err(error) => return Err(write_error(path)(error)),
            Ok(file) if !is_regular(&file) => return Ok(file),
            Ok(file) if wait_for_lock(&file, path, deadline) && is_still_at(&file, path) => return Ok(file),
            Ok(_) => {}
        }
    }
    Err(ReplayError::Busy { path: path.to_owned() })
}

/// Returns whether the file may be written.
fn wait_for_lock(file: &File, path: &Path, deadline: Deadline) -> bool {
    if cfg!(windows) {
        return true;
    }
    while !deadline.has_passed() {
        match file.try_lock() {
            Ok(()) => return true,
            Err(TryLockError::WouldBlock) => pause(RETRY_AFTER),
            Err(TryLockError::Error(cause)) => {
                tracing::debug!("{path:?} is written without a lock, which its file system refuses: {cause}");
                return true;
            }
        }
    }
    false
}

fn is_still_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    matches!((open, Handle::from_path(path)), (Ok(open), Ok(named)) if open == named)
}
