//! Reads what is intact in a damaged recording, and says what is not.

use std::path::Path;
use std::sync::Arc;

use afteraction_format::BlockEntry;

use crate::contents::Contents;
use crate::edit::NewRecording;
use crate::error::Result;
use crate::loss::Loss;
use crate::recording::open_quietly;
use crate::{Destination, Recording};

/// What [`Recording::recover`] saved, and what it could not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recovery {
    /// The new recording.
    pub recording: Recording,
    /// Each damaged stretch of the old one.
    pub losses: Vec<Loss>,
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
        let destination = Destination::new(&path).overwrite(overwrite).apart_from(damaged);
        let mut copy = NewRecording::create(&destination, contents.header.clone())?;
        copy.append_all(&contents)?;
        drop(contents);
        copy.finish()?;
        Ok(Recovery { recording: Self::open(path)?, losses })
    }
}
