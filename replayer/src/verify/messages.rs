//! Compares the messages of a replayed tick with the stored ones.

use std::collections::BTreeSet;

use afteraction_core::driver::{self, Directory, Entry};
use afteraction_core::value::{Columns, field_names, first_difference, whole_difference};
use afteraction_core::{ActorId, BusError, Value};
use afteraction_format::Slot;

use super::{Evidence, EvidenceKind};
use crate::Result;
use crate::engine::Engine;

pub(super) fn first_mismatch(
    engine: &mut Engine,
    directory: &Directory,
    uncompared: &mut BTreeSet<String>,
) -> Result<Option<Evidence>> {
    let Engine { bus, cursor, .. } = engine;
    let (log, catalog) = (driver::log(bus), driver::catalog(bus));
    let unwritable = |entry: &Entry| {
        let what = format!("the message {:?}", catalog.name_of(entry.kind));
        move |cause| BusError::Unwritable { what, cause }
    };
    let label = |actor: Option<ActorId>| {
        actor.map(|id| directory.name_of(id).map_or(id.to_string(), |name| name.to_string()))
    };
    let evidence = |name: &str, actor, difference| {
        Ok(Some(Evidence {
            kind: EvidenceKind::Message,
            name: name.to_owned(),
            actor: label(actor),
            difference,
        }))
    };
    let is_same_subject = |block: &afteraction_format::TickBlock, slot: Slot, entry: &Entry| {
        block.actor(slot) == entry.actor() && block.type_name(slot.stream) == catalog.name_of(entry.kind)
    };

    let mut stored = cursor.block(log.tick)?.messages(log.tick);
    let mut replayed = log.entries.iter().filter(|entry| !directory.omits(entry));
    loop {
        let (slot, entry) = (stored.next().map(|index| cursor.current().slot(index)), replayed.next());
        let (slot, entry) = match (slot, entry) {
            (None, None) => return Ok(None),
            (Some(slot), Some(entry)) if is_same_subject(cursor.current(), slot, entry) => (slot, entry),
            // If the stored message still comes, it is the replayed one that has no partner.
            (Some(slot), _) if !replayed.any(|later| is_same_subject(cursor.current(), slot, later)) => {
                let missing = whole_difference(Some(cursor.value(log.tick, slot)?), None);
                return evidence(
                    cursor.current().type_name(slot.stream),
                    cursor.current().actor(slot),
                    Some(missing),
                );
            }
            (_, entry) => {
                let Some(entry) = entry else { return Ok(None) };
                let extra = whole_difference(None, Some(log.value(entry).map_err(unwritable(entry))?));
                return evidence(catalog.name_of(entry.kind), entry.actor(), Some(extra));
            }
        };
        let hash = log.queues[usize::from(entry.kind)].hash(entry.row as usize);
        if cursor.read(log.tick, slot, Columns::hash)? == hash.map_err(|source| unwritable(entry)(source))? {
            continue;
        }
        let (name, recorded): (_, Value) = (catalog.name_of(entry.kind), cursor.value(log.tick, slot)?);
        let value = log.value(entry).map_err(unwritable(entry))?;
        let reloaded =
            driver::reload_message(bus, entry.kind, cursor.values(slot.stream)?, slot.row as usize);
        let is_reshaped = reloaded.is_none_or(|reloaded| field_names(&reloaded) != field_names(&recorded));
        match first_difference(&recorded, &value, is_reshaped) {
            None if is_reshaped => _ = uncompared.insert(name.to_string()),
            None => {}
            difference => return evidence(name, entry.actor(), difference),
        }
    }
}
