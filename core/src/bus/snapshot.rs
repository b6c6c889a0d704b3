//! Hashes and saves the state, part by part.

use std::any::Any;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::State;
use super::actors::Roster;
use super::assets::AssetInfo;
use super::catalog::{BUS_PART, Part, PartKind};
use super::state::Moment;
use super::timers::Timers;
use crate::value::{
    self, Columns, FieldHasher, Hashing, Hazard, Strictness, Value, ValueError, ValueTools, chain_hashes,
};
use crate::{ActorId, BusError, Rng};

/// The whole state between two ticks: all that is needed to continue from there.
#[derive(Clone, Debug)]
pub struct Snapshot(pub(super) Keyframe);

/// The inside of a [`Snapshot`], as a recording stores it.
#[derive(Clone, Debug, Default)]
pub struct Keyframe {
    /// How many ticks had run, as its recording counts them.
    pub tick: u64,
    /// The simulation time, likewise.
    pub elapsed_ns: u64,
    /// What the game's own clock showed, once a restore has parted it from the recording's.
    pub own_clock: Option<Moment>,
    /// The sequence number of the next message.
    pub next_seq: u64,
    /// The assets that were loaded.
    pub assets: Vec<AssetInfo>,
    /// The parts, without dormant components.
    pub parts: Vec<SavedPart>,
    /// The messages that were sent after the last tick, and so wait for the next.
    pub pending: Vec<Pending>,
    /// The components that are saved by `Clone`. No file holds these.
    pub clones: Vec<PartClone>,
}

/// A clone of a component.
#[derive(Clone, Debug)]
pub struct PartClone {
    pub(super) name: Arc<str>,
    /// The lock lets threads share a snapshot.
    pub(super) value: Arc<Mutex<Box<dyn Any + Send>>>,
}

/// One part of a keyframe.
#[derive(Clone, Debug)]
pub struct SavedPart {
    /// Its registered name.
    pub name: Arc<str>,
    /// What it is.
    pub kind: PartKind,
    /// Its value, as the only row.
    pub columns: Columns,
}

/// A message sent outside any tick.
#[derive(Clone, Debug)]
pub struct Pending {
    /// The name of its type.
    pub type_name: Arc<str>,
    /// The actor that it is about.
    pub actor: Option<ActorId>,
    /// Its value.
    pub value: Value,
}

/// The part named `aa.bus`.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct BusPart<'a> {
    pub actors: Cow<'a, Roster>,
    pub despawning: Vec<ActorId>,
    pub dormant: Vec<Cow<'a, str>>,
    pub timers: Cow<'a, Timers>,
    pub random: Cow<'a, BTreeMap<String, Rng>>,
}

/// The bus's own part as it is hashed by field. Its details would cost more than they tell.
#[derive(Serialize)]
struct BusPartHashes {
    actors: u64,
    despawning: u64,
    dormant: u64,
    timers: u64,
    random: u64,
}

impl Snapshot {
    /// The wanted parts as the fields of one value, with actors by their stable names, as `state` prints it.
    ///
    /// The bus's own part keeps its ids, since it is what maps them to names.
    pub fn to_value(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Value, ValueError> {
        let names = self.actor_names()?;
        let mut fields = Vec::new();
        for part in self.0.parts.iter().filter(|part| is_wanted(&part.name)) {
            let mut value = part.columns.clone().part_value(0)?;
            if part.kind != PartKind::Bus {
                value.replace_actors(&|id| names.get(&id).cloned().map(Value::Str));
            }
            fields.push((part.name.clone(), value));
        }
        Ok(Value::Struct(fields))
    }

    /// How many ticks had run, on the game's own clock.
    pub fn tick(&self) -> u64 {
        self.0.own_moment().tick
    }

    /// How many ticks had run, [as its recording counts them](State::recorded_tick).
    pub fn recorded_tick(&self) -> u64 {
        self.0.tick
    }

    /// The names and kinds of its parts.
    pub fn parts(&self) -> impl Iterator<Item = (&str, PartKind)> {
        self.0.parts.iter().map(|part| (&*part.name, part.kind))
    }

    /// The value of a part. An actor type is a map from ids to actors.
    pub fn part(&self, name: &str) -> Result<Option<Value>, ValueError> {
        self.0.part(name).map(|part| part.columns.clone().part_value(0)).transpose()
    }

    /// The stable names of its actors.
    pub fn actor_names(&self) -> Result<BTreeMap<ActorId, String>, ValueError> {
        self.0.actor_names()
    }
}

impl Keyframe {
    /// What the game's own clock showed.
    pub fn own_moment(&self) -> Moment {
        self.own_clock.unwrap_or(self.recorded_moment())
    }

