//! Searches the state of every tick for the stretches in which some conditions hold.

use std::ops::{ControlFlow, RangeBounds};

use afteraction_compare::{Conditions, branches};
use afteraction_core::value::ValueTools;
use afteraction_store::ReplayError;

use super::lens::{Branch, Lens};
use super::states_in;
use super::walk::{Caveats, Walker};
use crate::{Replay, Result};

/// How many of the values that meet the conditions a match keeps.
const MAX_VALUES: usize = 20;

/// What [`Replay::find`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// In the order of their ticks.
    pub matches: Vec<Match>,
    /// How many states were searched.
    pub states: u64,
    /// What is to be known of the run.
    pub caveats: Caveats,
}

/// A stretch of ticks in which the conditions hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// The first tick whose state meets them. The run of the tick before made it so.
    pub tick: u64,
    /// The first later tick whose state does not, unless they hold to the end of the search.
    pub until: Option<u64>,
    /// The first 20 values that meet them at `tick`.
    pub values: Vec<Branch>,
    /// How many more there are.
    pub more_values: usize,
}

/// How far a condition has been seen to make sense.
#[derive(Clone, PartialEq)]
enum Seen {
    Nothing,
    /// Only values like this one, which could never meet it.
    Misfit(String),
    Fit,
}

impl Replay {
    /// Searches the states at some ticks, such as `..`, for conditions such as `world.units.*.hp < 0`.
    ///
    /// # Errors
    /// If a path leads to nothing in any of those states, or to nothing that its condition fits. "No match" would hide a typing error.
    pub fn find(
        &self,
        conditions: &Conditions,
        ticks: impl RangeBounds<u64>,
        mut progress: impl FnMut(u64),
    ) -> Result<Found> {
        self.find_while(conditions, ticks, |tick, _| {
            progress(tick);
            ControlFlow::Continue(())
        })
    }

    /// Like [`find`](Self::find), showing `go_on` each tick that it reaches and the matches so far. It ends where that breaks.
    pub fn find_while(
        &self,
        conditions: &Conditions,
        ticks: impl RangeBounds<u64>,
        mut go_on: impl FnMut(u64, &[Match]) -> ControlFlow<()>,
    ) -> Result<Found> {
        let paths: Vec<String> = conditions.iter().map(|condition| condition.path.clone()).collect();
        if paths.is_empty() || paths.iter().any(String::is_empty) {
            return Err(ReplayError::Unsupported(
                "each condition needs a path, an operator and a value, as in world.score > 100 or world.is_over = true",
            ));
        }
        let mut walker = Walker::new(self)?;
        let mut seen = vec![Seen::Nothing; paths.len()];
        let mut lens = Lens::new(walker.player.bus(), paths)?;
        let mut found = Found::default();
        walker.visit(states_in(self.recording(), ticks)?, |state| {
            found.states += 1;
            if lens.look(state)? {
                note_fits(&lens, conditions, &mut seen);
                found.follow(state.recorded_tick(), &lens, conditions);
            }
            Ok(go_on(state.recorded_tick(), &found.matches))
        })?;
        for (index, (seen, condition)) in seen.into_iter().zip(conditions.iter()).enumerate() {
            match seen {
                Seen::Nothing => return Err(lens.unknown_path(walker.player.bus(), index)),
                Seen::Misfit(value) => {
                    return Err(ReplayError::Misfit { path: condition.path.clone(), value });
                }
                Seen::Fit => {}
            }
        }
        Ok(Found { caveats: walker.caveats, ..found })
    }
}

fn note_fits(lens: &Lens, conditions: &Conditions, seen: &mut [Seen]) {
    for ((seen, condition), path) in seen.iter_mut().zip(conditions.iter()).zip(lens.paths()) {
        if *seen == Seen::Fit {
            continue;
        }
        let values = branches(lens.value(), path);
        if values.iter().any(|(_, value)| condition.fits(value)) {
            *seen = Seen::Fit;
        } else if let Some((_, value)) = values.first() {
            *seen = Seen::Misfit(value.brief());
        }
    }
}

impl Found {
    fn follow(&mut self, tick: u64, lens: &Lens, conditions: &Conditions) {
        let open = self.matches.last_mut().filter(|last| last.until.is_none());
        match (open, conditions.witnesses_at(lens.paths(), lens.value())) {
            (Some(open), None) => open.until = Some(tick),
            (None, Some(witnesses)) => {
                let more_values = witnesses.len().saturating_sub(MAX_VALUES);
                let kept = witnesses.into_iter().take(MAX_VALUES);
                let values = kept.map(|(path, value)| Branch { path, value: value.clone() }).collect();
                self.matches.push(Match { tick, until: None, values, more_values });
            }
            _ => {}
        }
    }
}
