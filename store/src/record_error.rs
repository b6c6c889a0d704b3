//! Why a recording could not begin or go on.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use afteraction_core::{BusError, ValueError};
use afteraction_format::FormatError;

/// A recording could not begin, or ended early. The game goes on, and what was written stays readable.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum RecordError {
    #[error("{path:?} exists; choose another name, or allow overwriting")]
    Exists { path: PathBuf },
    #[error("{path:?} is being written by another recorder or program; wait for it, or choose another name")]
    Busy { path: PathBuf },
    #[error("cannot create {path:?}: {cause}; check that its folder exists and is writable")]
    Create { path: PathBuf, cause: Arc<io::Error> },
    #[error("writing the recording failed: {cause}; free some space or record elsewhere")]
    Write { cause: Arc<io::Error> },
    #[error("the message {name:?} of tick {tick} cannot be stored: {cause}")]
    Message { name: String, tick: u64, cause: ValueError },
    #[error("tick {tick} cannot be stored: {cause}; send less at once, or make large data an asset")]
    Format { tick: u64, cause: FormatError },
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(
        "the recording's tags would take over 256 MiB; shorten their descriptions, or split the recording"
    )]
    TooManyTags,
    #[error("the recorder is idle; start it first")]
    Idle,
    #[error("{0}")]
    Unsupported(&'static str),
    #[error("the recorder panicked while storing a value: {message}; fix that type's Serialize")]
    Panicked { message: String },
}

impl From<io::Error> for RecordError {
    fn from(cause: io::Error) -> Self {
        Self::Write { cause: Arc::new(cause) }
    }
}
