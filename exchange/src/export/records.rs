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
