//! Compares the two recordings in the background, and says where and how they differ.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use afteraction_compare::{DiffReport, Event, FileComparison, Rules, lines_up};
use afteraction_core::text::{describe, join};
use afteraction_store as store;
use anyhow::Result;
use serde_json::json;

use crate::bins::Bins;
use crate::pacing::{POLL_EVERY, lock};
use crate::source::Source;

const MAX_TALLIES: usize = 200;
/// While a file grows, comparing again takes at most this share of the time.
const IDLE_TIMES_LONGER: u32 = 4;

/// Runs of ticks, in order.
#[derive(Default)]
pub(crate) struct Stretches(Vec<Range<u64>>);

impl Stretches {
    /// Ticks may come twice, and late.
    fn add(&mut self, tick: u64) {
        let index = self.0.partition_point(|ticks| ticks.end < tick);
        match self.0.get_mut(index).filter(|ticks| ticks.start <= tick + 1) {
            Some(ticks) => *ticks = ticks.start.min(tick)..ticks.end.max(tick + 1),
            None => self.0.insert(index, tick..tick + 1),
        }
    }

    pub fn after(&self, tick: u64) -> &[Range<u64>] {
        &self.0[self.0.partition_point(|ticks| ticks.end <= tick)..]
    }

    pub fn before(&self, tick: u64) -> &[Range<u64>] {
        &self.0[..self.0.partition_point(|ticks| ticks.start < tick)]
    }
}

#[derive(Default)]
pub(crate) struct Findings {
    /// Whether the rules shift B or pair its actors.
    lines_up: bool,
    pub survey: Option<Arc<FileComparison>>,
    report: Option<DiffReport>,
    pub messages: Stretches,
    pub state: Stretches,
    /// From 0 to 1.
    progress: f64,
    problem: Option<String>,
    version: u64,
}

pub(crate) struct Comparison {
    sources: [Arc<Source>; 2],
    pub findings: Mutex<Findings>,
}

impl Comparison {
    pub fn new(sources: [Arc<Source>; 2], rules: &Rules) -> Self {
        Self { sources, findings: Mutex::new(Findings { lines_up: lines_up(rules), ..Findings::default() }) }
    }

    /// Compares on a thread of its own, and again whenever a file has grown.
    pub fn keep_current(self: Arc<Self>, rules: Rules) {
        std::thread::spawn(move || {
            loop {
                let compared = self.extents();
                let started = Instant::now();
                self.run(rules.clone());
                std::thread::sleep(started.elapsed() * IDLE_TIMES_LONGER);
                while self.extents() == compared {
                    std::thread::sleep(POLL_EVERY);
                }
            }
        });
    }

    fn extents(&self) -> [(u64, bool); 2] {
        let recordings = self.sources.each_ref().map(|source| source.recording());
        recordings.map(|recording| (recording.end(), recording.is_complete()))
    }

    pub fn run(&self, rules: Rules) {
        let problem = self.compare(rules).err().map(|error| describe(&*error));
        self.update(|findings| (findings.problem, findings.progress) = (problem, 1.0));
    }

    fn update(&self, change: impl FnOnce(&mut Findings)) {
        let mut findings = lock(&self.findings);
        change(&mut findings);
        findings.version += 1;
    }

    fn compare(&self, rules: Rules) -> Result<()> {
        let [a, b] = self.sources.each_ref().map(|source| store::open_quietly(&source.path));
        let survey = Arc::new(FileComparison::new([&a?, &b?], &rules)?);
        let (ticks, is_first_pass) =
            (survey.ticks(), lock(&self.findings).survey.replace(survey.clone()).is_none());
        self.update(|_| {});
        // The first pass shows as it goes. A later one replaces it when it is done.
        let mut fresh = Findings::default();
        let report = survey.run(false, &mut |event| {
            let note = |findings: &mut Findings| match event {
                Event::Reached(tick) => {
                    findings.progress = (tick - ticks.start) as f64 / (ticks.end - ticks.start) as f64
                }
                Event::MessagesDiffer(tick) => findings.messages.add(tick),
                Event::StateDiffers(tick) => findings.state.add(tick),
            };
            if is_first_pass { self.update(note) } else { note(&mut fresh) }
        })?;
        self.update(|findings| {
            findings.report = Some(report);
            if !is_first_pass {
                (findings.messages, findings.state) = (fresh.messages, fresh.state);
            }
        });
        Ok(())
    }

