//! Experiments that save and load the game as it runs, and find the part whose saving loses something.

use afteraction_core::Value;
use afteraction_core::access::Inspect;
use afteraction_core::registry::{BUS_PART, Part};
use afteraction_core::text::join;
use afteraction_core::value::hash;
use afteraction_shim::Source;

use super::doctor::{Doctor, Parting};
use super::lab::Trial;
use super::run::{Loss, RESTORE_EVERY, Report, Restores};
use super::sample::Sample;
use super::{Diagnosis, Finding};
use crate::Result;

fn loss_finding(report: &Report, tick: u64) -> Option<Finding> {
    let experiment = "the state was saved, and loaded into another bus";
    Some(match report.loss.as_ref()? {
        Loss::Unreadable { part, cause } => Finding {
            observed: format!("what it saves cannot be loaded: {cause}"),
            ..Finding::new(Diagnosis::RoundTrip, tick, part.clone(), experiment)
        },
        Loss::Changed { after } => {
            let spot = report.last.first_spot(after, |_| true);
            let is_reordered =
                spot.as_ref().is_some_and(|spot| report.last.has_same_things(after, &spot.name));
            let (diagnosis, observed) = match is_reordered {
                true => (Diagnosis::HashOrder, "it then has the same things in another order"),
                false => (Diagnosis::RoundTrip, "saving and restoring it changes it"),
            };
            let (part, difference) =
                spot.map_or((BUS_PART.to_owned(), None), |spot| (spot.name, Some(spot.difference)));
            Finding {
                difference,
                observed: observed.to_owned(),
                ..Finding::new(diagnosis, tick, part, experiment)
            }
        }
    })
}

/// Which slots of a saved slot map are taken.
fn taken_slots(sample: &Sample, part: &str, path: &str) -> Vec<bool> {
    let map = sample.part(part).map(|value| afteraction_compare::branches(value, &join(path, "*.value")));
    map.into_iter().flatten().map(|(_, value)| *value != Value::None).collect()
}

/// A slot map that has as many things in both runs, in other slots.
fn rekeyed_slot_map<'p>(parting: &'p Parting, part: &'p str) -> Option<&'p str> {
    parting.samples[0].slot_maps_in(part).find(|path| {
        let [a, b] = parting.samples.each_ref().map(|sample| taken_slots(sample, part, path));
        let count = |slots: &[bool]| slots.iter().filter(|is_taken| **is_taken).count();
        a != b && count(&a) == count(&b)
    })
}

