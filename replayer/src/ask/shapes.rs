//! Runs a game's drawing code on a recording, which may be older than that code.

use afteraction_core::Drawn;
use afteraction_core::access::CollectShapes;
use afteraction_core::limits::MAX_LASTING_TICKS;
use afteraction_store::{Position, ReplayError};

use crate::{Player, Result};

impl Player {
    /// The shapes that show at a tick, by the tick that drew them. The player is moved, and is quickest when it is asked
    /// for one tick after another.
    ///
    /// If the game dies in that tick, they are those that it drew until then.
    pub fn shapes_at(&mut self, position: impl Into<Position>) -> Result<Vec<(u64, Drawn)>> {
        let tick = self.recording().tick_at(position)?;
        self.engine.bus.want_shapes_at(tick);
        let reach = tick.saturating_sub(u64::from(MAX_LASTING_TICKS) - 1).max(self.recording().start());
        let known = self.engine.bus.collected_shapes();
        if let Some(first) = (reach..=tick).find(|tick| !known.contains_key(tick)) {
            // The earlier ticks may lie before a gap that this one lies beyond.
            self.draw_ticks(first, tick).or_else(|_| self.draw_ticks(tick, tick))?;
        }
        let collected = self.engine.bus.collected_shapes().iter();
        Ok(collected
            .filter(|(_, drawn)| !drawn.is_empty())
            .map(|(&tick, drawn)| (tick, drawn.clone()))
            .collect())
    }

    fn draw_ticks(&mut self, first: u64, last: u64) -> Result<()> {
        if self.tick() != first {
            self.seek(first)?;
        }
        // A seek could jump over ticks.
        (first..last).try_for_each(|_| self.step().map(drop))?;
        match self.step() {
            Ok(false) => self.engine.bus.draw_last_state(),
            Ok(true) | Err(ReplayError::Crashed(_)) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
