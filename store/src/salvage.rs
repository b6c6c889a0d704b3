//! Reads what is intact in a damaged recording, and says what is not.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use afteraction_format::{BlockKind, FormatError};

use crate::edit::NewRecording;
use crate::error::{ReplayError, Result};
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

/// What a kind of block holds, in a word.
pub fn kind_label(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::HEADER => "header",
        BlockKind::TICKS => "ticks",
        BlockKind::KEYFRAME => "keyframe",
        BlockKind::TAG => "tag",
        BlockKind::NOTES => "notes",
        BlockKind::COVERAGE => "coverage",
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

fn load(path: &Path, losses: &mut Vec<Loss>) -> Result<Contents> {
    let tail = tail::bytes_beside(path);
    Contents::load(Source::open(path)?, &tail, &mut |error| note_loss(losses, "block", error))
}

/// Opens a recording without warnings, and in spite of the damage that opening runs into.
pub fn open_leniently(path: &Path, losses: &mut Vec<Loss>) -> Result<Recording> {
    Ok(Recording(Arc::new(load(path, losses)?)))
}

/// Reads every block, and leaves out the damaged ones, whose ticks become gaps.
pub fn open_intact(path: &Path, losses: &mut Vec<Loss>) -> Result<Recording> {
    let (mut contents, mut damaged) = (load(path, losses)?, Vec::new());
    for entry in contents.body() {
        if let Err(error) = contents.block(entry) {
            note_loss(losses, kind_label(entry.kind), error)?;
            damaged.push(entry.offset);
        }
    }
    for entries in [&mut contents.entries, &mut contents.ticks, &mut contents.keyframes] {
        entries.retain(|entry| damaged.binary_search(&entry.offset).is_err());
    }
    Ok(Recording(Arc::new(contents)))
}

impl Recording {
    /// Copies all that is intact in a damaged or unclosed recording, and its crash tail, to a closed file.
    pub fn recover(damaged: impl AsRef<Path>, path: impl AsRef<Path>, overwrite: bool) -> Result<Recovery> {
        let mut losses = Vec::new();
        let Recording(contents) = open_intact(damaged.as_ref(), &mut losses)?;
        let mut copy = NewRecording::create(path.as_ref(), overwrite, contents.header.clone())?;
        contents.body().try_for_each(|entry| copy.append(&contents.block(entry)?))?;
        drop(contents);
        copy.finish()?;
        Ok(Recovery { recording: Self::open(path)?, losses })
    }
}
