//! Why many recordings could not be gone through. One that cannot be read is a result, and no error.

use std::io;
use std::path::{Path, PathBuf};

use afteraction_cases::CaseError;
use afteraction_store::ReplayError;

/// Many recordings could not be gone through.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum FleetError {
    #[error("{text:?} is no date; write 2026-03-14, or 2026-03-14T18:00Z")]
    BadDate { text: String },
    #[error(
        "the filter leaves none of the {count} recordings; `info` on the folder shows their dates and keys"
    )]
    NoneChosen { count: u64 },
    #[error("{path:?} holds files that no triage made; choose a new folder")]
    ForeignFolder { path: PathBuf },
    #[error("{path:?} is in use by another triage; wait for it, or choose another folder")]
    Busy { path: PathBuf },
    #[error("cannot use {path:?}: {cause}")]
    File { path: PathBuf, cause: io::Error },
    #[error("the game cannot be run in a process of its own: {0}")]
    Child(io::Error),
    #[error(transparent)]
    Report(#[from] CaseError),
    #[error(transparent)]
    Replay(#[from] ReplayError),
}

pub(crate) type Result<T> = std::result::Result<T, FleetError>;

pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> FleetError {
    move |cause| FleetError::File { path: path.to_owned(), cause }
}
