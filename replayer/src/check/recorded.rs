//! Explains what differs though no first experiment has: replays without the shim, or the recording.

use super::doctor::Doctor;
use super::lab::Trial;
use super::sources::MORE_VARIANTS;
use super::{Diagnosis, Finding};
use crate::{Divergence, EvidenceKind, Result};

const FREE_RUNS: usize = 4;
/// Another run may show the same fault a little later.
const SLACK_TICKS: u64 = 120;

fn unrecorded(seen: &Divergence) -> Finding {
    let has_value = |evidence: &&crate::Evidence| {
        evidence.difference.as_ref().is_some_and(|it| it.a.is_some() || it.b.is_some())
    };
    let witness =
        seen.evidence.iter().filter(has_value).min_by_key(|evidence| evidence.kind != EvidenceKind::State);
    let part = witness.map_or(&seen.part, |witness| &witness.name).clone();
    let experiment = "replays agree with each other, but not with the recording";
    Finding {
        difference: witness.and_then(|witness| witness.difference.clone()),
        ..Finding::new(Diagnosis::Unrecorded, seen.tick, part, experiment)
    }
}

impl Doctor<'_> {
    /// A graphics driver would not work under the shim, and the game has been seen not to need it.
    fn draw(&mut self, tick: u64) -> Result<Option<Finding>> {
        let plain = Trial { variation: None, ..self.base.until(tick + SLACK_TICKS) };
        let parting = self.compare(&plain, &plain.with(|job| job.drawn_to = Some(tick)))?;
        let experiment = "the run changes when the game's own loop draws it between ticks";
        Ok(parting.map(|parting| parting.finding(Diagnosis::Drawing, experiment)))
    }

    /// Returns whether more variants have found a cause before a tick.
    fn try_harder(&mut self, until: u64) -> Result<bool> {
        let known = self.checkup.findings.len();
        self.ruled_out.retain(|kind| [Diagnosis::StaticState, Diagnosis::UnsavedField].contains(kind));
        self.vary_sources(MORE_VARIANTS, until)?;
        Ok(self.checkup.findings.len() > known)
    }

    /// The shim's variants are not all that can happen, so the game must also repeat itself without it.
    pub(super) fn run_free(&mut self) -> Result<()> {
        let free = Trial { variation: None, ..self.base.clone() };
        for _ in 0..FREE_RUNS {
            let Some(parting) = self.compare(&free, &free)? else { continue };
            if !self.try_harder(parting.tick + SLACK_TICKS)? {
                let experiment = "plain replays differ from each other, but no variant of one source changes the run; look for a race between threads";
                let mut finding = parting.finding(Diagnosis::Unknown, experiment);
                finding
                    .ruled_out
                    .extend(self.ruled_out.iter().filter(|kind| **kind != Diagnosis::ThreadOrder));
                self.checkup.findings.push(finding);
            }
            break;
        }
        Ok(())
    }

    pub(super) fn explain_recording(&mut self, seen: &Divergence) -> Result<()> {
        if self.is_holding() && self.try_harder(seen.tick + 1)? {
            return Ok(());
        }
        let mut finding = unrecorded(seen);
        match self.lab.starts_processes().then(|| self.draw(seen.tick)) {
            Some(Ok(Some(drawing))) => finding = drawing,
            Some(Ok(None)) => self.ruled_out.push(Diagnosis::Drawing),
            Some(Err(error)) => {
                finding.observed =
                    format!("drawing is not ruled out, as the game could not be run with its window: {error}")
            }
            None => {}
        }
        if finding.diagnosis == Diagnosis::Unrecorded {
            finding.ruled_out = self.ruled_out.clone();
        }
        self.checkup.findings.push(finding);
        Ok(())
    }
}
