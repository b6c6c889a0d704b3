//! Why another format could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use afteraction_core::text::{describe, printable};
use afteraction_store::ReplayError;

/// A log, script or other text could not be read, or an export not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ExchangeError {
    #[error("cannot read {path:?}: {cause}; check the path and its permissions")]
    Read { path: PathBuf, cause: io::Error },
    /// `problem` begins with the line, where one is at fault.
    #[error("{path:?}: {}", printable(.problem))]
    Invalid { path: PathBuf, problem: String },
    #[error(
        "{path:?}: line {line} is not {encoding} text; save it as UTF-8, or name its encoding with --encoding, \
         or with `encoding` in a case, as in --encoding windows-1252"
    )]
    Undecodable { path: PathBuf, line: usize, encoding: &'static str },
    #[error(
        "{name:?} is no encoding; give a name such as windows-1252, windows-1251, shift_jis, gbk or utf-16le"
    )]
    UnknownEncoding { name: String },
    #[error(
        "none of these messages has a field {path:?} that the condition fits; `cat` without it shows their fields"
    )]
    UnknownField { path: String },
    #[error("the recording has no message type {name:?}; {remedy}")]
    UnknownType { name: String, remedy: String },
    #[error("{0}")]
    Unsupported(&'static str),
    #[error(transparent)]
    Replay(#[from] ReplayError),
}

impl ExchangeError {
    /// Parsers add the line and column to an error as it comes up. This ends that, with the file.
    pub(crate) fn in_file(path: &Path) -> impl FnOnce(anyhow::Error) -> Self {
        move |error| {
            let problem = describe(&*error);
            match error.downcast::<Self>().map_err(anyhow::Error::downcast::<ReplayError>) {
                Ok(error) => error,
                Err(Ok(error)) => error.into(),
                Err(Err(_)) => Self::Invalid { path: path.to_owned(), problem },
            }
        }
    }
}
