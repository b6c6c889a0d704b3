//! Why two recordings of poses could not be compared.

use std::path::PathBuf;

use afteraction_store::ReplayError;

/// Poses could not be compared. A difference is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoseDiffError {
    /// A recording does not hold poses.
    #[error("{path:?} cannot be compared as poses: {problem}")]
    NotPoses {
        /// Its file.
        path: PathBuf,
        /// What is wrong, and the remedy.
        problem: String,
    },
    /// A tolerance makes no sense.
    #[error("the tolerance for {pattern:?}: {problem}")]
    Tolerance {
        /// The joints that it is for.
        pattern: String,
        /// What is wrong, and the remedy.
        problem: String,
    },
    /// A recording could not be read.
    #[error(transparent)]
    Replay(#[from] ReplayError),
}

pub(super) type Result<T> = std::result::Result<T, PoseDiffError>;
