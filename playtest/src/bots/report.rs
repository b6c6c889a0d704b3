//! A playtest's folder: a page with maps, the findings as JSON and CSV, the paths, and the recordings.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_cases::{claim_folder, hide_paths, json_text, render_page};
use afteraction_core::paths::without_absolute_paths;
use afteraction_core::text::{inert_cell, printable};
use afteraction_store::{
    ReplayError, file_name, path_from_here, path_in_report, path_word, report_base, write_report_file,
};
use serde::Serialize;
use serde_json::json;

use super::findings::BotFinding;
use super::ledger::{Entry, LEDGER_FILE, Ledger};
use crate::error::Result;

pub(super) const FOLDER: &str = "findings";
const FILES: [&str; 4] = ["index.html", "findings.json", "findings.csv", "paths.csv"];

/// How a playtest came out, as `findings.json` holds it.
#[derive(Clone, Serialize)]
pub struct BotReport {
    /// The gravest kinds first.
    pub findings: Vec<BotFinding>,
    bots: u64,
    bot_seconds: f64,
    /// In square metres.
    area: f32,
    /// Of roofs and ledges, where no bot started.
    area_left_out: f32,
    /// The share of the area that bots have been over.
    coverage: f32,
    /// The corners of the parts that were surveyed, if the level's bounds reach beyond them.
    parts: Option<Vec<[[f32; 3]; 2]>>,
    seed: u64,
    shard: (usize, usize),
}

/// Returns the folder for recordings.
pub(super) fn prepare(out: &Path) -> Result<PathBuf> {
    Ok(claim_folder(out, FOLDER, &FILES)?)
}

pub(super) fn recording_name(index: usize, kind: &str) -> String {
    format!("{:03}-{}.aarec", index + 1, file_name(kind))
}

pub(super) fn map_name(storey: usize) -> String {
    format!("map-{}.png", storey + 1)
}

fn write_csv<Row: Serialize>(path: &Path, header: &[&str], rows: impl Iterator<Item = Row>) -> Result<()> {
    let encode = || -> csv::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        writer.write_record(header)?;
        rows.into_iter().try_for_each(|row| writer.serialize(row))?;
        Ok(writer.into_inner().map_err(|error| error.into_error())?)
    };
    let unwritable =
        |error: csv::Error| ReplayError::Write { path: path.to_owned(), cause: Arc::new(error.into()) };
    Ok(write_report_file(path, encode().map_err(unwritable)?)?)
}

fn write_tables(out: &Path, findings: &[BotFinding], ledger: &Ledger) -> Result<()> {
    let header = [
        "kind",
        "x",
        "y",
        "z",
        "start_x",
        "start_y",
        "start_z",
        "tick",
        "count",
        "bot",
        "recording",
        "description",
    ];
    let rows = findings.iter().map(
        |BotFinding { kind, position, start, tick, count, bot, recording, description, .. }| {
            (
                inert_cell(kind),
                position,
                start,
                tick,
                count,
                [bot, recording, description].map(|text| inert_cell(text)),
            )
        },
    );
    write_csv(&out.join("findings.csv"), &header, rows)?;
    let paths = ledger.paths.iter().zip(1u32..);
    let points =
        paths.flat_map(|((bot, path), number)| path.iter().map(move |&at| (inert_cell(bot), number, at)));
    write_csv(&out.join("paths.csv"), &["bot", "path", "x", "y", "z"], points)
}

fn write_page(out: &Path, ledger: &Ledger, report: &BotReport) -> Result<()> {
    let row = |((finding, entry), number): ((&BotFinding, &Entry), usize)| {
        let places = [finding.position, finding.start].map(|[x, y, z]| format!("{x}, {y}, {z}"));
        let storey = entry.storey.min(ledger.maps.len().saturating_sub(1));
        json!({ "finding": finding, "places": places, "number": number, "storey": storey })
    };
    let rows: Vec<_> = report.findings.iter().zip(&ledger.entries).zip(1..).map(row).collect();
    let page = json!({ "game": ledger.game, "count": rows.len(), "summary": report.summary(), "rows": rows, "maps": ledger.maps });
    Ok(render_page(&out.join("index.html"), include_str!("report.html"), page)?)
}

/// The recordings and maps are in the folder already.
pub(super) fn write_report(out: &Path, ledger: &Ledger) -> Result<BotReport> {
    let located = |Entry { finding, .. }: &Entry| {
        let recording = out.join(FOLDER).join(&finding.recording);
        let command =
            format!("{} view {} --at {}", ledger.provenance.program, path_word(&recording), finding.tick);
        BotFinding { recording: recording.to_string_lossy().into_owned(), command, ..finding.clone() }
    };
    let report = BotReport {
        findings: ledger.entries.iter().map(located).collect(),
        bots: ledger.bots,
        bot_seconds: ledger.bot_seconds.round(),
        area: ledger.area.round(),
        area_left_out: ledger.area_left_out.round(),
        coverage: (1e3 * ledger.visited.len() as f32 / ledger.tiles as f32).floor() / 1e3,
        parts: ledger.parts.clone(),
        seed: ledger.seed,
        shard: ledger.shard,
    };
    let passed_on = report.without_absolute_paths(out);
    write_page(out, ledger, &passed_on)?;
    write_tables(out, &passed_on.findings, ledger)?;
    let mut kept = json!(ledger);
    hide_paths(&mut kept);
    write_report_file(&out.join(FOLDER).join(LEDGER_FILE), kept.to_string())?;
    // A program opens what this names from where it runs.
    let mut for_programs = passed_on;
    for (finding, original) in for_programs.findings.iter_mut().zip(&report.findings) {
        if let Some(path) = path_from_here(original.recording.as_ref()) {
            finding.recording = path.to_string_lossy().into_owned();
        }
    }
    write_report_file(&out.join("findings.json"), json_text(&for_programs))?;
    Ok(report)
}

impl BotReport {
    /// As its files in the folder `out` have it.
    fn without_absolute_paths(&self, out: &Path) -> Self {
        let mut report = self.clone();
        for finding in &mut report.findings {
            finding.recording = path_in_report(finding.recording.as_ref(), out);
            finding.description =
                without_absolute_paths(&finding.description, report_base().as_deref()).into_owned();
        }
        report
    }

    fn summary(&self) -> String {
        let Self { bots, bot_seconds, area, area_left_out, coverage, seed, shard: (index, count), .. } = self;
        let shard = if *count > 1 { format!(" in shard {index}/{count}") } else { String::new() };
        let left_out = if *area_left_out > 0.0 {
            format!("; none started on {area_left_out} m² of roofs, ledges and solids")
        } else {
            String::new()
        };
        let strays = self.parts.as_ref().map_or(String::new(), |parts| {
            let boxes: Vec<_> = parts.iter().map(|[min, max]| format!("{min:?} to {max:?}")).collect();
            format!("; the level was taken to lie in {}, and anything else for strays", boxes.join(" and "))
        });
        format!(
            "{bots} bots with seed {seed}{shard} played {bot_seconds} s over {:.0}% of {area} m²{left_out}{strays}",
            (coverage * 100.0).floor()
        )
    }
}

impl fmt::Display for BotReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for BotFinding { kind, position, description, start, command, count, .. } in &self.findings {
            writeln!(f, "{} at {position:?}: {}", printable(kind), printable(description))?;
            let times = if *count > 1 { format!(", seen {count} times") } else { String::new() };
            writeln!(f, "  from {start:?}{times}; see it with: {}", printable(command))?;
        }
        f.write_str(&self.summary())
    }
}
