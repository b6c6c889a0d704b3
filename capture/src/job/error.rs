//! Why a job could not be done.

use afteraction_core::text::printable;
use afteraction_core::{BusError, ValueError};
use afteraction_store::ReplayError;

use crate::{ImageError, PoseError};

/// A capture job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum JobError {
    #[error("{}", printable(.0))]
    Game(String),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Pose(#[from] PoseError),
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(transparent)]
    Value(#[from] ValueError),
    /// What takes the captures has failed.
    #[error(transparent)]
    Sink(Box<dyn std::error::Error + Send + Sync>),
}

pub(super) type Result<T> = std::result::Result<T, JobError>;
