//! The determinism check: holds a run against a fresh process, a second run, and restored buses.

mod findings;
mod reruns;
mod restores;
mod sample;
mod tasks;

use afteraction_core::access::Inspect;
use afteraction_recorder::RecorderBuilder;
use afteraction_store::{Blocks, Recording, ReplayError};
pub use findings::{Checkup, Diagnosis, Finding};
use sample::Sample;

use crate::{Replay, Result, Verdict};

/// Runs the same replay in a process of its own, up to a tick, and returns what that recorded.
type FreshProcess<'f> = dyn FnMut(u64) -> Result<Recording> + 'f;

/// Without a fresh process, the recording stands in for one.
fn check(replay: &Replay, mut fresh_process: Option<&mut FreshProcess<'_>>) -> Result<Checkup> {
    let recording = replay.recording();
    if recording.start() == recording.end() {
        return Err(ReplayError::Unsupported("the recording has no ticks to check; record at least one"));
    }
    // The first run in this process must be the one that is held against the other's first.
    let witness = fresh_process.as_mut().map(|fresh| fresh(recording.end())).transpose()?;
    let against_witness = witness.map_or_else(|| replay.clone(), |witness| replay.on_rerun(&witness));
    let first_run = against_witness.verify()?;
    let mut checkup = Checkup { ticks_checked: first_run.ticks_checked, ..Checkup::default() };
    checkup
        .notes
        .extend(first_run.incomplete.iter().map(|shortfall| format!("not compared: {}", shortfall.reason)));
    // Such a game differs in every way that is tried below, and would be given a false cause.
    if let Some(finding) = tasks::hunt(replay)? {
        checkup.findings.push(finding);
        return Ok(checkup);
    }
    let repeats = first_run.first.is_none();
    let (mut seen, mut suspects) = (first_run.first, first_run.suspects);
    if repeats {
        std::thread::sleep(reruns::PAUSE);
        Verdict { first: seen, suspects, .. } = against_witness.verify()?;
    }

    if let Some(seen) = &seen {
        let has_fresh_process = fresh_process.is_some();
        let mut elsewhere = || {
            let rerun = fresh_process.as_mut().map(|fresh| fresh(seen.tick + 1)).transpose()?;
            rerun
                .map_or(Ok(None), |rerun| rerun.keyframe_at(seen.tick + 1))?
                .map(Sample::of_keyframe)
                .transpose()
        };
        let elsewhere: Option<&mut dyn FnMut() -> _> =
            if has_fresh_process { Some(&mut elsewhere) } else { None };
        checkup.findings.push(reruns::explain(replay, seen, repeats, elsewhere)?);
    } else if fresh_process.is_some()
        && let Verdict { first: Some(first), suspects: named, context, .. } = replay.verify()?
    {
        if replay.is_same_game() {
            suspects = [context, named].concat();
            checkup.findings.push(reruns::explain(replay, &first, false, None)?);
        } else {
            checkup.notes.push(format!(
                "it differs from the recording in tick {}, as another version or setup may",
                first.tick
            ));
        }
    }

    checkup.notes.append(&mut suspects);
    if let Some(part) = replay.simulation()?.bus.unrestorable_part() {
        checkup.notes.push(format!("restoring was not checked, since {part:?} has no saved form"));
    } else if seen.as_ref().is_none_or(|seen| seen.tick > recording.start()) {
        let is_known = |found: &Finding| {
            checkup
                .findings
                .iter()
                .any(|known| (known.diagnosis, &known.part) == (found.diagnosis, &found.part))
        };
        let found = restores::hunt(replay, seen.map_or(recording.end(), |seen| seen.tick))?
            .filter(|found| !is_known(found));
        checkup.findings.extend(found);
    }
    checkup.findings.sort_by_key(|finding| finding.tick);
    Ok(checkup)
}

impl Replay {
    /// Hunts for non-determinism, and names its likely cause.
    ///
    /// It holds the recording against two runs in this process, and a straight run against buses
    /// restored from snapshots. It sleeps for a second or two, to let any clock move. The `check`
    /// command adds a fresh process, as [`check_with_process`](Self::check_with_process) does.
    pub fn check(&self) -> Result<Checkup> {
        check(self, None)
    }

    /// Like [`check`](Self::check), with a fresh process too. `run_elsewhere` has another process of this program
    /// call [`record_until`](Self::record_until) for a tick, and returns what that recorded.
    pub fn check_with_process(
        &self,
        mut run_elsewhere: impl FnMut(u64) -> Result<Recording>,
    ) -> Result<Checkup> {
        check(self, Some(&mut run_elsewhere))
    }

    /// Records every message and hash up to a tick, and the state there.
    pub fn record_until(&self, tick: u64, output: RecorderBuilder) -> Result<()> {
        let mut engine = self.simulation()?;
        let recorder = output.keyframe_every(0).attach(&mut engine.bus)?;
        engine.run_until(tick)?;
        Ok(recorder.finish(&engine.bus).map(drop)?)
    }
}
