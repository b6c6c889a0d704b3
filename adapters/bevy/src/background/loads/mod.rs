//! Decides which asset loads land in a frame.
//!
//! Bevy's loaders put their results into one channel, which can only be emptied whole. So a load is held
//! back where it first reads, at the [`Gate`], and a replay lets it pass only in the frame in which it is to land.

mod gate;
mod reader;
mod sources;
mod started;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use afteraction::adapter::real_now;
use bevy_asset::{AssetServer, handle_internal_asset_events as deliver};
use bevy_ecs::prelude::*;
use gate::{Gate, HOLD, Load};
use serde::{Deserialize, Serialize};
pub(crate) use sources::{GatePlugin, ServerSettings};
use started::Started;

use super::Pace;
use super::pools::{Pool, TaskDelay, flush_loads};

/// For a load that no recording says anything of.
const AWAITED_PATIENCE: Duration = Duration::from_secs(30);
const RECORDED_PATIENCE: Duration = Duration::from_secs(120);

/// What a frame got.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Landed {
    /// In the order in which they ended.
    loads: Vec<Load>,
    /// Whether the channel was left alone, because it was unclear what it held.
    is_skipped: bool,
}

#[derive(Resource)]
pub(super) struct Loads {
    gate: Arc<Gate>,
    server: AssetServer,
    started: Started,
    /// Whether loads have been started that may not have reached the gate.
    is_unflushed: bool,
    /// The recorded loads that this run had not asked for when they were due. Another load may yet ask for
    /// one, but most are of what only a renderer or a player needs.
    unasked: Vec<String>,
    remarks: BTreeSet<String>,
}

impl Loads {
    fn new(gate: Arc<Gate>, server: AssetServer) -> Self {
        Self {
            gate,
            started: Started::new(&server),
            is_unflushed: false,
            server,
            unasked: Vec::new(),
            remarks: BTreeSet::new(),
        }
    }

    pub fn remarks(&self) -> impl Iterator<Item = String> {
        self.remarks.iter().cloned()
    }

    /// Gives the frame its loads, and says which those were. There is no answer while nothing is under way.
    pub fn land(&mut self, world: &mut World, pace: Pace<Landed>) -> Option<Landed> {
        let has_new_loads = self.started.has_grown();
        self.is_unflushed |= has_new_loads;
        self.gate.set_played(matches!(pace, Pace::Played));
        let landed = match pace {
            Pace::Recorded(recorded) => return Some(self.land_recorded(world, recorded)),
            Pace::Awaited if std::mem::take(&mut self.is_unflushed) || self.gate.has_waiting() => {
                TaskDelay::suspended(world, &[Pool::Io], |world| self.await_all(world));
                self.land_ready(world)
            }
            _ => self.land_ready(world),
        };
        self.unasked.clear();
        let may_be_on_their_way =
            matches!(pace, Pace::Played) && self.started.may_be_on_their_way(has_new_loads);
        (may_be_on_their_way || !landed.loads.is_empty() || !self.gate.is_empty()).then_some(landed)
    }

    /// Delivers what has ended, without waiting for the rest.
    fn land_ready(&mut self, world: &mut World) -> Landed {
        let landed = match self.gate.pause() {
            Some(ended) => Landed { loads: self.deliver_exactly(world, ended), is_skipped: false },
            None => Landed { loads: Vec::new(), is_skipped: true },
        };
        self.gate.resume();
        landed
    }

    /// A loader sends its result a moment before the gate hears of its end. One that does so just now is waited for,
    /// since it cannot be told whether its result was in time.
    fn deliver_exactly(&self, world: &mut World, mut ended: usize) -> Vec<Load> {
        loop {
            let mut early = self.gate.running_assets();
            early.retain(|asset| self.is_loading(asset));
            deliver(world);
            early.retain(|asset| !self.is_loading(asset));
            match self.gate.wait_for_ends(&early, AWAITED_PATIENCE) {
                count if count > ended => ended = count,
                _ => return self.gate.take_ended(ended),
            }
        }
    }

