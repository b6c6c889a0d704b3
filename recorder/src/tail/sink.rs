//! Where a crash tail's records go, and what follows if they cannot.

use std::io;
use std::path::{Path, PathBuf};

use afteraction_store::RecordError;
use afteraction_store::disk::remove_file;

use super::file::TailFile;
use crate::error::Result;
use crate::files;
use crate::ring::{StoredTail, warn_of_memory_only};

pub(crate) enum TailPlace {
    /// Beside a recording, which ends if the tail cannot be written.
    BesideFile(PathBuf),
    /// In a ring's folder. The ring goes on without it.
    InRing(PathBuf),
    /// In a ring's storage, and the same.
    InStorage(StoredTail),
}

pub(super) enum TailSink {
    File { file: TailFile, path: PathBuf, is_needed: bool },
    Stored(StoredTail),
}

impl TailSink {
    /// There is none if a ring has to do without.
    pub fn open(place: TailPlace) -> Result<Option<Self>> {
        let (path, is_needed) = match place {
            TailPlace::BesideFile(path) => (path, true),
            TailPlace::InRing(path) => (path, false),
            TailPlace::InStorage(tail) => return Ok(Some(Self::Stored(tail))),
        };
        match files::create_tail(&path) {
            Ok(file) => Ok(Some(Self::File { file: TailFile::new(file), path, is_needed })),
            Err(error) => do_without(&path, is_needed, error).map(|()| None),
        }
    }

    pub fn append(&mut self, records: &[u8], tick: u64, written_until: u64) -> io::Result<()> {
        match self {
            Self::File { file, .. } => file.append(records, tick, written_until),
            Self::Stored(tail) => tail.append(records, tick, written_until),
        }
    }

    /// A tail that has stopped is removed, since it would make a reader think that the run stopped there too.
    pub fn give_up(self, error: RecordError) -> Result<()> {
        match self {
            Self::File { file, path, is_needed } => {
                drop(file);
                do_without(&path, is_needed, error)
            }
            Self::Stored(mut tail) => {
                tail.forget_until(u64::MAX);
                warn_of_memory_only(&error);
                Ok(())
            }
        }
    }
}

fn do_without(path: &Path, is_needed: bool, error: RecordError) -> Result<()> {
    let _ = remove_file(path);
    if is_needed {
        return Err(error);
    }
    warn_of_memory_only(&error);
    Ok(())
}
