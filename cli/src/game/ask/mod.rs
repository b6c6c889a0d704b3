//! The commands that ask one recording a question.

mod find;
mod trace;
mod watch;
mod why;

use std::ops::Range;

use afteraction_core::text::printable;
use afteraction_replayer::Caveats;
use afteraction_store::{Position, Recording};
pub(super) use find::Find;
use serde_json::json;
pub(super) use trace::Trace;
pub(super) use watch::Watch;
pub(super) use why::Why;

use crate::output::Result;

#[derive(clap::Args)]
struct RangeFlags {
    /// Start at this tick (120), time (1m30s) or tag (tag:NAME)
    #[arg(long, value_name = "T")]
    from: Option<Position>,
    /// Stop before this tick, time or tag is run
    #[arg(long, value_name = "T")]
    to: Option<Position>,
}

impl RangeFlags {
    fn ticks(&self, recording: &Recording) -> Result<Range<u64>> {
        let ticks = recording.ticks_between(self.from.clone(), self.to.clone())?;
        // An end before the recording would be moved to its start, which nobody has asked about.
        if let Some(to) = self.to.clone().filter(|_| ticks.is_empty()) {
            recording.tick_at(to)?;
        }
        Ok(ticks)
    }
}

/// Warns of each, and returns them as JSON.
fn report(caveats: &Caveats) -> serde_json::Value {
    caveats.lines().iter().for_each(|line| tracing::warn!("{}", printable(line)));
    json!({
        "diverged_by": caveats.diverged.as_ref().map(|(tick, _)| tick),
        "crashed_in": caveats.crashed,
        "log_only": caveats.is_played_back,
    })
}
