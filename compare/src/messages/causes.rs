//! Follows a message's causes back to an input or a timer.
//!
//! A cause is always in the same tick, so what an actor does by itself leads only to the tick. The chain
//! then goes on from that actor's spawning: a hit comes from a shell, which came from a key.

use afteraction_core::value::ValueTools;
use afteraction_core::{ActorId, Sender, Value};
use afteraction_format::{Slot, TickBlock};
use afteraction_store::{Recording, ReplayError, TickCursor};

use super::side::{actor_label, read_value, sender_label};
use crate::Cause;

/// An actor older than this is no longer explained by its spawning.
pub const SPAWN_SEARCH_TICKS: u64 = 600;
const MAX_SPAWNS: usize = 4;

pub(super) fn chain(recording: &Recording, tick: u64, slot: Slot) -> Result<Vec<Cause>, ReplayError> {
    causes_of(recording, tick, slot, read_cause)
}

fn read_cause(cursor: &mut TickCursor, tick: u64, slot: Slot) -> Result<Cause, ReplayError> {
    let value = cursor.value(tick, slot)?;
    Ok(describe(cursor.current(), tick, slot, value))
}

/// The message at an index of a tick, and then its causes. If an actor handled the tick itself, those are its spawning and what led to it.
pub fn chain_from(
    recording: &Recording,
    tick: u64,
    index: u32,
    handler: Option<ActorId>,
) -> Result<Vec<Cause>, ReplayError> {
    let mut cursor = TickCursor::new(recording);
    let block = cursor.block(tick)?;
    let Some(slot) = block.messages(tick).map(|index| block.slot(index)).find(|slot| slot.offset == index)
    else {
        return Ok(Vec::new());
    };
    let mut links = vec![read_cause(&mut cursor, tick, slot)?];
    let acting_alone = handler.filter(|_| links[0].type_name == "aa.tick");
    match acting_alone.map(|actor| find_spawning(recording, &mut cursor, actor, tick)).transpose()?.flatten()
    {
        Some((tick, spawning)) => {
            links.push(read_cause(&mut cursor, tick, spawning)?);
            links.extend(chain(recording, tick, spawning)?);
        }
        None => links.extend(chain(recording, tick, slot)?),
    }
    Ok(links)
}

/// The causes that a decoded block holds, without following spawns.
pub(super) fn within_tick(block: &mut TickBlock, tick: u64, slot: Slot) -> Result<Vec<Cause>, ReplayError> {
    let causes = links(block, tick, slot).into_iter().skip(1);
    causes.map(|slot| read_value(block, tick, slot).map(|value| describe(block, tick, slot, value))).collect()
}

/// A message, its cause, the cause of that, and so on.
fn links(block: &TickBlock, tick: u64, slot: Slot) -> Vec<Slot> {
    let slots: Vec<Slot> = block.messages(tick).map(|index| block.slot(index)).collect();
    let cause_of = |slot: &Slot| {
        let offset =
            slot.offset.checked_sub(block.cause_distance(*slot)).filter(|&offset| offset < slot.offset)?;
        slots.binary_search_by_key(&offset, |slot| slot.offset).ok().map(|index| slots[index])
    };
    std::iter::successors(Some(slot), cause_of).collect()
}

/// Describes each cause of a message, the nearest first. It ends early at one that the recording left out.
pub fn causes_of<T>(
    recording: &Recording,
    mut tick: u64,
    mut slot: Slot,
    describe: impl Fn(&mut TickCursor, u64, Slot) -> Result<T, ReplayError>,
) -> Result<Vec<T>, ReplayError> {
    let (mut cursor, mut causes) = (TickCursor::new(recording), Vec::new());
    for spawns in 0.. {
        let block = cursor.block(tick)?;
        let links = links(block, tick, slot);
        let acting_alone = match links[..] {
            [.., effect, root] if &**block.type_name(root.stream) == "aa.tick" && spawns < MAX_SPAWNS => {
                Some(block.sender(effect))
            }
            _ => None,
        };
        // Values are cheapest to read in the order in which they were sent.
        let in_order =
            links[usize::from(spawns == 0)..].iter().rev().map(|&link| describe(&mut cursor, tick, link));
        causes.extend(in_order.collect::<Result<Vec<_>, _>>()?.into_iter().rev());
        let Some(Sender::Actor(actor)) = acting_alone else { break };
        let Some(spawning) = find_spawning(recording, &mut cursor, actor, tick)? else { break };
        (tick, slot) = spawning;
    }
    Ok(causes)
}

fn find_spawning(
    recording: &Recording,
    cursor: &mut TickCursor,
    actor: ActorId,
    before: u64,
) -> Result<Option<(u64, Slot)>, ReplayError> {
    let after_gaps =
        recording.gaps().map(|gap| gap.end).filter(|&end| end <= before).fold(recording.start(), u64::max);
    for tick in (before.saturating_sub(SPAWN_SEARCH_TICKS).max(after_gaps)..before).rev() {
        let block = cursor.block(tick)?;
        let is_spawning = |slot: &Slot| {
            block.actor(*slot) == Some(actor) && &**block.type_name(slot.stream) == "aa.spawned"
        };
        if let Some(slot) = block.messages(tick).map(|index| block.slot(index)).find(is_spawning) {
            return Ok((block.cause_distance(slot) != 0).then_some((tick, slot)));
        }
    }
    Ok(None)
}

fn describe(block: &TickBlock, tick: u64, slot: Slot, mut value: Value) -> Cause {
    value.replace_actors(&|id| block.name_of(id).map(|name| Value::Str(name.to_string())));
    Cause {
        tick,
        seq: block.info(tick).first_seq.wrapping_add(slot.offset.into()),
        type_name: block.type_name(slot.stream).to_string(),
        actor: block.actor(slot).map(|actor| actor_label(block, actor)),
        sender: sender_label(&block.sender(slot), |actor| actor_label(block, actor)),
        value,
    }
}
