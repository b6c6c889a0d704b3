//! Replaces the state by a saved one.
//!
//! Invariant: nothing changes unless every part can be read.

use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, PoisonError};

use serde::de::DeserializeSeed;

use super::State;
use super::catalog::{BUS_PART, Part, PartKind};
use super::cell::cast_mut;
use super::log::Sender;
use super::snapshot::{BusPart, Keyframe, Pending};
use super::state::{Moment, Running};
use super::waiting::{Address, Waiting};
use crate::BusError;
use crate::value::{Columns, Strictness, ValueError};

/// How a keyframe differed from what this build saves.
#[derive(Clone, Debug, Default)]
pub struct Restored {
    /// Parts that the keyframe lacks. They keep the value that they had.
    pub missing_parts: Vec<Arc<str>>,
    /// Stored parts and fields that this build has no place for.
    pub ignored: Vec<String>,
}

/// The parts of a state that is being restored, for [`on_restore`](super::EngineHooks::on_restore).
pub struct SavedParts<'k>(BTreeMap<&'k str, Columns>);

impl<'k> SavedParts<'k> {
    fn of(keyframe: &'k Keyframe) -> Self {
        Self(keyframe.parts.iter().map(|part| (&*part.name, part.columns.clone())).collect())
    }

    /// Reads a part. An actor type is a map from ids to actors.
    pub fn read<'de, S: DeserializeSeed<'de>>(&mut self, name: &str, seed: S) -> Result<S::Value, BusError> {
        let missing = || ValueError::new("the saved state lacks it", Some("replay from the start"));
        let columns = self.0.get_mut(name).ok_or_else(missing);
        let value = columns.and_then(|columns| columns.decode_with(0, Strictness::Stored, seed));
        value.map_err(BusError::unreadable("the saved part", name))
    }
}

impl std::fmt::Debug for SavedParts<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

