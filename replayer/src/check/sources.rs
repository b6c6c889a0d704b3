//! Experiments that hold every outside source still, and vary one.

use std::ops::RangeInclusive;

use afteraction_shim::Source;

use super::doctor::{Doctor, Parting};
use super::lab::Trial;
use super::sites::{Caller, callers};
use super::{Diagnosis, Finding};
use crate::Result;

const SOURCES: [Source; 6] = [
    Source::Clock,
    Source::Randomness,
    Source::Addresses,
    Source::HashSeeds,
    Source::Stacks,
    Source::Threads,
];
/// A single toss of a coin gets past this many variants once in 256 games.
pub(super) const VARIANTS: RangeInclusive<u64> = 1..=8;
/// For a recording that shows that something rare did happen.
pub(super) const MORE_VARIANTS: RangeInclusive<u64> = 9..=40;
/// How many variants of what the game depends on are run, to learn which fields that reaches.
const MASKING_VARIANTS: usize = 3;

/// A source that changes the run.
struct Suspect {
    source: Source,
    /// The run that has shown it.
    trial: Trial,
    parting: Parting,
    caller: Option<Caller>,
    /// Other places that change the same field.
    accomplices: Vec<Caller>,
}

fn describe(source: Source) -> (Diagnosis, &'static str) {
    match source {
        Source::Clock => (Diagnosis::WallClock, "the clock"),
        Source::Randomness => (Diagnosis::Randomness, "the system's randomness"),
        Source::HashSeeds => (Diagnosis::HashOrder, "the seeds of hash tables"),
        Source::Stacks => (Diagnosis::HashOrder, "the stack's address, which seeds the tables of hashbrown"),
        Source::Addresses => (Diagnosis::AddressOrder, "the addresses that the allocator hands out"),
        Source::Threads => (Diagnosis::ThreadOrder, "the order of threads and the number of cores"),
    }
}

impl Suspect {
    fn diagnosis(&self) -> Diagnosis {
        self.caller.as_ref().map_or(describe(self.source).0, |caller| caller.diagnosis)
    }

    /// Whether it only shows the fault of another once more.
    fn echoes(&self, other: &Self) -> bool {
        let is_same_field =
            self.parting.field() == other.parting.field() || self.parting.is_death && other.parting.is_death;
        is_same_field
            && match (self.source, other.source) {
                // Each thread has its own seeds and generators, and allocates in its turn.
                (Source::Threads, theirs) if other.diagnosis() != Diagnosis::WallClock => {
                    theirs != Source::Threads
                }
                // A wait that may time out is a race too.
                (Source::Threads, _) => other.caller.as_ref().is_some_and(|caller| caller.is_timeout),
                // A table keyed by addresses is out of order with any hasher.
                (Source::HashSeeds, Source::Addresses) => true,
                // Some hashers mix an address into their seed.
                (Source::Addresses, Source::Clock | Source::Randomness | Source::Stacks) => {
                    other.diagnosis() == Diagnosis::HashOrder
                }
                _ => false,
            }
    }

    /// Whether two places are the start and the end of one measurement, or two seeds of one table.
    fn goes_with(&self, other: &Self) -> bool {
        let functions = [self, other].map(|it| it.caller.as_ref().map(|caller| &caller.function));
        let is_near = self.parting.tick == other.parting.tick || functions[0] == functions[1];
        self.diagnosis() == other.diagnosis() && self.parting.field() == other.parting.field() && is_near
    }

    fn finding(&self) -> Finding {
        let place =
            self.caller.as_ref().map(|caller| format!(", as read {}", caller.text())).unwrap_or_default();
        let experiment =
            format!("with all else held still, the run changes with {}{place}", describe(self.source).1);
        let mut finding = self.parting.finding(self.diagnosis(), experiment);
        // Where a hasher gets its seed says nothing of where a table is iterated.
        let caller = self.caller.as_ref().filter(|caller| caller.diagnosis != Diagnosis::HashOrder);
        (finding.file, finding.line) = caller.and_then(|caller| caller.place.clone()).unzip();
        let others: Vec<String> = self.accomplices.iter().map(Caller::text).collect();
        if !others.is_empty() {
            finding.observed = format!("so it does with what is read {}", others.join(" and "));
        }
        finding
    }
}

/// Keeps the last of the places that go together: a clock's second read is the one that is compared.
fn merge(suspects: Vec<Suspect>) -> Vec<Suspect> {
    let mut merged: Vec<Suspect> = Vec::new();
    for suspect in suspects.into_iter().rev() {
        match merged.iter_mut().find(|known| known.goes_with(&suspect)) {
            Some(known) => known.accomplices.extend(suspect.caller),
            None => merged.push(suspect),
        }
    }
    merged
}

