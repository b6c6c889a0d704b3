//! Compares two runs, a tick at a time. Its caller says which ticks; all ticks here are A's.

use std::ops::Range;
use std::sync::Arc;

use afteraction_core::Value;
use afteraction_core::value::whole_difference;

use crate::findings::{Findings, Place};
use crate::messages::Messages;
use crate::state::States;
use crate::tallies::Tallies;
use crate::terms::Terms;
use crate::types::{TypeKey, Types, check_renames};
use crate::{
    DiffReport, Difference, DifferenceKind, Result, Rules, Run, Runs, Subject, coverage, outside, withheld,
};

/// See the module's documentation.
pub struct Comparer {
    terms: Arc<Terms>,
    pub(crate) messages: Messages,
    states: States,
    pub(crate) findings: Findings,
}

pub(crate) fn view<'v>(runs: &'v Runs<'_>) -> [&'v dyn Run; 2] {
    [&*runs[0], &*runs[1]]
}

impl Comparer {
    /// For a file and a game that replays it. Their types are read only once something is not identical.
    pub fn of_replay(runs: &Runs<'_>, rules: &Rules, ticks: Range<u64>) -> Result<Self> {
        check_renames(view(runs), rules)?;
        let (rules, incomplete) =
            withheld::leave_out(rules, view(runs).map(Run::header), ["the recording", "the game"]);
        let rules = &rules;
        let mut types = Types::of_headers(view(runs), rules);
        if *rules != Rules::new() {
            types.survey(view(runs))?;
        }
        let report =
            DiffReport { ticks: [ticks.clone(), ticks.clone()], incomplete, ..DiffReport::default() };
        Ok(Self::new(runs, Arc::new(Terms::new(rules, types)), report, ticks))
    }

    pub(crate) fn new(runs: &Runs<'_>, terms: Arc<Terms>, report: DiffReport, ticks: Range<u64>) -> Self {
        let files = runs
            .iter()
            .zip([0, terms.shift])
            .filter_map(|(run, shift)| Some((run.recording()?.clone(), shift)));
        Self {
            messages: Messages::new(view(runs)),
            states: States::new(view(runs), &terms),
            findings: Findings::new(report, Tallies::new(ticks), files.collect()),
            terms,
        }
    }

    /// Takes in values that B's game has just given.
    fn learn(&mut self, runs: &mut Runs<'_>, subject: Subject, tick: u64) -> Result<()> {
        let types = &mut Arc::make_mut(&mut self.terms).types;
        types.survey(view(runs))?;
        let header = runs[1].header();
        let (key, values) = match subject {
            Subject::Message(kind) => {
                let name = &header.types[kind];
                (TypeKey::message(name), self.messages.values_in_b(name))
            }
            Subject::Part(part) => {
                let key = TypeKey::part(&header.parts[part]);
                (key, runs[1].part(part, tick)?.and_then(|part| part.value).map(|(columns, _)| &*columns))
            }
        };
        if let Some(news) = values.filter(|values| types.add_values(&key, values)).cloned() {
            types.add_facts(&key, &runs[1].facts(subject, &news));
        }
        Ok(())
    }

    /// Compares a tick's messages, and between two files its externals. A side may lack the tick.
    pub fn compare_messages(&mut self, runs: &mut Runs<'_>, tick: u64, is_present: [bool; 2]) -> Result<()> {
        self.messages.load(runs, &self.terms, tick, is_present)?;
        if self.terms.is_live() {
            (0..runs[1].header().types.len())
                .try_for_each(|kind| self.learn(runs, Subject::Message(kind), tick))?;
        }
        self.messages.compare(runs, &self.terms, &mut self.findings, tick)?;
        if let Some(blocks) = self.messages.blocks() {
            outside::compare_tick(view(runs), blocks, &self.terms, &mut self.findings, tick);
        }
        Ok(())
    }

