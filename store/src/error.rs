//! Why a recording could not be read, edited or replayed.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use afteraction_core::text::printable;
use afteraction_core::{BusError, ValueError};
use afteraction_format::{Crash, FormatError};

use crate::RecordError;

/// A recording could not be read, edited or replayed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum ReplayError {
    #[error("nothing stands at {path:?} in any of these states; {remedy}")]
    UnknownPath { path: String, remedy: String },
    #[error("{path:?} holds only values such as {}, which its condition can never meet; name a field below it, or another value", afteraction_core::text::printable(.value))]
    Misfit { path: String, value: String },
    #[error("cannot read {path:?}: {cause}; check the path and its permissions")]
    Read { path: PathBuf, cause: Arc<io::Error> },
    #[error("cannot write {path:?}: {cause}; check that its folder exists and has room")]
    Write { path: PathBuf, cause: Arc<io::Error> },
    #[error("cannot write {path:?}: {flaw}; choose another name")]
    BadName { path: PathBuf, flaw: String },
    #[error("{path:?} exists; choose another name, or allow overwriting")]
    Exists { path: PathBuf },
    #[error("{path:?} is the file being read; choose another name")]
    OutputIsInput { path: PathBuf },
    #[error("{path:?} is being written by another recorder or program; wait for it, or choose another name")]
    Busy { path: PathBuf },
    #[error(
        "{path:?} is in object storage, which this program does not read; build it with the feature `s3`, and outside `launch` call `fleet::enable_s3`"
    )]
    NoObjectStorage { path: PathBuf },
    #[error(
        "{path:?} is in object storage, where nothing is written; write to a local file, and upload that"
    )]
    RemoteOutput { path: PathBuf },
    #[error("{path:?} holds no recording; their names end in .aarec")]
    NoRecordings { path: PathBuf },
    #[error("{path:?} is empty; record it again")]
    Empty { path: PathBuf },
    #[error("{path:?} cannot be read: {cause}")]
    Unreadable { path: PathBuf, cause: FormatError },
    #[error("{path:?} is damaged at {}: {cause}; `afteraction recover` saves the rest", ticks_text(.ticks))]
    Damaged { path: PathBuf, ticks: Range<u64>, cause: FormatError },
    #[error("the recording lacks {}, which it lost to damage; go on from a later keyframe", ticks_text(.ticks))]
    Gap { ticks: Range<u64> },
    #[error("tick {tick} is outside the recording; choose one from {start} to {end}")]
    OutOfRange { tick: u64, start: u64, end: u64 },
    #[error("the end (tick {end}) is before the start (tick {start}); swap them")]
    Backwards { start: u64, end: u64 },
    #[error("there is no tag named {name:?}; {remedy}")]
    UnknownTag { name: String, remedy: String },
    #[error("{text:?} is not a position; write a tick (120), a time (1m30s, 1:30, 2.5s, 250ms) or tag:NAME")]
    BadPosition { text: String },
    #[error("this is a recording of {recorded:?}, not of {given:?}; replay it with that game")]
    WrongGame { recorded: String, given: String },
    #[error("the message {name:?} of tick {tick} cannot be read: {cause}")]
    Message { name: String, tick: u64, cause: ValueError },
    #[error("the game crashed in tick {}: {}", .0.tick, crash_text(.0))]
    Crashed(Crash),
    #[error("the check cannot run the game again: {}", printable(.cause))]
    FreshProcess { cause: String },
    #[error("{0}")]
    Unsupported(&'static str),
    #[error(transparent)]
    Bus(#[from] BusError),
    #[error(transparent)]
    Record(#[from] RecordError),
}

pub(crate) type Result<T> = std::result::Result<T, ReplayError>;

/// A range of ticks in words. An empty one stands for a moment.
pub fn ticks_text(ticks: &Range<u64>) -> String {
    match ticks.end.saturating_sub(ticks.start) {
        0 | 1 => format!("tick {}", ticks.start),
        _ => format!("ticks {} to {}", ticks.start, ticks.end - 1),
    }
}

/// A crash's message and place, safe for a terminal.
pub fn crash_text(crash: &Crash) -> String {
    let location = crash.location.as_ref().map(|location| format!(" (at {})", printable(location)));
    format!("{}{}", printable(&crash.message), location.unwrap_or_default())
}
