//! Reads what is intact in a damaged recording, and says what is not.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use afteraction_core::text::printable;
use afteraction_format::{BlockEntry, BlockKind, FormatError};

use crate::edit::NewRecording;
use crate::error::{ReplayError, Result, ticks_text};
use crate::recording::Contents;
use crate::source::Source;
use crate::{Recording, tail};

/// What [`Recording::recover`] saved, and what it could not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recovery {
    /// The new recording.
    pub recording: Recording,
    /// Each damaged stretch of the old one.
    pub losses: Vec<Loss>,
}

/// Something that a damaged recording has lost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What it was: `ticks`, `keyframe`, `tag` and so on.
    pub what: &'static str,
    /// Its ticks; empty for a moment.
    pub ticks: Range<u64>,
    /// How the damage showed.
    pub cause: String,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (ticks, cause) = (ticks_text(&self.ticks), printable(&self.cause));
        match self.what {
            "ticks" => write!(f, "{ticks}: {cause}"),
            what @ ("tag" | "keyframe" | "crash" | "block") => write!(f, "a {what} at {ticks}: {cause}"),
            what => write!(f, "the {what} of {ticks}: {cause}"),
        }
    }
}

/// What a kind of block holds, in a word.
pub fn kind_label(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::HEADER => "header",
        BlockKind::TICKS => "ticks",
        BlockKind::KEYFRAME => "keyframe",
        BlockKind::TAG => "tag",
        BlockKind::NOTES => "notes",
        BlockKind::COVERAGE => "coverage",
        BlockKind::ORDER_FREE | BlockKind::DIGESTS => "digests",
        BlockKind::VALUES => "state",
        BlockKind::CRASH => "crash",
        _ => "other",
    }
}

/// Notes damage as a loss. Any other error stays one.
pub fn note_loss(losses: &mut Vec<Loss>, what: &'static str, error: ReplayError) -> Result<()> {
    match error {
        ReplayError::Damaged { cause: FormatError::Foreign | FormatError::NewerVersion { .. }, .. } => Ok(()),
        ReplayError::Damaged { ticks, cause, .. } => {
            losses.retain(|loss| loss.ticks != ticks || !["block", what].contains(&loss.what));
            losses.push(Loss { what, ticks, cause: cause.to_string() });
            Ok(())
        }
        error => Err(error),
    }
}

/// Opens a recording without warnings.
pub fn open_quietly(path: &Path) -> Result<Recording> {
    let tail = tail::bytes_beside(path);
    Ok(Recording(Arc::new(Contents::load(Source::open(path)?, &tail)?)))
}

/// Checks every block, and leaves out the damaged ones. Those become losses, and their ticks gaps.
pub fn intact(recording: &Recording) -> Result<Recording> {
    let check = |entry: &BlockEntry| recording.0.block(entry).err().map(|error| (*entry, error));
    let damaged: Vec<_> = recording.0.body().filter_map(check).collect();
    if damaged.is_empty() {
        return Ok(recording.clone());
    }
    let mut contents = Contents::clone(&recording.0);
    contents.leave_out(damaged)?;
    Ok(Recording(Arc::new(contents)))
}

impl Recording {
    /// Copies all that is intact in a damaged or unclosed recording, and its crash tail, to a closed file.
    pub fn recover(damaged: impl AsRef<Path>, path: impl AsRef<Path>, overwrite: bool) -> Result<Recovery> {
        let Recording(contents) = intact(&open_quietly(damaged.as_ref())?)?;
        let losses = contents.losses.clone();
        let mut copy = NewRecording::create(path.as_ref(), overwrite, contents.header.clone())?;
        contents.body().try_for_each(|entry| copy.append(&contents.block(entry)?))?;
        drop(contents);
        copy.finish()?;
        Ok(Recovery { recording: Self::open(path)?, losses })
    }
}
