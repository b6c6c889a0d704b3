//! Names and creates the files of a recording.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_store::RecordError;

use crate::Result;

pub(crate) fn create(path: &Path, overwrite: bool) -> Result<File> {
    let created = if overwrite { File::create(path) } else { File::create_new(path) };
    created.map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists => RecordError::Exists { path: path.to_owned() },
        _ => RecordError::Create { path: path.to_owned(), cause: Arc::new(cause) },
    })
}

/// The `number`th of the series `NAME`, `NAME_0002`, ...
pub fn numbered_path(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("_{number:04}"));
    let numbered = path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default());
    if number <= 1 { path.to_owned() } else { numbered }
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
