//! Finds out whether a game depends on when its background tasks finish, by making them finish at other times.

use afteraction_core::access::InspectBus;

use super::doctor::Parting;
use super::run::digest;
use super::sample::Sample;
use super::{Diagnosis, Finding};
use crate::engine::Engine;
use crate::{Replay, Result};

/// A hash of the state and messages of each tick.
type Trail = Vec<u64>;

/// The digests of a run in which the tasks of every other tick are late, as long as `goes_on` accepts them.
fn run(replay: &Replay, parity: u64, goes_on: impl Fn(&Trail) -> bool) -> Result<(Trail, Engine)> {
    let mut engine = replay.simulation()?;
    let mut trail = Trail::new();
    let mut is_running = engine.bus.delay_tasks(parity);
    while is_running && engine.bus.recorded_tick() < replay.recording().end() {
        is_running = engine.run_until(engine.bus.recorded_tick() + 1)?;
        trail.push(digest(&engine.bus)?);
        is_running &= goes_on(&trail);
    }
    Ok((trail, engine))
}

/// A finding if the two ways of delaying differ, while each repeats itself.
pub(super) fn hunt(replay: &Replay) -> Result<Option<Finding>> {
    let even = run(replay, 0, |_| true)?.0;
    if even.is_empty() {
        return Ok(None);
    }
    let odd = run(replay, 1, |odd| odd.last() == even.get(odd.len() - 1))?.0;
    if even.starts_with(&odd) {
        return Ok(None);
    }
    // Each engine goes before the next is built, since they hold up the same threads.
    let mut samples: [Sample; 2] = Default::default();
    for (parity, expected) in [(0, &even), (1, &odd)] {
        let (again, engine) = run(replay, parity, |again| again.len() < odd.len())?;
        if !expected.starts_with(&again) {
            return Ok(None);
        }
        samples[parity as usize] = Sample::after_tick(&engine.bus)?;
    }
    let tick = replay.recording().start() + odd.len() as u64 - 1;
    let parting =
        Parting { tick, spot: samples[0].first_spot(&samples[1], |_| true), samples, is_death: false };
    Ok(Some(
        parting.finding(
            Diagnosis::Task,
            "the run changes when a background task is made to finish one tick later",
        ),
    ))
}
