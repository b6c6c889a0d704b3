//! What a damaged recording has lost.

use std::fmt;
use std::ops::Range;

use afteraction_core::text::printable;
use afteraction_format::{BlockKind, FormatError};

use crate::error::{ReplayError, Result, ticks_text};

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
            what @ ("tag" | "keyframe" | "restore" | "crash" | "block") => {
                write!(f, "a {what} at {ticks}: {cause}")
            }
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
        BlockKind::RESTORE => "restore",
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
