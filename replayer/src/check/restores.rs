//! Runs restored buses beside a straight one, and finds the part whose saving loses something.

use afteraction_core::access::{Inspect, InspectBus, Rerun};
use afteraction_core::registry::{BUS_PART, Part};
use afteraction_core::saved::SavedPart;
use afteraction_core::text::join;
use afteraction_core::value::Hazard;
use afteraction_core::{Bus, BusError};
use afteraction_store::ReplayError;

use super::sample::Sample;
use super::{Diagnosis, Finding};
use crate::engine::Engine;
use crate::{Replay, Result};

/// How long each restored bus runs before it is restored again. Short lives try many moments, and
/// long ones let a late effect show. Primes keep them out of step with the game's own periods.
const LIVES: [u64; 3] = [7, 61, 601];

/// The state's hash, and those of the last tick's messages. The order of a hash table is in neither.
pub(super) fn digest(bus: &Bus) -> Result<(u64, Vec<Option<u64>>)> {
    let log = bus.last_log();
    let messages = log
        .entries
        .iter()
        .map(|entry| log.queues[usize::from(entry.kind)].order_free_hash(entry.row as usize).ok());
    Ok((if bus.is_poisoned() { 0 } else { bus.hash_without_order()? }, messages.collect()))
}

/// The first finding before `end`.
pub(super) fn hunt(replay: &Replay, end: u64) -> Result<Option<Finding>> {
    let mut straight = replay.simulation()?;
    let start = straight.bus.recorded_tick();
    let mut shadows =
        LIVES.iter().map(|&life| Ok((life, start, replay.simulation()?))).collect::<Result<Vec<_>>>()?;
    for tick in start..end {
        for (_, restored_at, shadow) in
            shadows.iter_mut().filter(|(life, ..)| (tick - start).is_multiple_of(*life))
        {
            *restored_at = tick;
            if let Some(finding) = restore(shadow, &straight.bus)? {
                return Ok(Some(finding));
            }
        }
        if !straight.run_until(tick + 1)? {
            break;
        }
        let expected = digest(&straight.bus)?;
        for (_, restored_at, shadow) in &mut shadows {
            shadow.run_until(tick + 1)?;
            if digest(&shadow.bus)? != expected {
                return explain(replay, *restored_at, &straight.bus, &shadow.bus).map(Some);
            }
        }
    }
    restore(&mut shadows[0].2, &straight.bus)
}

/// A finding if the state is not the same straight after the restore.
fn restore(shadow: &mut Engine, straight: &Bus) -> Result<Option<Finding>> {
    if straight.is_poisoned() {
        return Ok(None);
    }
    let (keyframe, tick) = (straight.keyframe_with_clones()?, straight.recorded_tick());
    match shadow.restore(&keyframe) {
        Err(ReplayError::Bus(BusError::Unreadable { cause, .. })) => {
            let is_unreadable = |saved: &&SavedPart| {
                let part = straight.catalog().parts.iter().find(|part| part.name == saved.name);
                part.and_then(|part| part.reload)
                    .is_some_and(|reload| reload(&mut saved.columns.clone(), 0).is_err())
            };
            let part =
                keyframe.parts.iter().find(is_unreadable).map_or(BUS_PART, |part| &part.name).to_owned();
            let observed = format!("what it saves cannot be loaded: {cause}");
            return Ok(Some(Finding {
                diagnosis: Diagnosis::RoundTrip,
                tick,
                part,
                difference: None,
                observed,
            }));
        }
        restored => restored?,
    }
    if shadow.bus.hash_without_order()? == straight.hash_without_order()? {
        return Ok(None);
    }
    let (before, after) = (Sample::of_keyframe(keyframe)?, Sample::of_state(&shadow.bus)?);
    let spot = before.first_spot(&after);
    let diagnosis = if before.is_permutation_of(&after, spot.as_ref()) {
        Diagnosis::HashOrder
    } else {
        Diagnosis::RoundTrip
    };
    let (part, difference) =
        spot.map_or((BUS_PART.to_owned(), None), |spot| (spot.name, Some(spot.difference)));
    Ok(Some(Finding {
        diagnosis,
        tick,
        part,
        difference,
        observed: "saving and restoring it changes it".to_owned(),
    }))
}

/// Repeats the straight run with one part at a time saved and loaded, until that makes it differ too.
fn explain(replay: &Replay, restored_at: u64, straight: &Bus, shadow: &Bus) -> Result<Finding> {
    let (sample, expected) = (Sample::after_tick(straight)?, digest(straight)?);
    let spot = sample.first_spot(&Sample::after_tick(shadow)?);
    let mut suspects: Vec<&Part> = straight.catalog().parts.iter().collect();
    // A part is reloaded with those inside it, and would get their blame if it were tried first.
    suspects.sort_by_key(|part| {
        (!part.is_inside_another(), spot.as_ref().is_none_or(|spot| *spot.name != *part.name))
    });
    let mut culprit = None;
    for name in suspects.into_iter().map(|part| &*part.name) {
        let mut trial = replay.simulation()?;
        trial.run_until(restored_at)?;
        trial.bus.reload_in_place(name)?;
        trial.run_until(straight.recorded_tick())?;
        if digest(&trial.bus)? != expected {
            culprit = Some(name.to_owned());
            break;
        }
    }
    let part = culprit.or_else(|| Some(spot.as_ref()?.name.clone())).unwrap_or_else(|| BUS_PART.to_owned());
    let mut observed = format!(
        "it saves and loads without a change, but a bus restored at tick {restored_at} then runs differently"
    );
    let hazard = |hazard, diagnosis| sample.hazard_in(&part, hazard).map(|path| (diagnosis, path));
    let known = hazard(Hazard::SlotMap, Diagnosis::SlotMap)
        .or_else(|| hazard(Hazard::HashOrder, Diagnosis::HashOrder));
    observed.extend(known.map(|(_, path)| format!("; see `{}`", join(&part, path))));
    if let Some(elsewhere) = spot.as_ref().filter(|spot| spot.name != part) {
        observed += &format!("; it shows first in `{}`", join(&elsewhere.name, &elsewhere.difference.field));
    }
    let difference = spot.filter(|spot| spot.name == part).map(|spot| spot.difference);
    let diagnosis = known.map_or(Diagnosis::UnsavedField, |(diagnosis, _)| diagnosis);
    Ok(Finding { diagnosis, tick: straight.recorded_tick() - 1, part, difference, observed })
}