    fn is_loading(&self, asset: &bevy_asset::AssetPath<'_>) -> bool {
        self.server.get_path_ids(asset).into_iter().any(|id| self.server.load_state(id).is_loading())
    }

    /// One at a time, so that they end in the same order in every run.
    fn await_all(&mut self, world: &mut World) {
        while self.pass_one(&|_| true, AWAITED_PATIENCE) {
            if !self.await_running(world, &|_| true, AWAITED_PATIENCE) {
                return;
            }
        }
    }

    fn land_recorded(&mut self, world: &mut World, recorded: Landed) -> Landed {
        if recorded.is_skipped {
            return recorded;
        }
        if !recorded.loads.is_empty() {
            TaskDelay::suspended(world, &[Pool::Io], |world| self.await_recorded(world, &recorded.loads));
        }
        deliver(world);
        let loads = self.gate.take_ended(usize::MAX);
        for load in &loads {
            let then = recorded.loads.iter().filter(|then| then.name == load.name);
            self.remarks
                .extend(then.map(|then| load.changes_since(then)).min_by_key(Vec::len).unwrap_or_default());
        }
        Landed { loads, is_skipped: false }
    }

    fn await_recorded(&mut self, world: &mut World, due: &[Load]) {
        for load in due {
            if !self.pass_one(&|name| name == load.name, RECORDED_PATIENCE) {
                self.unasked.push(load.name.clone());
                continue;
            }
            let unasked = self.unasked.clone();
            let is_overdue = |name: &str| unasked.iter().any(|unasked| unasked == name);
            self.await_running(world, &is_overdue, RECORDED_PATIENCE);
        }
        for name in std::mem::take(&mut self.unasked) {
            match self.pass_one(&|waiting| waiting == name, RECORDED_PATIENCE) {
                true => _ = self.await_running(world, &|_| false, RECORDED_PATIENCE),
                false => self.unasked.push(name),
            }
        }
    }

    /// Lets the first load with such a name pass. Returns false if none has been asked for.
    fn pass_one(&self, is_wanted: &dyn Fn(&str) -> bool, patience: Duration) -> bool {
        flush_loads(patience);
        self.gate.pass_first(is_wanted)
    }

    /// Returns false if they do not end. A loader that takes long may be waiting for another load,
    /// so those that `may_help` pass then, and are delivered.
    fn await_running(
        &mut self,
        world: &mut World,
        may_help: &dyn Fn(&str) -> bool,
        patience: Duration,
    ) -> bool {
        let since = real_now();
        while let Some(running) = self.gate.wait_for_all(Duration::from_millis(5)) {
            if real_now() - since > patience {
                let remark =
                    format!("the asset {running:?} had not loaded after {patience:?}, so the game went on");
                tracing::warn!("{remark}");
                self.remarks.insert(remark);
                return false;
            }
            if real_now() - since > HOLD {
                self.gate.pass_first(may_help);
                deliver(world);
            }
        }
        true
    }
}

impl Drop for Loads {
    /// A load that waited for ever would keep its server and all of its assets.
    fn drop(&mut self) {
        self.gate.open_for_good();
    }
}

/// Loads what a picture needs while gameplay is held. Only shaders may come early, unless the game will not go on.
/// Returns whether any had been asked for.
#[cfg(feature = "render")]
pub(crate) fn land_for_drawing(world: &mut World, is_game_over: bool) -> bool {
    let landed = world.try_resource_scope(|world, mut loads: Mut<'_, Loads>| {
        let is_wanted = |name: &str| is_game_over || reader::is_shader(name.as_ref());
        let has_new_loads = loads.started.has_grown_for_drawing();
        while (has_new_loads || loads.gate.has_waiting()) && loads.pass_one(&is_wanted, AWAITED_PATIENCE) {
            loads.await_running(world, &is_wanted, AWAITED_PATIENCE);
        }
        !loads.gate.take_ended(usize::MAX).is_empty() || has_new_loads
    });
    if world.contains_resource::<AssetServer>() {
        deliver(world);
    }
    landed.unwrap_or(false)
}
