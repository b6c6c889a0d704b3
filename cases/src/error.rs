//! Why cases could not be run at all, as opposed to failing.

use std::io;
use std::path::{Path, PathBuf};

use afteraction_capture::{ImageError, JobError};
use afteraction_core::text::printable;
use afteraction_core::{BusError, ValueError};
use afteraction_exchange::ExchangeError;
use afteraction_store::{RecordError, ReplayError};

/// Cases could not be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum CaseError {
    #[error("cannot use {path:?}: {cause}; check the path and its permissions")]
    File { path: PathBuf, cause: io::Error },
    #[error("{path:?}: {}", printable(.problem))]
    Invalid { path: PathBuf, problem: String },
    #[error("the case {name:?} could not be run: {problem}")]
    Unrunnable { name: String, problem: String },
    #[error("the results of shard {index}/{count} are missing; give those of every shard")]
    MissingShard { index: usize, count: usize },
    #[error(
        "the results of {name:?} in {results:?} are stale: {}; run `test --out` and look at them again, or add --rerun", printable(.reason)
    )]
    Stale { results: PathBuf, name: String, reason: String },
    #[error("{}", printable(.0))]
    Game(String),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Exchange(#[from] ExchangeError),
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(transparent)]
    Value(#[from] ValueError),
}

pub(crate) type Result<T> = std::result::Result<T, CaseError>;

pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> CaseError {
    move |cause| CaseError::File { path: path.to_owned(), cause }
}

impl From<RecordError> for CaseError {
    fn from(error: RecordError) -> Self {
        Self::Replay(error.into())
    }
}

impl From<CaseError> for JobError {
    fn from(error: CaseError) -> Self {
        Self::Sink(error.into())
    }
}
