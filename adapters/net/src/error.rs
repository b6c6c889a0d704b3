//! Why a connection could not be made or go on.

use std::io;

use afteraction_core::BusError;
use afteraction_core::text::printable;
use afteraction_store::{RecordError, ReplayError};

/// Something could not be done. What a peer does wrong is no error here: it is dropped, or refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// A port could not be opened.
    #[error("cannot listen on {address}: {cause}; check the address, and that nothing else has the port")]
    Listen {
        /// What was tried.
        address: std::net::SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// A server could not be reached.
    #[error("cannot connect to {address}: {cause}; check the address, and that the server is running")]
    Connect {
        /// What was tried.
        address: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Encryption could not be set up, for this reason.
    #[error("TLS cannot be set up: {0}")]
    Tls(String),
    /// The connection has ended, for this reason.
    #[error("disconnected: {}", printable(.0))]
    Disconnected(String),
    /// A request or a setting was refused, for this reason.
    #[error("{}", printable(.0))]
    Refused(String),
    /// The folder in which servers settle who serves could not be used.
    #[error(
        "the witness {folder:?} cannot be used: {cause}; give the server and its standby one folder that both can write"
    )]
    Witness {
        /// What was tried.
        folder: std::path::PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another server has gone on without this one, which must stop.
    #[error("another server has gone on without this one ({}); start this one again as its standby", printable(.0))]
    Replaced(String),
    /// The game has failed.
    #[error(transparent)]
    Bus(#[from] BusError),
    /// A recording could not be written.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// A recording could not be read.
    #[error(transparent)]
    Replay(#[from] ReplayError),
}

pub(crate) type Result<T> = std::result::Result<T, NetError>;

pub(crate) fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(NetError::Refused(reason.into()))
}
