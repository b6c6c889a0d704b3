//! Follows the values at some paths, tick by tick.

use std::collections::HashMap;
use std::ops::{ControlFlow, RangeBounds};

use afteraction_compare::branches;
use afteraction_core::value::first_difference;
use afteraction_core::{State, Value};

use super::lens::{Branch, Lens};
use super::states_in;
use super::walk::{Caveats, Walker};
use crate::{Replay, Result};

/// A value that is new in the state at a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The first tick whose state has it.
    pub tick: u64,
    /// Its whole path.
    pub path: String,
    /// None if nothing stands there any more.
    pub value: Option<Value>,
}

/// One whole path, with what stood there and what does now.
pub(super) struct Step {
    pub path: String,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

/// Remembers what stands at some paths.
pub(super) struct Follower {
    pub lens: Lens,
    last: Vec<Branch>,
    /// For each path, whether it has ever led to anything.
    has_led_somewhere: Vec<bool>,
}

impl Follower {
    pub fn new(state: &State, paths: &[&str]) -> Result<Self> {
        let lens = Lens::new(state, paths.iter().map(|path| path.trim().to_owned()).collect())?;
        Ok(Self { lens, last: Vec::new(), has_led_somewhere: vec![false; paths.len()] })
    }

    /// What has changed since the state that it was last shown.
    pub fn steps(&mut self, state: &State) -> Result<Vec<Step>> {
        if !self.lens.look(state)? {
            return Ok(Vec::new());
        }
        for (has_led, path) in self.has_led_somewhere.iter_mut().zip(self.lens.paths()) {
            *has_led = *has_led || !branches(self.lens.value(), path).is_empty();
        }
        let earlier = std::mem::replace(&mut self.last, self.lens.branches());
        let values_of = |branches: &'_ [Branch]| {
            branches.iter().enumerate().map(|(index, it)| (it.path.clone(), index)).collect()
        };
        let [were, are]: [HashMap<String, usize>; 2] = [values_of(&earlier), values_of(&self.last)];
        // Two of the paths may lead to one value.
        let present = self.last.iter().enumerate().filter(|(index, branch)| are[&branch.path] == *index);
        let changed = present.filter_map(|(_, Branch { path, value })| {
            let before = were.get(path).map(|&index| &earlier[index].value);
            let is_new = before.is_none_or(|before| first_difference(before, value).is_some());
            is_new.then(|| Step { path: path.clone(), before: before.cloned(), after: Some(value.clone()) })
        });
        let gone = earlier
            .iter()
            .enumerate()
            .filter(|(index, it)| were[&it.path] == *index && !are.contains_key(&it.path));
        let gone =
            gone.map(|(_, it)| Step { path: it.path.clone(), before: Some(it.value.clone()), after: None });
        Ok(changed.chain(gone).collect())
    }

    /// Fails for a path that has never led to anything.
    pub fn check_paths(&self, state: &State) -> Result<()> {
        let stray = self.has_led_somewhere.iter().position(|has_led| !has_led);
        stray.map_or(Ok(()), |index| Err(self.lens.unknown_path(state, index)))
    }
}

impl Replay {
    /// Gives `see` the values at some paths in the first state of some ticks, and then each as it changes.
    ///
    /// # Errors
    /// If a path leads to nothing in any of those states.
    pub fn watch(
        &self,
        paths: &[&str],
        ticks: impl RangeBounds<u64>,
        mut see: impl FnMut(Reading) -> ControlFlow<()>,
    ) -> Result<Caveats> {
        let mut walker = Walker::new(self)?;
        let mut follower = Follower::new(walker.player.bus(), paths)?;
        let mut flow = ControlFlow::Continue(());
        walker.visit(states_in(self.recording(), ticks)?, |state| {
            let reading =
                |step: Step| Reading { tick: state.recorded_tick(), path: step.path, value: step.after };
            flow = follower.steps(state)?.into_iter().map(reading).try_for_each(&mut see);
            Ok(flow)
        })?;
        if flow.is_continue() {
            follower.check_paths(walker.player.bus())?;
        }
        Ok(walker.caveats)
    }
}

impl crate::Player {
    /// All that a path leads to in the present state.
    ///
    /// # Errors
    /// If that is nothing.
    pub fn branches(&self, path: &str) -> Result<Vec<Branch>> {
        let mut follower = Follower::new(self.bus(), &[path])?;
        follower.steps(self.bus())?;
        follower.check_paths(self.bus()).map(|()| follower.last)
    }
}

/// Shows `see` what stands at a path in each state from a tick on, until it breaks or the recording ends.
/// Returns the first tick that it was not shown.
///
/// # Errors
/// Only if there is no state at the first tick. A later crash or gap just ends it.
pub fn sample(
    player: &mut crate::Player,
    path: &str,
    first: u64,
    mut see: impl FnMut(u64, Option<&Value>) -> ControlFlow<()>,
) -> Result<u64> {
    if player.tick() != first {
        player.seek(first)?;
    }
    let mut lens = Lens::new(player.bus(), vec![path.to_owned()])?;
    let mut latest = None;
    loop {
        let tick = player.tick();
        if lens.look(player.bus())? {
            latest = lens.value().get(path).cloned();
        }
        if see(tick, latest.as_ref()).is_break() || player.is_at_end() {
            return Ok(tick + 1);
        }
        if player.hurry().is_err() {
            // A tick that died has spoilt the state.
            return player.rebuild().and_then(|()| player.seek(tick)).map(|()| tick + 1);
        }
    }
}
