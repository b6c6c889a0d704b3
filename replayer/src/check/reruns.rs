//! Experiments that vary nothing: the same run again, in a fresh process and in a used one.

use afteraction_shim::{Source, Variation};

use super::Diagnosis;
use super::doctor::{Doctor, Parting};
use super::lab::Trial;
use super::run::PAUSE;
use crate::Result;

/// Without the shim, only repeating shows chance. A coin's toss gets past this many once in 32 times.
const FREE_CONTROLS: usize = 5;

impl Doctor<'_> {
    /// Holds every source from now on, if the shim works here.
    pub(super) fn try_holding(&mut self) {
        let held = Trial { variation: Some(Variation::default()), ..self.base.clone() };
        let obstacle = match self.reference(&held) {
            Ok(report) if report.is_held => return self.base = held,
            Ok(_) => "the program did not load it".to_owned(),
            Err(error) => error.to_string(),
        };
        self.checkup.notes.push(format!(
            "without the shim, the clock, randomness, addresses and threads were not varied: {obstacle}"
        ));
    }

    /// Returns whether runs that vary nothing are alike.
    pub(super) fn controls(&mut self) -> Result<bool> {
        let base = self.base.clone();
        let count = if self.is_holding() { 1 } else { FREE_CONTROLS };
        let mut first = None;
        for index in 1..=count {
            if index == FREE_CONTROLS {
                afteraction_store::host::pause(PAUSE);
            }
            first = self.first_difference(&base, &base.until(first.unwrap_or(u64::MAX)))?.or(first);
        }
        let Some(tick) = first else { return Ok(true) };
        let parting = self.parting(&base, &base, tick)?;
        let second = base.until(tick + 1).with(|job| job.is_second = true);
        let mut repeats = self.lab.starts_processes();
        for _ in 0..count {
            repeats = repeats && self.lab.run(&second)?.repeats;
        }
        let finding = match (repeats, self.is_holding()) {
            (true, _) => parting
                .finding(Diagnosis::PerProcess, "two runs in one process agree, but two processes differ"),
            (false, true) => {
                let ruled_out = vec![
                    Diagnosis::HashOrder,
                    Diagnosis::WallClock,
                    Diagnosis::Randomness,
                    Diagnosis::PerProcess,
                ];
                let experiment = "runs differ though the clock, randomness, hash seeds, the heap and the order of threads are held; look for a file, a socket, the CPU's own counters or a thread that spins";
                super::Finding { ruled_out, ..parting.finding(Diagnosis::Unknown, experiment) }
            }
            (false, false) => {
                let experiment = "replays differ from each other; only the `check` command on Linux can vary one source at a time";
                let ruled_out = [Diagnosis::Unrecorded, Diagnosis::UnsavedField, Diagnosis::Drawing].to_vec();
                super::Finding { ruled_out, ..parting.finding(Diagnosis::Unknown, experiment) }
            }
        };
        self.checkup.findings.push(finding);
        match self.is_holding() {
            true => self.mask(&[base.clone(), base.clone(), base])?,
            false => self.base = base.until(tick),
        }
        Ok(false)
    }

    /// Compares two runs, of which the second may also draw other seeds, addresses and randomness than the first.
    ///
    /// If the game depends on those, a field that they seldom reach may have escaped the mask. So a difference counts
    /// only if it is there with other values of them too.
    pub(super) fn compare_beyond_chance(
        &mut self,
        reference: &Trial,
        other: &Trial,
    ) -> Result<Option<Parting>> {
        let Some(parting) = self.compare(reference, other)? else { return Ok(None) };
        let elsewhere = |trial: &Trial, sources: &[Source]| match sources {
            [] => trial.until(parting.tick + 1),
            _ => trial.until(parting.tick + 1).varying(sources, 1),
        };
        let (reference, other) = (elsewhere(reference, &self.guilty), elsewhere(other, &self.guilty));
        Ok((self.first_difference(&reference, &other)? == Some(parting.tick)).then_some(parting))
    }

    pub(super) fn second_run(&mut self) -> Result<()> {
        let base = self.base.clone();
        match self.compare_beyond_chance(&base, &base.with(|job| job.is_second = true))? {
            Some(parting) => self.checkup.findings.push(parting.finding(
                Diagnosis::StaticState,
                "two fresh processes agree, but a second run in one process differs",
            )),
            None => self.ruled_out.push(Diagnosis::StaticState),
        }
        Ok(())
    }
}