    pub fn version(&self) -> u64 {
        lock(&self.findings).version
    }

    /// How many ticks later than the page's a side's own are.
    pub fn shift_of(&self, side: usize) -> i64 {
        lock(&self.findings).survey.as_ref().filter(|_| side == 1).map_or(0, |survey| survey.outline().shift)
    }

    pub fn in_bins(&self, bins: Bins) -> Vec<u8> {
        let (findings, mut marks) = (lock(&self.findings), vec![0; bins.count()]);
        for (stretches, mark) in [(&findings.state, 1), (&findings.messages, 2)] {
            let within =
                stretches.after(bins.ticks().start).iter().take_while(|ticks| ticks.start < bins.ticks().end);
            within.flat_map(|ticks| bins.shares(ticks.clone())).for_each(|(bin, _)| marks[bin] = mark);
        }
        marks
    }

    /// Those of some ticks that differ, each marked as in a bin.
    pub fn differing(&self, ticks: Range<u64>) -> BTreeMap<u64, u8> {
        let findings = lock(&self.findings);
        let mut marks = BTreeMap::new();
        for (stretches, mark) in [(&findings.state, 1), (&findings.messages, 2)] {
            let within = stretches
                .after(ticks.start)
                .iter()
                .map(|it| it.start.max(ticks.start)..it.end.min(ticks.end));
            marks.extend(within.flatten().map(|tick| (tick, mark)));
        }
        marks
    }

    pub fn status(&self) -> serde_json::Value {
        let findings = lock(&self.findings);
        let found_so_far = [&findings.messages, &findings.state]
            .into_iter()
            .filter_map(|ticks| Some(ticks.0.first()?.start))
            .min();
        let first = findings
            .report
            .as_ref()
            .map_or(found_so_far, |report| report.first.as_ref().map(|first| first.tick));
        let report = findings.report.as_ref().map(|report| {
            let context = report.context.iter().map(|change| [change.what.clone(), change.a.clone(), change.b.clone()]);
            let types = report.type_changes.iter().map(|change| {
                let [a, b] = [&change.a, &change.b].map(|kind| kind.clone().unwrap_or("nothing".to_owned()));
                [format!("type of {}", join(&change.type_name, change.field.as_deref().unwrap_or_default())), a, b]
            });
            let lengths = (report.ticks[0] != report.ticks[1] && report.shift == 0).then(|| {
                let [a, b] = report.ticks.each_ref().map(store::ticks_text);
                ["length".to_owned(), a, b]
            });
            let summary = report.summary.iter().take(MAX_TALLIES).map(|tally| {
                let what = join(&tally.type_name, &tally.field);
                json!({ "kind": tally.kind.label(), "what": what, "count": tally.count, "first": tally.first_tick })
            });
            json!({
                "changes": context.chain(lengths).chain(types).take(MAX_TALLIES).collect::<Vec<_>>(),
                "summary": summary.collect::<Vec<_>>(),
                "outcome": report.outcome().label(),
                "incomplete": report.incomplete.iter().take(MAX_TALLIES).collect::<Vec<_>>(),
                "notes": report.notes,
                "warnings": report.warnings,
            })
        });
        let lining = match findings.survey.as_ref().map(|survey| survey.outline()) {
            Some(outline) => json!({ "shift": outline.shift, "pairs": outline.actor_pairs }),
            None if findings.lines_up => json!(null),
            None => json!({ "shift": 0, "pairs": [] }),
        };
        json!({ "progress": findings.progress, "problem": findings.problem, "first": first, "lining": lining, "report": report })
    }
}
