//! Explains a tick in which two runs differed, by running up to it again and again.

use std::time::Duration;

use afteraction_core::text::join;
use afteraction_core::value::Hazard;

use super::sample::{Sample, Spot};
use super::{Diagnosis, Finding};
use crate::{Divergence, EvidenceKind, Replay, Result};

/// Long enough for a clock that counts whole seconds to move.
pub(super) const PAUSE: Duration = Duration::from_millis(1050);
/// This many runs follow each other at once. Then one pauses before the tick, and one more follows.
const QUICK_RUNS: usize = 6;

fn sample(replay: &Replay, tick: u64, pause: Duration) -> Result<Sample> {
    let mut engine = replay.simulation()?;
    if engine.run_until(tick)? {
        std::thread::sleep(pause);
        engine.run_until(tick + 1)?;
    }
    Sample::after_tick(&engine.bus)
}

/// What a number's course over the runs says: a counter moves evenly, and a clock with real time.
fn trend(numbers: &[f64]) -> Option<Diagnosis> {
    let steps: Vec<f64> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if steps[0] != 0.0 && steps.iter().all(|step| (step - steps[0]).abs() <= 1e-3 * steps[0].abs()) {
        return Some(Diagnosis::StaticState);
    }
    let (quick, after_pause) = steps.split_at(QUICK_RUNS - 1);
    let largest = |steps: &[f64]| steps.iter().fold(0.0, |largest, step| step.abs().max(largest));
    let follows_the_pause = largest(after_pause) > 8.0 * largest(quick);
    let is_monotonic =
        steps.iter().all(|&step| step >= 0.0) && steps[QUICK_RUNS - 1..].iter().any(|&step| step > 0.0);
    (follows_the_pause || is_monotonic).then_some(Diagnosis::WallClock)
}

/// `repeats_across_processes` is set if the first run here matched one in another process.
/// `elsewhere` gives the state after the tick in a fresh process.
pub(super) fn explain(
    replay: &Replay,
    seen: &Divergence,
    repeats_across_processes: bool,
    elsewhere: Option<&mut dyn FnMut() -> Result<Option<Sample>>>,
) -> Result<Finding> {
    let pauses = (0..QUICK_RUNS + 2).map(|run| if run == QUICK_RUNS { PAUSE } else { Duration::ZERO });
    let samples = pauses.map(|pause| sample(replay, seen.tick, pause)).collect::<Result<Vec<_>>>()?;
    let (first, others) = (&samples[0], &samples[1..]);
    let spot = others.iter().find_map(|other| first.first_spot(other));
    let is_permuted =
        others.iter().any(|other| first.is_permutation_of(other, first.first_spot(other).as_ref()));
    let finding = |diagnosis, spot: Option<Spot>, observed: &str| {
        let evidence = || {
            seen.evidence.iter().filter(|evidence| {
                evidence.difference.as_ref().is_some_and(|it| it.a.is_some() || it.b.is_some())
            })
        };
        let witness =
            evidence().find(|evidence| evidence.kind == EvidenceKind::State).or_else(|| evidence().next());
        let (part, difference) = match (spot, witness) {
            (Some(spot), _) => (spot.name, Some(spot.difference)),
            (None, Some(witness)) => (witness.name.clone(), witness.difference.clone()),
            (None, None) => (seen.part.clone(), None),
        };
        Finding { diagnosis, tick: seen.tick, part, difference, observed: observed.to_owned() }
    };
    if is_permuted {
        return Ok(finding(Diagnosis::HashOrder, spot, "runs have the same things in another order"));
    }
    let Some(spot) = spot else {
        return Ok(match elsewhere {
            _ if repeats_across_processes => finding(
                Diagnosis::StaticState,
                None,
                "the first run in a process differs from all later ones",
            ),
            None => finding(
                Diagnosis::Unrecorded,
                None,
                "runs in this process agree with each other, but not with the recording",
            ),
            Some(elsewhere) => {
                let spot = elsewhere()?.and_then(|fresh| fresh.first_spot(&first.without_messages()));
                finding(Diagnosis::PerProcess, spot, "runs in one process agree, but a fresh process differs")
            }
        });
    };
    let numbers: Option<Vec<f64>> = samples.iter().map(|sample| sample.number_at(&spot)).collect();
    let hash_map = first.hazard_in(&spot.name, Hazard::HashOrder);
    let (diagnosis, observed) = match (numbers.as_deref().and_then(trend), hash_map) {
        (Some(Diagnosis::StaticState), _) => {
            (Diagnosis::StaticState, "it moves by the same amount with every run in a process".to_owned())
        }
        (Some(diagnosis), None) => {
            (diagnosis, "it moves with the real time between runs and ticks".to_owned())
        }
        (None, None) if repeats_across_processes => (
            Diagnosis::StaticState,
            "two fresh processes agree, but a second run in one process differs".to_owned(),
        ),
        (_, Some(path)) => (
            Diagnosis::HashOrder,
            format!("it differs from run to run, and `{}` is a hash table", join(&spot.name, path)),
        ),
        (None, None) => (Diagnosis::Randomness, "it differs from run to run without a pattern".to_owned()),
    };
    Ok(finding(diagnosis, Some(spot), &observed))
}
