//! Why play could not be generated, as opposed to finding something.

use afteraction_capture::ImageError;
use afteraction_cases::CaseError;
use afteraction_core::text::printable;
use afteraction_core::{BusError, ValueError};
use afteraction_exchange::ExchangeError;
use afteraction_store::{RecordError, ReplayError};

/// Bots, a model or the minimiser could not be run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum PlaytestError {
    #[error("{}", printable(.0))]
    Game(String),
    #[error(transparent)]
    Exchange(#[from] ExchangeError),
    #[error(transparent)]
    Report(#[from] CaseError),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(transparent)]
    Value(#[from] ValueError),
}

pub(crate) type Result<T> = std::result::Result<T, PlaytestError>;

impl From<RecordError> for PlaytestError {
    fn from(error: RecordError) -> Self {
        Self::Replay(error.into())
    }
}
