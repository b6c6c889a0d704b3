//! Names and creates the files of a recording, which only their owner may read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_store::disk::{OutputFile, remove_file};
use afteraction_store::{Destination, RecordError, ReplayError, numbered_path, remove_later_parts};

use crate::error::Result;

/// What the store has said of an output, in the recorder's terms.
pub(crate) fn refusal(path: &Path) -> impl FnOnce(ReplayError) -> RecordError {
    move |error| match error {
        ReplayError::Exists { path } => RecordError::Exists { path },
        ReplayError::Busy { path } => RecordError::Busy { path },
        ReplayError::Write { path, cause } => RecordError::Create { path, cause },
        other => RecordError::Create { path: path.to_owned(), cause: Arc::new(std::io::Error::other(other)) },
    }
}

/// Creates a file that must not exist yet.
pub(crate) fn create(path: &Path) -> Result<OutputFile> {
    Destination::new(path).private().create_in_place().map_err(refusal(path))
}

/// Creates the first file of a run, and sees to it that no part of an earlier run is left beside it.
pub(crate) fn create_first(path: &Path, overwrite: bool, is_split: bool) -> Result<OutputFile> {
    let destination = Destination::new(path).overwrite(overwrite).private();
    if overwrite || is_split {
        remove_later_parts(&destination, is_split).map_err(refusal(path))?;
    }
    destination.create_in_place().map_err(refusal(path))
}

/// Creates a crash tail. What has its name is removed, and not written to, since it may be a link.
pub(crate) fn create_tail(path: &Path) -> Result<OutputFile> {
    remove_file(path)?;
    create(path)
}

/// Makes a file under the first free name of the series, from the `first`th on.
pub(crate) fn under_next_name<T>(
    path: &Path,
    first: usize,
    mut make: impl FnMut(&Path) -> Result<T>,
) -> Result<(T, PathBuf)> {
    let mut number = first;
    loop {
        let candidate = numbered_path(path, number);
        match make(&candidate) {
            Err(RecordError::Exists { .. }) => number += 1,
            made => return made.map(|made| (made, candidate)),
        }
    }
}