/// Puts what has been read into the part that it belongs in.
type Put = Box<dyn FnOnce(&mut dyn Any)>;
type Read = Box<dyn Fn(&mut SavedParts<'_>) -> Result<Put, BusError>>;

/// Restores the inner parts of one cell.
pub(super) struct Rebuilder {
    owner: usize,
    read: Read,
}

impl Rebuilder {
    pub fn new<T: 'static, W: 'static>(
        owner: usize,
        read: impl Fn(&mut SavedParts<'_>) -> Result<W, BusError> + 'static,
        put: impl Fn(&mut T, W) + 'static,
    ) -> Self {
        let put = Rc::new(put);
        let read: Read = Box::new(move |parts| {
            let (inner, put) = (read(parts)?, put.clone());
            Ok(Box::new(move |value| put(cast_mut(value), inner)))
        });
        Self { owner, read }
    }
}

/// What a restore makes of one cell.
enum Loaded {
    Value(Box<dyn Any>),
    Dormant,
    /// The keyframe lacks it.
    Missing,
    Untouched,
}

impl State {
    /// For playback, `keeps_unsaved` leaves alone what has no saved form.
    pub(super) fn restore(&mut self, keyframe: &Keyframe, keeps_unsaved: bool) -> Result<Restored, BusError> {
        let catalog = self.catalog.clone();
        let mut stored = SavedParts::of(keyframe);
        let bus_part =
            stored.0.remove(BUS_PART).map(|mut part| part.decode::<BusPart<'_>>(0, Strictness::Stored));
        let bus_part =
            bus_part.transpose().map_err(BusError::unreadable("the part", BUS_PART))?.unwrap_or_default();
        let is_dormant = |name: &str| bus_part.dormant.iter().any(|dormant| dormant == name);
        let puts = self.read_inner_parts(&mut stored, |owner| {
            !keyframe.parts.is_empty() && !is_dormant(&catalog.cell_names[owner])
        })?;

        let mut report = Restored::default();
        let mut cells = Vec::new();
        let mut tables = BTreeMap::new();
        for part in catalog.parts.iter().filter(|part| part.kind != PartKind::Bus) {
            let mut columns = stored.0.remove(&*part.name);
            if part.is_table() {
                let table = self.actors.tables[part.slot].load(columns.as_mut());
                tables.insert(part.slot, table.map_err(BusError::unreadable("the saved part", &part.name))?);
            } else {
                match self.load_cell(part, keyframe, columns.as_mut(), is_dormant(&part.name)) {
                    Ok(Loaded::Value(value)) => cells.push((part.slot, Some(value))),
                    Ok(Loaded::Dormant) => cells.push((part.slot, None)),
                    Ok(Loaded::Missing) => report.missing_parts.push(part.name.clone()),
                    Ok(Loaded::Untouched) => {}
                    Err(BusError::NotRestorable { .. } | BusError::OnlyCloned { .. }) if keeps_unsaved => {}
                    Err(error) => return Err(error),
                }
            }
            let ignored = columns.iter().flat_map(Columns::ignored_fields);
            report.ignored.extend(ignored.map(|field| format!("{}.{field}", part.name)));
        }
        report.ignored.extend(stored.0.into_keys().map(str::to_owned));
        let waiting = self.load_pending(&keyframe.pending)?;
        let assets = self.assets.as_of(&keyframe.assets)?;

        self.actors.restore(bus_part.actors.into_owned(), tables.into_values().collect())?;
        bus_part.despawning.into_iter().for_each(|id| self.actors.doom(id, None));
        cells.into_iter().for_each(|(slot, value)| self.cells[slot].value = value);
        self.put_inner_parts(puts);
        (self.timers, self.random) = (bus_part.timers.into_owned(), bus_part.random.into_owned());
        Moment { tick: self.tick, elapsed_ns: self.elapsed_ns } = keyframe.own_moment();
        self.timeline = keyframe.own_clock.map(|_| keyframe.recorded_moment());
        self.next_seq = keyframe.next_seq;
        (self.waiting, self.assets.loaded, self.running) = (waiting, assets, Running::default());
        self.adopt_entities();
        Ok(report)
    }

    /// Whether a cell is empty that a restore would only change, and not fill.
    pub(super) fn lacks_an_owner(&self) -> bool {
        let mut owners = self.rebuilders.iter().map(|rebuilder| &self.cells[rebuilder.owner]);
        owners.any(|cell| cell.value.is_none() && cell.load.is_none() && cell.duplicate.is_none())
    }

    fn load_cell(
        &self,
        part: &Part,
        keyframe: &Keyframe,
        columns: Option<&mut Columns>,
        is_dormant: bool,
    ) -> Result<Loaded, BusError> {
        let cell = &self.cells[part.slot];
        match (cell.load, cell.duplicate, columns) {
            (Some(load), _, Some(columns)) => {
                load(columns).map(Loaded::Value).map_err(BusError::unreadable("the saved part", &part.name))
            }
            (Some(_), _, None) if is_dormant && part.kind == PartKind::Component => Ok(Loaded::Dormant),
            (Some(_), _, None) => Ok(Loaded::Missing),
            (None, Some(_), _) if is_dormant => Ok(Loaded::Dormant),
            (None, Some(duplicate), _) => {
                let clone = keyframe.clones.iter().find(|clone| clone.name == part.name);
                let value = clone.and_then(|clone| {
                    duplicate(&**clone.value.lock().unwrap_or_else(PoisonError::into_inner))
                });
                value
                    .map(|value| Loaded::Value(value))
                    .ok_or_else(|| BusError::OnlyCloned { part: part.name.to_string() })
            }
            _ if part.kind == PartKind::Projection => {
                Err(BusError::NotRestorable { part: part.name.to_string() })
            }
            _ => Ok(Loaded::Untouched),
        }
    }

    fn read_inner_parts(
        &self,
        stored: &mut SavedParts<'_>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Result<Vec<(usize, Put)>, BusError> {
        let wanted = self.rebuilders.iter().filter(|rebuilder| is_wanted(rebuilder.owner));
        wanted.map(|rebuilder| Ok((rebuilder.owner, (rebuilder.read)(stored)?))).collect()
    }

    fn put_inner_parts(&mut self, puts: Vec<(usize, Put)>) {
        for (owner, put) in puts {
            if let Some(value) = self.cells[owner].value.as_deref_mut() {
                put(value);
            }
        }
    }

    /// Replaces one part by what saving and loading makes of it. Its inner parts go with it.
    pub(super) fn reload(&mut self, part: &Part) -> Result<(), BusError> {
        let keyframe = self.snapshot()?.0;
        let mut stored = SavedParts::of(&keyframe);
        let Some(mut columns) = stored.0.get(&*part.name).filter(|_| part.kind != PartKind::Bus).cloned()
        else {
            return Ok(());
        };
        if part.is_table() {
            let table = self.actors.tables[part.slot].load(Some(&mut columns));
            self.actors.tables[part.slot] =
                table.map_err(BusError::unreadable("the saved part", &part.name))?;
            return Ok(());
        }
        let puts = self.read_inner_parts(&mut stored, |owner| owner == part.owner.unwrap_or(part.slot))?;
        if let Loaded::Value(value) = self.load_cell(part, &keyframe, Some(&mut columns), false)? {
            self.cells[part.slot].value = Some(value);
        }
        self.put_inner_parts(puts);
        Ok(())
    }

    fn load_pending(&self, pending: &[Pending]) -> Result<Waiting, BusError> {
        let mut waiting = Waiting::new(&self.catalog);
        for message in pending {
            let Some(kind) = self.catalog.kind_named(&message.type_name) else { continue };
            let mut columns = Columns::of_value(&message.value)
                .map_err(BusError::unreadable("the message", &message.type_name))?;
            let value =
                self.catalog.messages[usize::from(kind)].decode(&mut columns, 0, Strictness::Stored)?;
            waiting.push_boxed(
                kind,
                Address::uncaused(self.catalog.origin(&Sender::Game), message.actor),
                value,
            );
        }
        Ok(waiting)
    }
}
