//! Tells quickly whether a replayed tick has sent exactly what was stored, as nearly all do.

use afteraction_core::access::{Inspect, InspectBus};
use afteraction_core::value::Columns;

use super::live::LiveRun;
use crate::Result;
use crate::engine::Engine;

/// Whether the last tick has the stored length, and messages of the same types, actors and hashes.
pub(super) fn are_identical(live: &mut LiveRun) -> Result<bool> {
    let Engine { bus, cursor, .. } = &mut live.engine;
    let (log, catalog) = (bus.last_log(), bus.catalog());
    let block = cursor.block(log.tick)?;
    if block.info(log.tick).dt_ns != log.dt_ns {
        return Ok(false);
    }
    let mut stored = block.messages(log.tick);
    for entry in log.entries.iter().filter(|entry| !live.directory.omits(entry)) {
        let block = cursor.current();
        let Some(slot) = stored.next().map(|index| block.slot(index)) else { return Ok(false) };
        if block.actor(slot) != entry.actor() || block.type_name(slot.stream) != catalog.name_of(entry.kind) {
            return Ok(false);
        }
        let hash = log.queues[usize::from(entry.kind)].hash(entry.row as usize).ok();
        if hash != Some(cursor.read(log.tick, slot, Columns::hash)?) {
            return Ok(false);
        }
    }
    Ok(stored.is_empty())
}