    /// Compares the state after a tick, given each side's hashes of its parts.
    pub fn compare_hashes(&mut self, runs: &mut Runs<'_>, tick: u64, hashes: [&[u32]; 2]) -> Result<()> {
        for part in self.states.unequal_parts(runs, &self.terms, tick, hashes)? {
            self.learn_part(runs, part, tick + 1)?;
            self.states.compare_unequal(runs, &self.terms, &mut self.findings, part, tick)?;
        }
        Ok(())
    }

    /// Compares by field the parts whose values both sides have when so many ticks had run.
    pub fn compare_keyframes(&mut self, runs: &mut Runs<'_>, state_tick: u64) -> Result<()> {
        for part in self.states.unequal_values(runs, &self.terms, state_tick)? {
            self.learn_part(runs, part, state_tick)?;
            self.states.compare_values(runs, &self.terms, &mut self.findings, part, state_tick)?;
        }
        Ok(())
    }

    fn learn_part(&mut self, runs: &mut Runs<'_>, part: usize, state_tick: u64) -> Result<()> {
        match self.terms.is_live() {
            true => self.learn(runs, Subject::Part(self.states.index_in_b(part)), state_tick),
            false => Ok(()),
        }
    }

    /// Judges what has waited for the digests of the ticks before this one.
    pub fn settle(&mut self, runs: &mut Runs<'_>, reached: u64) -> Result<()> {
        self.states.settle(runs, &self.terms, &mut self.findings, reached)
    }

    /// Takes note that a game has asked for an external that was not recorded, or not for one that was.
    pub fn miss_external(&mut self, tick: u64, name: &str, recorded: Option<&Value>) {
        if !self.terms.rules.ignores(name) && self.findings.wants(Place::External, tick) {
            let fields = recorded.map(|recorded| whole_difference(Some(recorded.clone()), None));
            self.findings.keep(self.findings.difference(
                DifferenceKind::External,
                tick,
                name,
                Vec::from_iter(fields),
            ));
        }
    }

    /// Takes note that a game has died where its recording goes on.
    pub fn crash(&mut self, tick: u64) {
        self.findings.keep(self.findings.difference(
            DifferenceKind::Crash,
            tick,
            crate::rules::CRASH,
            Vec::new(),
        ));
    }

    /// Whether anything is known to differ.
    pub fn has_difference(&self) -> bool {
        self.findings.earliest().is_some() || self.states.has_difference()
    }

    /// Whether the digests of later ticks may yet say more of a tick that has been compared.
    pub fn is_waiting(&self) -> bool {
        self.states.is_waiting_at(self.findings.earliest().unwrap_or(u64::MAX))
    }

    /// The report, and the earliest difference of each part and of the messages, externals and crashes.
    pub fn finish(
        mut self,
        runs: &mut Runs<'_>,
        ticks_compared: u64,
    ) -> Result<(DiffReport, Vec<Difference>)> {
        self.settle(runs, u64::MAX)?;
        let report = &mut self.findings.report;
        report.ticks_compared = ticks_compared;
        report.type_changes = self.terms.types.changes();
        report.warnings.extend(self.terms.types.unmatched_rules());
        coverage::describe(view(runs), &self.terms, self.states.ticks_seen, report)?;
        report.incomplete.extend(self.terms.types.shortfalls());
        report.incomplete.extend(self.states.shortfalls(view(runs)));
        let (mut report, mut firsts) =
            self.findings.finish(|part| self.terms.types.pair(&TypeKey::part(part)).is_shown);
        for first in firsts.iter_mut().chain(&mut report.first) {
            first.since = coverage::earliest_tick(view(runs), &self.terms, first);
        }
        Ok((report, firsts))
    }

    /// Takes note of ticks that two files hold byte for byte alike.
    pub(crate) fn pass_over(&mut self, hashed_ticks: u64, keyframes: u64) {
        self.states.ticks_seen.hashed += hashed_ticks;
        self.states.ticks_seen.saved += keyframes;
    }
}