    pub(super) fn recorded_moment(&self) -> Moment {
        Moment { tick: self.tick, elapsed_ns: self.elapsed_ns }
    }

    /// The part with this name.
    pub fn part(&self, name: &str) -> Option<&SavedPart> {
        self.parts.iter().find(|part| *part.name == *name)
    }

    /// The stable names of its actors.
    pub fn actor_names(&self) -> Result<BTreeMap<ActorId, String>, ValueError> {
        let Some(part) = self.part(BUS_PART) else { return Ok(BTreeMap::new()) };
        Ok(part.columns.clone().decode::<BusPart<'_>>(0, Strictness::Stored)?.actors.into_owned().names)
    }

    /// The first part that was stored only as a projection, and so cannot be restored.
    pub fn unsaved_part(&self) -> Option<&str> {
        self.parts.iter().find(|part| part.kind == PartKind::Projection).map(|part| &*part.name)
    }
}

impl State {
    /// One hash of the whole state. It covers names and values, not their layout in memory.
    pub fn hash(&self) -> Result<u64, BusError> {
        let hashes: Result<Vec<u64>, _> =
            self.catalog.parts.iter().map(|part| self.part_hash(part)).collect();
        hashes.map(chain_hashes)
    }

    /// Saves the whole state.
    pub fn snapshot(&self) -> Result<Snapshot, BusError> {
        let mut snapshot = self.snapshot_of(|_| true)?;
        snapshot.0.clones = self.catalog.parts.iter().filter_map(|part| self.clone_of(part)).collect();
        Ok(snapshot)
    }

    fn clone_of(&self, part: &Part) -> Option<PartClone> {
        let cell = (part.kind == PartKind::Projection).then(|| &self.cells[part.slot])?;
        let value = cell.duplicate?(cell.value.as_deref()?)?;
        Some(PartClone { name: part.name.clone(), value: Arc::new(Mutex::new(value)) })
    }

    /// The value that a cell's functions are applied to, unless it is dormant.
    fn source_of(&self, part: &Part) -> Option<&dyn Any> {
        self.cells[part.owner.unwrap_or(part.slot)].value.as_deref()
    }

    pub(super) fn snapshot_of(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Snapshot, BusError> {
        let mut parts = Vec::with_capacity(self.catalog.parts.len());
        for part in self.catalog.parts.iter().filter(|part| is_wanted(&part.name)) {
            let mut columns = Columns::default();
            if self.push_part(part, &mut columns)? {
                parts.push(SavedPart { name: part.name.clone(), kind: part.kind, columns });
            }
        }
        parts.iter().for_each(|part| self.warn_of_slot_maps(part));
        let assets = self.assets.loaded.values().map(|asset| asset.info.clone()).collect();
        let Moment { tick, elapsed_ns } = self.recorded_moment();
        let own_clock = self.timeline.map(|_| self.own_moment());
        let pending = self.pending()?;
        Ok(Snapshot(Keyframe {
            tick,
            elapsed_ns,
            own_clock,
            next_seq: self.next_seq,
            assets,
            parts,
            pending,
            clones: Vec::new(),
        }))
    }

    fn pending(&self) -> Result<Vec<Pending>, BusError> {
        let save = |entry: &super::log::Entry| {
            let type_name = self.catalog.name_of(entry.kind).clone();
            let value = self.waiting.queues[usize::from(entry.kind)].value(entry.row as usize);
            let value = value.map_err(BusError::unwritable("the message", &type_name))?;
            Ok(Pending { type_name, actor: entry.actor(), value })
        };
        self.waiting.entries.iter().map(save).collect()
    }

    fn bus_part(&self) -> BusPart<'_> {
        let dormant = self.catalog.parts.iter().filter(|part| {
            matches!(part.kind, PartKind::Component | PartKind::Projection) && self.source_of(part).is_none()
        });
        BusPart {
            actors: Cow::Borrowed(self.actors.roster()),
            despawning: self.actors.doomed.iter().map(|&(id, _)| id).collect(),
            dormant: dormant.map(|part| Cow::Borrowed(&*part.name)).collect(),
            timers: Cow::Borrowed(&self.timers),
            random: Cow::Borrowed(&self.random),
        }
    }

