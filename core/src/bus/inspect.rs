//! The interface of all that only looks at a running game: recorders, comparers and bridges.

use std::sync::Arc;

use super::assets::AssetInfo;
use super::catalog::{BUS_PART, Catalog, Part};
use super::log::TickLog;
use super::snapshot::Keyframe;
use super::state::Activity;
use super::{Bus, Snapshot, State};
use crate::value::Columns;
use crate::{BusError, Game, PartKind, Value};

/// Reads what a recording stores of a state.
pub trait Inspect {
    /// The names that the game registered.
    fn catalog(&self) -> &Arc<Catalog>;
    /// Whether the game only publishes what happened.
    fn is_log_only(&self) -> bool;
    /// Whether any recorder takes its ticks.
    fn is_recorded(&self) -> bool;
    /// The assets that handlers can reach.
    fn assets(&self) -> impl Iterator<Item = &AssetInfo>;
    /// A part's hash, as a block of ticks stores it.
    fn stored_hash(&self, part: &Part) -> Result<u32, BusError>;
    /// Hash 2 of a part, to which the order of a hash table is nothing.
    fn part_hash_without_order(&self, part: &Part) -> Result<u32, BusError>;
    /// Like [`State::hash`], and the same for a state without hash tables, but blind to their order.
    fn hash_without_order(&self) -> Result<u64, BusError>;
    /// Appends a part's value to columns, and returns false for a dormant component, which has none.
    fn append_part(&self, part: &Part, columns: &mut Columns) -> Result<bool, BusError>;
    /// Saves the whole state, as a file holds it.
    fn keyframe(&self) -> Result<Keyframe, BusError>;
    /// Saves the whole state for this process, with the components that are saved by `Clone`.
    fn keyframe_with_clones(&self) -> Result<Keyframe, BusError>;
    /// Saves some parts, and the bus's own, to be looked at but not restored.
    fn partial_snapshot(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Snapshot, BusError>;
    /// A number that changes whenever an actor's name may have.
    fn names_version(&self) -> Result<u64, BusError>;
    /// The name that a message type is registered under.
    fn message_name<M: 'static>(&self) -> Option<&str>;
    /// The first part that no file can hold, so that a recording can only be run from its start.
    fn unsaved_part(&self) -> Option<&str>;
    /// The first part that cannot be restored even within a process.
    fn unrestorable_part(&self) -> Option<&str>;
}

impl Inspect for State {
    fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    fn is_log_only(&self) -> bool {
        self.is_log_only
    }

    fn is_recorded(&self) -> bool {
        self.taps.iter().any(|tap| tap.activity() == Activity::Recording)
    }

    fn assets(&self) -> impl Iterator<Item = &AssetInfo> {
        self.assets.loaded.values().map(|asset| &asset.info)
    }

    fn stored_hash(&self, part: &Part) -> Result<u32, BusError> {
        Ok(self.part_hash(part)? as u32)
    }

    fn part_hash_without_order(&self, part: &Part) -> Result<u32, BusError> {
        Ok(self.whole_hash(part)?.total() as u32)
    }

    fn hash_without_order(&self) -> Result<u64, BusError> {
        self.order_free_hash()
    }

    fn append_part(&self, part: &Part, columns: &mut Columns) -> Result<bool, BusError> {
        self.push_part(part, columns)
    }

    fn keyframe(&self) -> Result<Keyframe, BusError> {
        self.snapshot_of(|_| true).map(|snapshot| snapshot.0)
    }

    fn keyframe_with_clones(&self) -> Result<Keyframe, BusError> {
        self.snapshot().map(|snapshot| snapshot.0)
    }

    fn partial_snapshot(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Snapshot, BusError> {
        self.snapshot_of(|name| name == BUS_PART || is_wanted(name))
    }

    fn names_version(&self) -> Result<u64, BusError> {
        self.actors.names_hash().map_err(BusError::unwritable("the part", BUS_PART))
    }

    fn message_name<M: 'static>(&self) -> Option<&str> {
        self.catalog.kind_of::<M>().map(|kind| &**self.catalog.name_of(kind))
    }

    fn unsaved_part(&self) -> Option<&str> {
        self.catalog.parts.iter().find(|part| part.kind == PartKind::Projection).map(|part| &*part.name)
    }

    fn unrestorable_part(&self) -> Option<&str> {
        let mut projections = self.catalog.parts.iter().filter(|part| part.kind == PartKind::Projection);
        projections.find(|part| self.cells[part.slot].duplicate.is_none()).map(|part| &*part.name)
    }
}

/// Reads what a bus knows beside its state.
pub trait InspectBus {
    /// The game that it was built from.
    fn game(&self) -> &Game;
    /// The setup that it was built from, as a header stores it.
    fn stored_setup(&self) -> &Value;
    /// Whether a tick died halfway.
    fn is_poisoned(&self) -> bool;
    /// The last tick's log, unless a recorder has taken it.
    fn last_log(&self) -> &TickLog;
    /// The first external that the last tick asked for in vain, or else the first that it never asked for.
    fn unmatched_external(&self) -> Option<(&str, Option<&Value>)>;
    /// What the game itself suspects of making a replay differ.
    fn suspects(&self) -> Vec<String>;
    /// How its engine has found the surroundings to differ from the recorded ones.
    fn remarks(&self) -> Vec<String>;
    /// Has its engine [hold up some tasks](crate::EngineHooks::delay_tasks_with). Returns false if it has no such means.
    fn delay_tasks(&self, parity: u64) -> bool;
}

impl InspectBus for Bus {
    fn game(&self) -> &Game {
        &self.game
    }

    fn stored_setup(&self) -> &Value {
        &self.setup
    }

    fn is_poisoned(&self) -> bool {
        self.is_poisoned
    }

    fn last_log(&self) -> &TickLog {
        &self.log
    }

    fn unmatched_external(&self) -> Option<(&str, Option<&Value>)> {
        let running = &self.state.running;
        let unused =
            running.recorded_externals.iter().flatten().map(|unused| (&*unused.name, Some(&unused.value)));
        running.missed_externals.iter().map(|name| (&**name, None)).chain(unused).next()
    }

    fn suspects(&self) -> Vec<String> {
        self.logic.suspects.iter().flat_map(|suspects| suspects(&self.state)).collect()
    }

    fn remarks(&self) -> Vec<String> {
        self.logic.remarks.iter().flat_map(|remarks| remarks(&self.state)).collect()
    }

    fn delay_tasks(&self, parity: u64) -> bool {
        self.logic.delay_tasks.map(|delay| delay(&self.state, parity)).is_some()
    }
}
