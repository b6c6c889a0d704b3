//! Marks feature combinations, and warns of those that no test has.

use super::tally::{Covered, Tally};
use super::{Bus, State};
use crate::{Combination, TestedCombinations};

impl State {
    /// Notes which features an evaluation of a system passed through. Handlers, observers and the game's
    /// loop may all call it. It changes no hash.
    ///
    /// `evaluation` is called only if a recorder is attached or [`Bus::warn_untested`] was called, so it
    /// must not change anything that the game depends on.
    #[inline]
    pub fn cover(&self, system: &str, evaluation: impl FnOnce() -> Combination) {
        let is_wanted = |tally: &Tally| tally.tested.is_some() || tally.first_seen.is_some();
        if !self.taps.is_empty() || is_wanted(&self.coverage.borrow()) {
            let combination = evaluation();
            self.coverage.borrow_mut().add(self.recorded_tick(), system, &combination);
        }
    }
}

impl Bus {
    /// From now on, logs one warning for each combination that is not among these.
    pub fn warn_untested(&mut self, tested: TestedCombinations) {
        let tally = self.state.coverage.get_mut();
        tally.known.clear();
        tally.tested = Some(tested);
    }
}

/// Lists feature combinations without a recorder, which cannot be attached to a replay.
pub trait ListCombinations {
    /// Begins a list of where each feature combination first occurs.
    fn list_combinations(&mut self);
    /// Ends that list.
    fn listed_combinations(&mut self) -> Vec<Covered>;
}

impl ListCombinations for Bus {
    fn list_combinations(&mut self) {
        self.state.coverage.get_mut().first_seen = Some(Vec::new());
    }

    fn listed_combinations(&mut self) -> Vec<Covered> {
        self.state.coverage.get_mut().first_seen.take().unwrap_or_default()
    }
}