    pub(super) fn part_hash(&self, part: &Part) -> Result<u64, BusError> {
        match part.kind {
            PartKind::Bus => {
                let BusPart { despawning, dormant, timers, random, .. } = self.bus_part();
                self.actors
                    .roster_hash()
                    .and_then(|roster| value::hash(&(roster, despawning, dormant, timers, random)))
            }
            _ if part.is_table() => self.actors.tables[part.slot].hash(),
            _ => self.source_of(part).map_or(Ok(0), &self.cells[part.slot].hash),
        }
        .map_err(BusError::unwritable("the part", &part.name))
    }

    pub(super) fn hash_fields(&self, part: &Part, hasher: &mut FieldHasher) -> Result<(), BusError> {
        hasher.clear();
        match part.kind {
            PartKind::Bus => self.bus_part_hashes().and_then(|hashes| hasher.hash(&hashes)),
            _ if part.is_table() => self.actors.tables[part.slot].hash_fields(hasher),
            _ => self
                .source_of(part)
                .map_or(Ok(()), |value| (self.cells[part.slot].hash_fields)(value, hasher)),
        }
        .map_err(BusError::unwritable("the part", &part.name))
    }

    /// Like [`hash_fields`](Self::hash_fields), for the hasher that the trackers share.
    pub(super) fn follow_fields(&self, part: &Part, hasher: &mut FieldHasher) -> Result<(), BusError> {
        if !part.is_table() {
            return self.hash_fields(part, hasher);
        }
        self.actors.tables[part.slot]
            .follow_fields(hasher)
            .map_err(BusError::unwritable("the part", &part.name))
    }

    fn bus_part_hashes(&self) -> Result<BusPartHashes, ValueError> {
        let BusPart { despawning, dormant, timers, random, .. } = self.bus_part();
        Ok(BusPartHashes {
            actors: self.actors.roster_hash()?,
            despawning: value::hash(&despawning)?,
            dormant: value::hash(&dormant)?,
            timers: value::hash(&timers)?,
            random: value::hash(&random)?,
        })
    }

    pub(super) fn whole_hash(&self, part: &Part) -> Result<FieldHasher, BusError> {
        let mut hasher = FieldHasher::whole();
        self.hash_fields(part, &mut hasher).map(|()| hasher)
    }

    /// Like [`hash`](Self::hash), and the same for a state without hash tables, but blind to their order.
    pub(super) fn order_free_hash(&self) -> Result<u64, BusError> {
        let hash_of = |part: &Part| {
            let whole = (part.hashing == Hashing::Standard).then(|| self.whole_hash(part)).transpose()?;
            whole
                .filter(FieldHasher::has_hash_table)
                .map_or_else(|| self.part_hash(part), |whole| Ok(whole.total()))
        };
        self.catalog.parts.iter().map(hash_of).collect::<Result<Vec<u64>, _>>().map(chain_hashes)
    }

    /// Appends a part's value, and returns false for a dormant component, which has none.
    pub(super) fn push_part(&self, part: &Part, columns: &mut Columns) -> Result<bool, BusError> {
        match part.kind {
            PartKind::Bus => columns.push_part(&self.bus_part()),
            _ if part.is_table() => self.actors.tables[part.slot].push(columns),
            _ => {
                let Some(value) = self.source_of(part) else { return Ok(false) };
                (self.cells[part.slot].push)(value, columns)
            }
        }
        .map(|()| true)
        .map_err(BusError::unwritable("the part", &part.name))
    }

    fn warn_of_slot_maps(&self, part: &SavedPart) {
        for (hazard, path) in part.columns.hazards() {
            let field = crate::text::join(&part.name, &path);
            if hazard == Hazard::SlotMap && self.warned.borrow_mut().insert(field.clone()) {
                tracing::warn!(
                    "`{field}` will make replays diverge: it hands out other keys after a restore; use afteraction::StableMap"
                );
            }
        }
    }
}

impl From<Keyframe> for Snapshot {
    fn from(keyframe: Keyframe) -> Self {
        Self(keyframe)
    }
}
