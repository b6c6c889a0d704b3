//! Why cases could not be run at all, as opposed to failing.

use std::io;
use std::path::{Path, PathBuf};

use afteraction_capture::{ImageError, PoseError};
use afteraction_core::text::printable;
use afteraction_core::{BusError, ValueError};
use afteraction_store::{RecordError, ReplayError};

/// Cases could not be read or run.
#[derive(Debug, thiserror::Error)]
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
}

pub(crate) type Result<T> = std::result::Result<T, CaseError>;

pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> CaseError {
    move |cause| CaseError::File { path: path.to_owned(), cause }
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, bytes))
        .map_err(at(path))
}

pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(at(path))?;
    let invalid =
        |error| CaseError::Invalid { path: path.to_owned(), problem: format!("{error}; make it again") };
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(invalid)
}

pub(crate) fn json_text(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("these types have only text keys") + "\n"
}

/// That of a byte, counted from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// Reads TOML, with the file and line in its errors.
pub fn parse_toml<T: serde::de::DeserializeOwned>(text: &str, path: &Path) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        CaseError::Invalid { path: path.to_owned(), problem: format!("line {line}: {}", error.message()) }
    })
}

impl From<RecordError> for CaseError {
    fn from(error: RecordError) -> Self {
        Self::Replay(error.into())
    }
}
