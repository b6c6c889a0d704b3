//! Explains a recording that differs from replays that all agree.

use super::doctor::Doctor;
use super::lab::Trial;
use super::sources::MORE_VARIANTS;
use super::{Diagnosis, Finding};
use crate::{Divergence, EvidenceKind, Result};

/// A live run's frames fall between other ticks than ours, so drawing may show a little later.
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

    pub(super) fn explain_recording(&mut self, seen: &Divergence) -> Result<()> {
        let known = self.checkup.findings.len();
        if self.is_holding() {
            self.ruled_out.retain(|kind| [Diagnosis::StaticState, Diagnosis::UnsavedField].contains(kind));
            self.vary_sources(MORE_VARIANTS, seen.tick + 1)?;
        }
        if self.checkup.findings.len() > known {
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
