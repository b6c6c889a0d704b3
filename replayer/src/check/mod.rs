//! The determinism check. It names a cause only where an experiment has shown it: two runs that differ in one thing alone.
//!
//! It reads no pattern into the numbers, since those have been through the game's logic.

mod doctor;
mod findings;
mod lab;
mod recorded;
mod reruns;
mod restores;
mod run;
mod sample;
mod sites;
mod sources;
mod tasks;

use afteraction_store::ReplayError;
use doctor::Doctor;
pub use findings::{Checkup, Diagnosis, Finding};
pub use lab::{Lab, Trial};
pub use run::{Job, Report};

use crate::{Replay, Result, Verdict};

impl Doctor<'_> {
    /// Returns whether replays agree with each other.
    fn experiment(&mut self) -> Result<bool> {
        self.checkup.ticks_checked = self.reference(&self.base.clone())?.trail.len() as u64;
        // Such a game differs in every way that is tried below, and would be given a false cause.
        if let Some(finding) = tasks::hunt(self.replay)? {
            self.checkup.findings.push(finding);
            return Ok(false);
        }
        if self.lab.starts_processes() {
            self.try_holding();
        }
        let is_steady = self.controls()?;
        if self.is_holding() {
            self.attempt("varying the sources", |doctor| doctor.vary_sources(sources::VARIANTS, u64::MAX));
        }
        if self.lab.starts_processes() && (is_steady || self.is_holding()) {
            self.attempt("a second run in one process", Self::second_run);
        }
        if self.is_holding() && self.checkup.findings.is_empty() {
            self.attempt("running without the shim", Self::run_free);
        }
        let agree = self.checkup.findings.is_empty();
        self.attempt("restoring", Self::restore);
        Ok(agree)
    }

    fn hold_against_recording(&mut self, verdict: Verdict) {
        let Some(first) = verdict.first else { return };
        if !self.replay.is_same_game() {
            let note = format!(
                "it differs from the recording in tick {}, as another version or setup may",
                first.tick
            );
            return self.checkup.notes.push(note);
        }
        self.checkup.notes.extend(verdict.context);
        self.attempt("explaining the recording", |doctor| doctor.explain_recording(&first));
    }
}

/// [`Replay::check`], with its runs in a lab that can start processes.
pub fn check_in(replay: &Replay, lab: &mut dyn Lab) -> Result<Checkup> {
    if replay.recording().start() == replay.recording().end() {
        return Err(ReplayError::Unsupported("the recording has no ticks to check; record at least one"));
    }
    let mut verdict = replay.verify()?;
    let mut doctor = Doctor::new(replay, lab);
    let gaps = verdict.incomplete.iter().map(|shortfall| format!("not compared: {}", shortfall.reason));
    doctor.checkup.notes.extend(gaps);
    let agree = doctor.experiment()?;
    if !doctor.lab.starts_processes() && verdict.first.is_none() {
        // A process's first run may be the only one that matches.
        verdict = replay.verify()?;
    }
    doctor.checkup.notes.append(&mut verdict.suspects);
    if let Some(masked) = doctor.base.job.masked.as_ref().filter(|masked| !masked.is_empty()) {
        let note = format!(
            "this reaches {} of the fields and message types, in which it may hide another fault; check again when it is fixed",
            masked.len()
        );
        doctor.checkup.notes.push(note);
    }
    if agree {
        doctor.hold_against_recording(verdict);
    }
    doctor.checkup.findings.sort_by_key(|finding| finding.tick);
    Ok(doctor.checkup)
}

impl Replay {
    /// Hunts for non-determinism within this process.
    ///
    /// It holds the recording against several runs, and a straight run against one that is restored again and again.
    /// It sleeps for a second, to let any clock move. Replays that differ from each other get [`Diagnosis::Unknown`]:
    /// telling why takes a process for each experiment, which the `check` command has.
    pub fn check(&self) -> Result<Checkup> {
        check_in(self, &mut lab::Here(self))
    }
}
