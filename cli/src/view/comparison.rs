//! Compares the two recordings in the background, and says where and how they differ.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use afteraction_compare::{DiffReport, Difference, Event, FileComparison, Rules, lines_up};
use afteraction_core::text::{join, side};
use afteraction_store as store;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::source::Source;
use super::timeline::Bins;
use super::{POLL_EVERY, Viewer, lock};
use crate::output::{Result, describe};

const MAX_TALLIES: usize = 200;
/// While a file grows, comparing again takes at most this share of the time.
const IDLE_TIMES_LONGER: u32 = 4;

/// Runs of ticks, in order.
#[derive(Default)]
struct Stretches(Vec<Range<u64>>);

impl Stretches {
    /// Ticks may come twice, and late.
    fn add(&mut self, tick: u64) {
        let index = self.0.partition_point(|ticks| ticks.end < tick);
        match self.0.get_mut(index).filter(|ticks| ticks.start <= tick + 1) {
            Some(ticks) => *ticks = ticks.start.min(tick)..ticks.end.max(tick + 1),
            None => self.0.insert(index, tick..tick + 1),
        }
    }

    fn after(&self, tick: u64) -> &[Range<u64>] {
        &self.0[self.0.partition_point(|ticks| ticks.end <= tick)..]
    }

    fn before(&self, tick: u64) -> &[Range<u64>] {
        &self.0[..self.0.partition_point(|ticks| ticks.start < tick)]
    }
}

#[derive(Default)]
struct Findings {
    /// Whether the rules shift B or pair its actors.
    lines_up: bool,
    survey: Option<Arc<FileComparison>>,
    report: Option<DiffReport>,
    messages: Stretches,
    state: Stretches,
    /// From 0 to 1.
    progress: f64,
    problem: Option<String>,
    version: u64,
}

pub(super) struct Comparison(Mutex<Findings>);

impl Comparison {
    pub fn start(sources: [Arc<Source>; 2], rules: Rules) -> Arc<Self> {
        let comparison =
            Arc::new(Self(Mutex::new(Findings { lines_up: lines_up(&rules), ..Findings::default() })));
        let shared = comparison.clone();
        let extents = move |sources: &[Arc<Source>; 2]| {
            sources
                .each_ref()
                .map(|source| source.recording())
                .map(|recording| (recording.end(), recording.is_complete()))
        };
        std::thread::spawn(move || {
            loop {
                let (compared, started) = (extents(&sources), Instant::now());
                let problem = shared.compare(&sources, rules.clone()).err().map(|error| describe(&error));
                shared.update(|findings| (findings.problem, findings.progress) = (problem, 1.0));
                std::thread::sleep(started.elapsed() * IDLE_TIMES_LONGER);
                while extents(&sources) == compared {
                    std::thread::sleep(POLL_EVERY);
                }
            }
        });
        comparison
    }

    fn update(&self, change: impl FnOnce(&mut Findings)) {
        let mut findings = lock(&self.0);
        change(&mut findings);
        findings.version += 1;
    }

    fn compare(&self, sources: &[Arc<Source>; 2], rules: Rules) -> Result<()> {
        let [a, b] = sources.each_ref().map(|source| store::open_quietly(&source.path));
        let survey = Arc::new(FileComparison::new([&a?, &b?], &rules)?);
        let (ticks, is_first_pass) = (survey.ticks(), lock(&self.0).survey.replace(survey.clone()).is_none());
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
        lock(&self.0).version
    }

    /// How many ticks later than the page's a side's own are.
    pub fn shift_of(&self, side: usize) -> i64 {
        lock(&self.0).survey.as_ref().filter(|_| side == 1).map_or(0, |survey| survey.outline().shift)
    }

    pub fn in_bins(&self, bins: Bins) -> Vec<u8> {
        let (findings, mut marks) = (lock(&self.0), vec![0; bins.count()]);
        for (stretches, mark) in [(&findings.state, 1), (&findings.messages, 2)] {
            let within =
                stretches.after(bins.ticks().start).iter().take_while(|ticks| ticks.start < bins.ticks().end);
            within.flat_map(|ticks| bins.shares(ticks.clone())).for_each(|(bin, _)| marks[bin] = mark);
        }
        marks
    }

    pub fn status(&self) -> serde_json::Value {
        let findings = lock(&self.0);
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
                "incomplete": crate::verdicts::incomplete(&report.incomplete[..report.incomplete.len().min(MAX_TALLIES)]),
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

#[derive(Deserialize)]
pub(super) struct TickQuery {
    tick: u64,
    #[serde(default)]
    backwards: bool,
}

/// The nearest other tick in which messages differ, or in which the state begins to. A state that has
/// diverged mostly stays so, and stopping at each of its ticks would lead nowhere.
pub(super) fn next(viewer: &Viewer, TickQuery { tick, backwards }: TickQuery) -> Result<Option<u64>> {
    let findings = lock(&viewer.comparison()?.0);
    let (messages, state, following) = (&findings.messages, &findings.state, tick.saturating_add(1));
    Ok(if backwards {
        let message = messages.before(tick).last().map(|ticks| ticks.end.min(tick) - 1);
        message.max(state.before(tick).last().map(|ticks| ticks.start))
    } else {
        let message = messages.after(following).first().map(|ticks| ticks.start.max(following));
        message
            .into_iter()
            .chain(state.after(following).iter().map(|ticks| ticks.start).find(|&start| start > tick))
            .min()
    })
}

#[derive(Serialize)]
pub(super) struct Shown {
    kind: &'static str,
    #[serde(rename = "type")]
    type_name: String,
    actor: Option<String>,
    /// Each field's path, its text in A and in B, and whether it is a number.
    fields: Vec<(String, String, String, bool)>,
    /// What the files leave open about it.
    remark: Option<String>,
}

pub(super) fn at_tick(viewer: &Viewer, TickQuery { tick, .. }: TickQuery) -> Result<Vec<Shown>> {
    let survey = lock(&viewer.comparison()?.0).survey.clone();
    let show = |Difference { kind, type_name, actor, fields, until, candidates, .. }| {
        let (named, fields): (Vec<_>, Vec<_>) =
            fields.into_iter().partition(|field| field.a.is_none() && field.b.is_none());
        let names: Vec<String> = named.into_iter().map(|field| field.field).chain(candidates).collect();
        let remarks = [
            (!names.is_empty()).then(|| format!("in {}", names.join(" or "))),
            until.map(|until| format!("here or later, up to tick {until}")),
        ];
        let remark = remarks.into_iter().flatten().reduce(|one, other| format!("{one}, {other}"));
        let fields = fields.into_iter().map(|field: afteraction_core::FieldDifference| {
            let is_number = [&field.a, &field.b].into_iter().flatten().any(|value| value.as_f64().is_some());
            (field.field, side(field.a.as_ref()), side(field.b.as_ref()), is_number)
        });
        Shown { kind: kind.label(), type_name, actor, fields: fields.collect(), remark }
    };
    Ok(survey.map_or(Ok(Vec::new()), |survey| survey.differences_at(tick))?.into_iter().map(show).collect())
}
