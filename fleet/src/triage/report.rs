//! A triage's result: as JSON, as text and as a page.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;

use afteraction_cases::{Provenance, digest_of, json_text, render_page, report_json};
use afteraction_compare::Outcome;
use afteraction_core::text::printable;
use afteraction_store::{path_word, write_report_file};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cause::Kind;
use super::examples::{self, Example, MAX_EXAMPLES};
use super::groups::{Bug, Counts};
use super::heat::Grid;
use super::record::Status;
use crate::Date;
use crate::error::Result;

pub(super) const RUN_FILE: &str = "triage-run.json";
const LISTED_REASONS: usize = 5;
const PRINTED_GROUPS: usize = 20;

/// What made a report.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Run {
    pub game: String,
    pub source: String,
    /// The digest of what all its shards must agree on.
    pub work: String,
    pub shard: (usize, usize),
    pub provenance: Provenance,
    pub other_files: u64,
    pub replayed: u64,
}

/// The recordings of one bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Group {
    /// Stays the same from run to run, unless another bug with its message turns up in its file.
    pub id: String,
    /// That of its most pressing recording. It is fixed only if all of them are.
    pub status: Status,
    /// How many recordings it has.
    pub count: u64,
    /// How many of them have each status.
    pub statuses: BTreeMap<Status, u64>,
    /// How many of those that diverged die in the same way all the same, later or in that tick.
    pub still_crash: u64,
    /// How many of them die in another way, which `reasons` names.
    pub crash_otherwise: u64,
    /// How they end.
    pub kind: Kind,
    /// The message of one of them.
    pub message: String,
    /// The file, line and column of a panic: in this build if it recurs, and else as recorded.
    pub location: Option<String>,
    /// The versions that died.
    pub versions: BTreeSet<String>,
    /// Their commits.
    pub commits: BTreeSet<String>,
    /// When the first was begun.
    pub first_date: Option<Date>,
    /// When the last was.
    pub last_date: Option<Date>,
    /// The most frequent reasons why some are neither fixed nor recur, each with how many have it.
    pub reasons: Vec<(u64, String)>,
    /// The first 20 by name, below the source.
    pub files: BTreeSet<String>,
    /// One that shows it. The first 100 groups have one, if they can be read.
    pub example: Option<Example>,
    /// Makes that a regression case, which fails for as long as the game dies in it.
    pub case_command: Option<String>,
    /// Opens that in the viewer.
    pub view_command: Option<String>,
}

/// What a triage has found. It displays as a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TriageReport {
    /// How many count: the healthy ones and those in the groups.
    pub recordings: u64,
    /// How many ended without dying. They are not replayed.
    pub healthy: u64,
    /// How many more the filter has left out.
    pub filtered_out: u64,
    /// How many files are no recordings, by their names.
    pub other_files: u64,
    /// How many this run has replayed. The rest were known.
    pub replayed: u64,
    /// The most pressing first, and among those the most frequent.
    pub groups: Vec<Group>,
}

impl TriageReport {
    /// Different if this build still dies in some recording, and the same if every bug is fixed.
    pub fn outcome(&self) -> Outcome {
        let outcome_of = |group: &Group| match group.status {
            Status::Fixed => Outcome::Same,
            status if status == Status::Recurs || group.still_crash + group.crash_otherwise > 0 => {
                Outcome::Different
            }
            _ => Outcome::Incomplete,
        };
        self.groups.iter().map(outcome_of).max().unwrap_or_default()
    }

    fn totals(&self) -> String {
        let counted = |count: u64, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let mut text = format!("{}: {} healthy", counted(self.recordings, "recording"), self.healthy);
        if !self.groups.is_empty() {
            text += &format!(
                ", {} in {}",
                self.recordings - self.healthy,
                counted(self.groups.len() as u64, "group")
            );
        }
        text += &format!("; {} replayed in this run", self.replayed);
        text.extend(
            (self.filtered_out > 0).then(|| format!("; {} left out by the filter", self.filtered_out)),
        );
        text.extend(
            (self.other_files > 0)
                .then(|| format!("; {} not named *.aarec", counted(self.other_files, "other file"))),
        );
        text
    }
}

