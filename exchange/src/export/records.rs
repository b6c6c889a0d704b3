//! The selected messages. A format that states its schema first reads them twice.

use std::ops::ControlFlow;

use afteraction_store::Recording;
use anyhow::Result;

use crate::selection::{Record, Selection};

pub(super) struct Records<'a> {
    pub recording: &'a Recording,
    pub selection: &'a Selection,
    pub progress: &'a dyn Fn(u64),
}

impl Records<'_> {
    /// The length of a tick, as seconds over ticks.
    #[cfg(any(feature = "mcap", feature = "parquet"))]
    pub fn fixed_step(&self) -> Option<(u32, u32)> {
        match self.recording.step_length() {
            afteraction_core::Step::Fixed { seconds, ticks } => Some((seconds, ticks)),
            _ => None,
        }
    }

    /// Returns how many there are.
    pub fn for_each(&self, mut visit: impl FnMut(Record) -> Result<()>) -> Result<u64> {
        let mut count = 0;
        self.selection.for_each(self.recording, |record| {
            count += 1;
            (self.progress)(record.tick);
            visit(record).map(ControlFlow::Continue)
        })?;
        Ok(count)
    }
}