impl Doctor<'_> {
    /// The variant that differs from the base soonest, with its tick.
    fn soonest(&mut self, trials: impl Iterator<Item = Trial>) -> Result<Option<(Trial, u64)>> {
        let (base, mut soonest) = (self.base.clone(), None);
        for trial in trials {
            let limit = soonest.as_ref().map_or(u64::MAX, |(_, tick)| *tick);
            if limit > self.replay.recording().start() {
                soonest =
                    self.first_difference(&base, &trial.until(limit))?.map(|tick| (trial, tick)).or(soonest);
            }
        }
        Ok(soonest)
    }

    /// Halves a list of places until each one that changes the run stands alone.
    fn narrow(&mut self, trials: &[Trial], places: &[Caller], source: Source) -> Result<Vec<Suspect>> {
        let sites: Vec<u64> = places.iter().flat_map(|place| place.ids.clone()).collect();
        let only_there = |mut trial: Trial| {
            trial.variation.iter_mut().for_each(|variation| variation.sites.clone_from(&sites));
            trial
        };
        let mut found = None;
        for trial in trials.iter().cloned().map(only_there) {
            if found.is_none() {
                found = self.soonest(std::iter::once(trial))?;
            }
        }
        match (found, places) {
            (None, _) => Ok(Vec::new()),
            (Some((trial, tick)), [caller]) => {
                let parting = self.parting(&self.base.clone(), &trial, tick)?;
                Ok(vec![Suspect {
                    source,
                    trial,
                    parting,
                    caller: Some(caller.clone()),
                    accomplices: Vec::new(),
                }])
            }
            _ => {
                let (early, late) = places.split_at(places.len() / 2);
                let mut suspects = self.narrow(trials, early, source)?;
                suspects.extend(self.narrow(trials, late, source)?);
                Ok(suspects)
            }
        }
    }

    fn suspects_of(
        &mut self,
        source: Source,
        variants: RangeInclusive<u64>,
        until: u64,
    ) -> Result<Vec<Suspect>> {
        let base = self.base.clone();
        let mut trials: Vec<Trial> =
            variants.map(|variant| base.until(until).varying(&[source], variant)).collect();
        let Some((best, tick)) = self.soonest(trials.iter().cloned())? else { return Ok(Vec::new()) };
        let mut suspects = Vec::new();
        if [Source::Clock, Source::Randomness].contains(&source) {
            let mut survey = base.clone();
            survey.variation.iter_mut().for_each(|variation| variation.notes_sites = true);
            let places = callers(&self.reference(&survey)?.sites, source);
            trials.retain(|trial| *trial != best);
            trials.insert(0, best.clone());
            // A clock that races changes what it can at once.
            trials.truncate(if source == Source::Clock { 3 } else { VARIANTS.count() });
            suspects = if places.is_empty() { Vec::new() } else { self.narrow(&trials, &places, source)? };
        }
        // A lone read from the future makes the next seem to go backwards, of which a game may die.
        if suspects.iter().any(|suspect| !suspect.parting.is_death) {
            suspects.retain(|suspect| source != Source::Clock || !suspect.parting.is_death);
        }
        if suspects.is_empty() {
            suspects.push(Suspect {
                source,
                parting: self.parting(&base, &best, tick)?,
                trial: best,
                caller: None,
                accomplices: Vec::new(),
            });
        }
        Ok(suspects)
    }

    /// Varies each source up to a tick. A game that depends on none is spared most runs, by varying all at once first.
    pub(super) fn vary_sources(&mut self, variants: RangeInclusive<u64>, until: u64) -> Result<()> {
        let base = self.base.clone();
        let mut all_at_once = variants.clone().map(|variant| base.until(until).varying(&SOURCES, variant));
        let is_steady = all_at_once.all(|trial| matches!(self.first_difference(&base, &trial), Ok(None)));
        let mut suspects = Vec::new();
        for source in SOURCES {
            self.attempt(describe(source).1, |doctor| {
                let found = if is_steady {
                    Vec::new()
                } else {
                    doctor.suspects_of(source, variants.clone(), until)?
                };
                doctor.ruled_out.extend(found.is_empty().then_some(describe(source).0));
                doctor.ruled_out.dedup();
                doctor.guilty.extend((!found.is_empty()).then_some(source));
                suspects.extend(found);
                Ok(())
            });
        }
        if suspects.is_empty() {
            return if is_steady { Ok(()) } else { self.blame_all_at_once(variants, until) };
        }
        let suspects = merge(suspects);
        let own = suspects.iter().filter(|suspect| !suspects.iter().any(|other| suspect.echoes(other)));
        self.checkup.findings.extend(own.map(Suspect::finding));
        let together = variants.take(MASKING_VARIANTS).map(|variant| base.varying(&self.guilty, variant));
        let shown = suspects.into_iter().map(|suspect| Trial { job: base.job.clone(), ..suspect.trial });
        self.mask(&together.chain(shown).collect::<Vec<_>>())
    }

    fn blame_all_at_once(&mut self, variants: RangeInclusive<u64>, until: u64) -> Result<()> {
        let base = self.base.clone();
        if let Some((trial, tick)) =
            self.soonest(variants.map(|variant| base.until(until).varying(&SOURCES, variant)))?
        {
            let experiment = "the run changes when the clock, randomness, hash seeds, addresses and threads all vary, but with none alone";
            let finding = self.parting(&base, &trial, tick)?.finding(Diagnosis::Unknown, experiment);
            self.checkup
                .findings
                .push(Finding { ruled_out: vec![Diagnosis::PerProcess, Diagnosis::Unrecorded], ..finding });
            self.guilty = SOURCES.to_vec();
            self.mask(&[trial])?;
        }
        Ok(())
    }
}