impl Group {
    fn of(Bug { stem, line, tally }: &Bug, out: &Path, program: &str) -> Self {
        let id: String = digest_of(&(stem, line)).chars().take(8).collect();
        let example = tally.best.as_ref().and_then(|best| examples::find(out, best));
        let file = example.as_ref().map(|example| path_word(&out.join(&example.file)));
        let mut reasons: Vec<_> = tally.reasons.values().cloned().collect();
        reasons.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        reasons.truncate(LISTED_REASONS);
        // A case that no build can fail would prove nothing.
        let can_fail = tally.statuses.keys().any(|status| *status != Status::Unverified);
        Self {
            status: tally.status(),
            count: tally.count(),
            statuses: tally.statuses.clone(),
            still_crash: tally.still_crash,
            crash_otherwise: tally.crash_otherwise,
            kind: stem.kind,
            message: tally
                .best
                .as_ref()
                .map_or("files that cannot be read or run".to_owned(), |best| best.message.clone()),
            location: tally.best.as_ref().and_then(|best| best.location.clone()),
            versions: tally.versions.clone(),
            commits: tally.commits.clone(),
            first_date: tally.dates.map(|dates| dates.0),
            last_date: tally.dates.map(|dates| dates.1),
            reasons,
            files: tally.files.clone(),
            case_command: file
                .as_ref()
                .filter(|_| can_fail)
                .map(|file| format!("{program} add-case {file} -o cases/bug-{id}")),
            view_command: file
                .zip(example.as_ref())
                .map(|(file, it)| format!("{program} view {file} --at {}", it.tick)),
            example,
            id,
        }
    }

    /// What its status alone does not say.
    fn remarks(&self) -> Vec<String> {
        let statuses: Vec<_> =
            self.statuses.iter().map(|(status, count)| format!("{count} {}", status.label())).collect();
        let mixed = (statuses.len() > 1).then(|| statuses.join(", "));
        let still = (self.still_crash > 0)
            .then(|| format!("{} of those that diverged still die in the same way", self.still_crash));
        let reasons = self.reasons.iter().map(|(count, reason)| format!("{count} × {reason}"));
        let problem = self
            .example
            .as_ref()
            .and_then(|example| Some(format!("the example: {}", example.problem.as_ref()?)));
        mixed.into_iter().chain(still).chain(reasons).chain(problem).collect()
    }
}

impl fmt::Display for TriageReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for group in self.groups.iter().take(PRINTED_GROUPS) {
            let location = group.location.iter().map(|location| format!(" (at {location})"));
            let title: String = [group.message.clone()].into_iter().chain(location).collect();
            writeln!(f, "{:10} {:>6}  {}", group.status.label(), group.count, printable(&title))?;
            let files = (group.status == Status::Unreadable).then(|| {
                format!("such as {}", group.files.iter().take(3).cloned().collect::<Vec<_>>().join(", "))
            });
            for line in group.remarks().into_iter().chain(files).chain(group.case_command.clone()) {
                writeln!(f, "{:19}{}", "", printable(&line))?;
            }
        }
        if self.groups.len() > PRINTED_GROUPS {
            writeln!(f, "and {} more groups", self.groups.len() - PRINTED_GROUPS)?;
        }
        f.write_str(&self.totals())
    }
}

fn write_page(out: &Path, run: &Run, report: &TriageReport, bugs: &[Bug]) -> Result<()> {
    let points: Vec<_> = bugs.iter().flat_map(|bug| bug.tally.points.iter().copied()).collect();
    let grid = Grid::around(&points);
    let row = |(group, bug): (&Group, &Bug)| {
        let cells = grid.as_ref().map(|grid| grid.cells(&bug.tally.points));
        json!({ "group": group, "remarks": group.remarks(), "cells": cells, "placed": bug.tally.points.len() })
    };
    let paths: BTreeSet<_> = bugs.iter().flat_map(|bug| &bug.tally.position_paths).collect();
    let page = json!({
        "game": run.game,
        "source": run.source,
        "totals": report.totals(),
        "recurring": report.groups.iter().filter(|group| group.status == Status::Recurs).count(),
        "outcome": report.outcome().label(),
        "rows": report.groups.iter().zip(bugs).take(MAX_EXAMPLES).map(row).collect::<Vec<_>>(),
        "unlisted": bugs.len().saturating_sub(MAX_EXAMPLES),
        "cells": grid.as_ref().map(|grid| grid.cells(&points)),
        "grid": grid,
        "placed": points.len(),
        "deaths": report.groups.iter().filter(|it| it.status != Status::Unreadable).map(|it| it.count).sum::<u64>(),
        "paths": paths.into_iter().take(3).cloned().collect::<Vec<_>>().join(", "),
    });
    Ok(render_page(&out.join("index.html"), include_str!("report.html"), page)?)
}

pub(super) fn write(out: &Path, run: Run, counts: Counts, bugs: &[Bug]) -> Result<TriageReport> {
    let report = TriageReport {
        recordings: counts.recordings,
        healthy: counts.healthy,
        filtered_out: counts.filtered_out,
        other_files: run.other_files,
        replayed: run.replayed,
        groups: bugs.iter().map(|bug| Group::of(bug, out, &run.provenance.program)).collect(),
    };
    write_page(out, &run, &report, bugs)?;
    write_report_file(&out.join("triage.json"), report_json(&report))?;
    write_report_file(&out.join(RUN_FILE), json_text(&run))?;
    Ok(report)
}
