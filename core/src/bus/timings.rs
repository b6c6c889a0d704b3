//! What an engine's background work has finished in a tick.

use super::Ctx;
use super::log::TIMING_PREFIX;
use crate::Saved;

/// Lets an adapter record in which tick its engine finished something, such as a load.
///
/// A timing is like an [external](Ctx::external), but most ticks have none, and two recordings are not compared by
/// them: a fast disk and a slow one differ in nothing until the game does.
pub trait Timings {
    /// Whether this tick comes from a recording.
    fn is_replayed(&self) -> bool;

    /// The timing of this name that the recorded tick has. Ask in every tick: one that is left over is a difference.
    fn recorded_timing<T: Saved>(&mut self, name: &str) -> Option<T>;

    /// Stores a timing with this tick. Do so in a replay too, which may itself be recorded.
    fn record_timing<T: Saved>(&mut self, name: &str, timing: &T);
}

impl Timings for Ctx<'_> {
    fn is_replayed(&self) -> bool {
        self.running.recorded_externals.is_some()
    }

    fn recorded_timing<T: Saved>(&mut self, name: &str) -> Option<T> {
        let recorded = self.running.recorded_externals.as_ref()?;
        let index =
            recorded.iter().position(|external| external.name.strip_prefix(TIMING_PREFIX) == Some(name))?;
        self.take_external(index)
    }

    fn record_timing<T: Saved>(&mut self, name: &str, timing: &T) {
        self.store_external(&format!("{TIMING_PREFIX}{name}"), timing);
    }
}
