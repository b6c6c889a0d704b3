//! What all experiments share: holding one run against another, and what is known so far.

use std::collections::BTreeSet;
use std::rc::Rc;

use afteraction_core::registry::BUS_PART;
use afteraction_core::text::describe;
use afteraction_shim::{Source, Variation};

use super::lab::{Lab, Trial};
use super::run::{Job, PAUSE, Report};
use super::sample::{Sample, Spot};
use super::{Checkup, Diagnosis, Finding};
use crate::{Replay, Result};

/// How often two runs that differ by chance are made again, to see them differ in the same tick.
const TRIES: usize = 6;

/// Two runs as they first differ.
#[derive(Clone)]
pub(super) struct Parting {
    pub tick: u64,
    pub spot: Option<Spot>,
    pub samples: [Sample; 2],
    /// Whether only the second has died.
    pub is_death: bool,
}

impl Parting {
    pub fn field(&self) -> Option<&str> {
        self.spot.as_ref().map(|spot| &*spot.field)
    }

    pub fn finding(&self, diagnosis: Diagnosis, experiment: impl Into<String>) -> Finding {
        let spot = self.spot.clone().filter(|_| !self.is_death);
        let (part, difference) =
            spot.map_or((BUS_PART.to_owned(), None), |spot| (spot.name, Some(spot.difference)));
        let observed = if self.is_death { "the game then dies".to_owned() } else { String::new() };
        Finding { difference, observed, ..Finding::new(diagnosis, self.tick, part, experiment) }
    }
}

pub(super) struct Doctor<'d> {
    pub replay: &'d Replay,
    pub lab: &'d mut dyn Lab,
    /// The run that others depart from.
    pub base: Trial,
    pub checkup: Checkup,
    pub ruled_out: Vec<Diagnosis>,
    /// The sources that the game has been seen to depend on.
    pub guilty: Vec<Source>,
    /// The runs that others have been held against.
    known: Vec<(Trial, Rc<Report>)>,
}

impl Trial {
    pub(super) fn with(&self, change: impl FnOnce(&mut Job)) -> Self {
        let mut trial = self.clone();
        change(&mut trial.job);
        trial
    }

    pub(super) fn until(&self, tick: u64) -> Self {
        self.with(|job| job.until = job.until.min(tick))
    }

    pub(super) fn varying(&self, sources: &[Source], variant: u64) -> Self {
        Self {
            job: self.job.clone(),
            variation: Some(Variation { sources: sources.to_vec(), variant, ..Variation::default() }),
        }
    }
}

impl<'d> Doctor<'d> {
    pub fn new(replay: &'d Replay, lab: &'d mut dyn Lab) -> Self {
        let base = Trial { job: Job { until: replay.recording().end(), ..Job::default() }, variation: None };
        Self {
            replay,
            lab,
            base,
            checkup: Checkup::default(),
            ruled_out: Vec::new(),
            guilty: Vec::new(),
            known: Vec::new(),
        }
    }

    pub fn is_holding(&self) -> bool {
        self.base.variation.is_some()
    }

    /// Runs a trial the first time that it is asked for.
    pub fn reference(&mut self, trial: &Trial) -> Result<Rc<Report>> {
        if let Some((_, report)) = self.known.iter().find(|(known, _)| known == trial) {
            return Ok(report.clone());
        }
        let report = Rc::new(self.lab.run(trial)?);
        self.known.push((trial.clone(), report.clone()));
        Ok(report)
    }

    /// The first tick in which a new run of `other` differs from the reference, as far as both go.
    pub fn first_difference(&mut self, reference: &Trial, other: &Trial) -> Result<Option<u64>> {
        let (a, b) = (self.reference(reference)?, self.lab.run(other)?);
        let index = a.trail.iter().zip(&b.trail).position(|(a, b)| a != b);
        Ok(index.map(|index| self.replay.recording().start() + index as u64))
    }

    /// Runs both up to the tick in which they differ.
    pub fn parting(&mut self, reference: &Trial, other: &Trial, tick: u64) -> Result<Parting> {
        let is_wanted =
            |field: &str| reference.job.masked.as_ref().is_none_or(|masked| !masked.contains(field));
        let a = self.lab.run(&reference.until(tick + 1))?;
        let mut b = self.lab.run(&other.until(tick + 1))?;
        for tried in 0..TRIES {
            if a.trail != b.trail {
                break;
            }
            if tried == 0 && !self.is_holding() {
                afteraction_store::host::pause(PAUSE);
            }
            b = self.lab.run(&other.until(tick + 1))?;
        }
        let spot = a.last.first_spot(&b.last, is_wanted);
        Ok(Parting { tick, spot, is_death: b.has_died && !a.has_died, samples: [a.last, b.last] })
    }

    pub fn compare(&mut self, reference: &Trial, other: &Trial) -> Result<Option<Parting>> {
        self.first_difference(reference, other)?.map(|tick| self.parting(reference, other, tick)).transpose()
    }

    /// Leaves out of all later runs the fields whose course differs between the base and any of some trials.
    pub fn mask(&mut self, others: &[Trial]) -> Result<()> {
        let by_field = |trial: &Trial| trial.with(|job| job.masked = Some(BTreeSet::new()));
        let reference = self.reference(&by_field(&self.base))?;
        for other in others {
            let other = self.lab.run(&by_field(other))?;
            let [a, b] = [&reference.courses, &other.courses];
            let differing = a.keys().chain(b.keys()).filter(|field| a.get(*field) != b.get(*field));
            self.base.job.masked.get_or_insert_default().extend(differing.cloned());
        }
        Ok(())
    }

    /// An experiment whose process fails settles nothing, and must not hide what the others have found.
    pub fn attempt(&mut self, subject: &str, experiment: impl FnOnce(&mut Self) -> Result<()>) {
        if let Err(error) = experiment(self) {
            self.checkup.unfinished.push(format!("{subject}: {}", describe(&error)));
        }
    }
}