impl Doctor<'_> {
    fn restoring(&self, restores: Restores) -> Trial {
        self.base.with(|job| job.restores = restores)
    }

    pub(super) fn restore(&mut self) -> Result<()> {
        let bus = self.replay.simulation()?.bus;
        if let Some(part) = bus.unrestorable_part() {
            self.checkup.notes.push(format!("restoring was not checked, since {part:?} has no saved form"));
            return Ok(());
        }
        let sham = self.restoring(Restores::Sham);
        let report = self.reference(&sham)?;
        let end = self.replay.recording().start() + report.trail.len() as u64;
        let lost = loss_finding(&report, end);
        let is_known = |found: &Finding| {
            self.checkup
                .findings
                .iter()
                .any(|known| (known.diagnosis, &known.part) == (found.diagnosis, &found.part))
        };
        self.checkup.findings.extend(lost.filter(|found| !is_known(found)).into_iter().collect::<Vec<_>>());
        match self.compare_beyond_chance(&sham, &self.restoring(Restores::Whole))? {
            Some(parting) => {
                let finding = self.explain_restore(&bus.catalog().parts, &parting)?;
                self.checkup.findings.push(finding);
            }
            None => self.ruled_out.push(Diagnosis::UnsavedField),
        }
        self.run_beside(&sham)
    }

    /// A global that the game resets as it is built gets past a second run, and breaks every seek.
    fn run_beside(&mut self, sham: &Trial) -> Result<()> {
        if self.checkup.findings.iter().any(|known| known.diagnosis == Diagnosis::StaticState) {
            return Ok(());
        }
        let parting = self.compare_beyond_chance(sham, &self.restoring(Restores::Beside))?;
        let experiment = "the run changes when another bus in its process runs a tick";
        self.checkup
            .findings
            .extend(parting.map(|parting| parting.finding(Diagnosis::StaticState, experiment)));
        Ok(())
    }

    /// Saves and loads one part at a time, until that makes the run differ too.
    fn part_that_loses(&mut self, parts: &[Part], parting: &Parting) -> Result<Option<String>> {
        let mut suspects: Vec<&Part> = parts.iter().filter(|part| *part.name != *BUS_PART).collect();
        let shows_it = |part: &Part| parting.spot.as_ref().is_some_and(|spot| *spot.name == *part.name);
        // A part is reloaded with those inside it, and would get their blame if it were tried first.
        suspects.sort_by_key(|part| (!part.is_inside_another(), !shows_it(part)));
        for part in suspects {
            let trial = self.restoring(Restores::Part(part.name.to_string())).until(parting.tick + 1);
            if self.first_difference(&self.restoring(Restores::Sham), &trial)?.is_some() {
                return Ok(Some(part.name.to_string()));
            }
        }
        Ok(None)
    }

    /// A hash table whose order a reload changes, and no other experiment does. So its order has not been ruled out.
    fn reordered_table(&mut self, part: &str, tick: u64) -> Result<Option<String>> {
        let sham = self.restoring(Restores::Sham).until(tick);
        let reseeded = if self.is_holding() {
            sham.varying(&[Source::HashSeeds, Source::Stacks], 1)
        } else {
            sham.clone()
        };
        let reloaded = self.restoring(Restores::Part(part.to_owned())).until(tick);
        let straight = self.lab.run(&sham)?.last;
        let Some(path) = straight.hash_table_in(part) else { return Ok(None) };
        let order = |sample: &Sample| {
            sample.part(part).and_then(|value| value.get(path)).map(|table| hash(table).ok())
        };
        let is_fixed = order(&self.lab.run(&reseeded)?.last) == order(&straight);
        Ok((is_fixed && order(&self.lab.run(&reloaded)?.last) != order(&straight)).then(|| join(part, path)))
    }

    fn explain_restore(&mut self, parts: &[Part], parting: &Parting) -> Result<Finding> {
        let Some(part) = self.part_that_loses(parts, parting)? else {
            let experiment = format!(
                "the run changes when it moves to a restored bus every {RESTORE_EVERY} ticks, but not when any one part is saved and loaded in place"
            );
            let observed = "so it depends on something outside the saved parts, such as what a handler's closure has captured".to_owned();
            return Ok(Finding { observed, ..parting.finding(Diagnosis::UnsavedField, experiment) });
        };
        let experiment = format!(
            "the run changes when `{part}` is saved and loaded every {RESTORE_EVERY} ticks, though it looks the same afterwards"
        );
        let mut finding = parting.finding(Diagnosis::UnsavedField, experiment);
        let mut observed = Vec::new();
        if let Some(path) = rekeyed_slot_map(parting, &part) {
            finding.diagnosis = Diagnosis::SlotMap;
            observed.push(format!("`{}` has then used other slots", join(&part, path)));
        } else if let Some(table) = self.reordered_table(&part, parting.tick)? {
            (finding.diagnosis, finding.ruled_out) = (Diagnosis::Unknown, self.ruled_out.clone());
            finding.ruled_out.retain(|kind| *kind != Diagnosis::HashOrder);
            observed.push(format!(
                "either `{table}` is iterated, whose order a restore changes, or a field is not saved"
            ));
        }
        if let Some(spot) = parting.spot.as_ref().filter(|spot| spot.name != part) {
            observed.push(format!("it shows first in `{}`", join(&spot.name, &spot.difference.field)));
            finding.difference = None;
        }
        Ok(Finding { part, observed: observed.join("; "), ..finding })
    }
}
