//! Why the viewer could not start or go on.

use std::io;
use std::net::IpAddr;
use std::path::PathBuf;

use afteraction_store::ReplayError;

/// The viewer could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ViewerError {
    #[error("{path:?} has ticks past 2^53, which a browser cannot count; use `cat`")]
    TooLate { path: PathBuf },
    #[error("port {port} is in use; choose another with --port, or --port 0 for any free one")]
    PortInUse { port: u16 },
    #[error("cannot serve on port {port} of {host}: {cause}; check --host and --port")]
    Bind { host: IpAddr, port: u16, cause: io::Error },
    #[error("the viewer's server has stopped: {0}")]
    Stopped(io::Error),
    #[error("the page would hold more than {limit} {what}; choose fewer ticks with --from and --to")]
    PageTooLarge { limit: usize, what: &'static str },
    #[error("the page would have no ticks; make it end after it starts")]
    EmptyPage,
    #[error("the page cannot be made: {reason}")]
    Page { reason: String },
    #[error(transparent)]
    Replay(#[from] ReplayError),
}
