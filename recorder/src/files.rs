//! Names and creates the files of a recording.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_store::{Destination, RecordError, ReplayError, numbered_path};

use crate::error::Result;

pub(crate) fn create(path: &Path, overwrite: bool) -> Result<File> {
    let refused = |cause| RecordError::Create { path: path.to_owned(), cause };
    Destination::new(path).overwrite(overwrite).create_in_place().map_err(|error| match error {
        ReplayError::Exists { path } => RecordError::Exists { path },
        ReplayError::Busy { path } => RecordError::Busy { path },
        ReplayError::Write { cause, .. } => refused(cause),
        other => refused(Arc::new(std::io::Error::other(other))),
    })
}

/// Creates the first free file of the series, from the `first`th on.
pub(crate) fn create_next(path: &Path, first: usize) -> Result<(File, PathBuf)> {
    let mut number = first;
    loop {
        let candidate = numbered_path(path, number);
        match create(&candidate, false) {
            Err(RecordError::Exists { .. }) => number += 1,
            created => return created.map(|file| (file, candidate)),
        }
    }
}
