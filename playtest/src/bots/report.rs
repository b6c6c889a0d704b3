//! A playtest's folder: a page with maps, the findings as JSON and CSV, the paths, and the recordings.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use afteraction_cases::{claim_folder, json_text, render_page};
use afteraction_core::Bus;
use afteraction_core::access::InspectBus;
use afteraction_core::paths::without_absolute_paths;
use afteraction_core::text::{inert_cell, printable, shell_word};
use afteraction_store::{ReplayError, path_from_here, path_in_report, report_base, write_report_file};
use serde::Serialize;
use serde_json::json;

use super::findings::{BotFinding, rounded};
use super::map;
use super::play::{Log, World};
use super::survey::Class;
use crate::error::Result;

const FOLDER: &str = "findings";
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
    seed: u64,
    shard: (usize, usize),
}

/// Returns the folder for recordings.
pub(super) fn prepare(out: &Path) -> Result<PathBuf> {
    Ok(claim_folder(out, FOLDER, &FILES)?)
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

fn write_tables(out: &Path, findings: &[BotFinding], log: &Log) -> Result<()> {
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
        |BotFinding { kind, position, start, tick, count, bot, recording, description }| {
            (
                kind,
                position,
                start,
                tick,
                count,
                [bot, recording, description].map(|text| inert_cell(text.clone())),
            )
        },
    );
    write_csv(&out.join("findings.csv"), &header, rows)?;
    let paths = log.paths.iter().zip(1u32..);
    let points = paths.flat_map(|((bot, path), number)| {
        path.iter().map(move |&at| (inert_cell(bot.clone()), number, rounded(at)))
    });
    write_csv(&out.join("paths.csv"), &["bot", "path", "x", "y", "z"], points)
}

pub(super) fn write_report(
    out: &Path,
    world: &World<'_>,
    log: &Log,
    findings: Vec<BotFinding>,
    shard: (usize, usize),
    bus: &Bus,
) -> Result<BotReport> {
    let (survey, tiles) = (world.survey, world.survey.tiles());
    let report = BotReport {
        findings,
        bots: log.bots,
        bot_seconds: log.bot_seconds.round(),
        area: survey.area_of(Class::Playable).round(),
        area_left_out: [Class::Harmless, Class::Brink, Class::Outside]
            .map(|class| survey.area_of(class))
            .iter()
            .sum::<f32>()
            .round(),
        coverage: (1e3 * tiles.intersection(&log.tiles).count() as f32 / tiles.len() as f32).floor() / 1e3,
        seed: world.plan.seed,
        shard,
    };
    let (storeys, mut maps) = (map::storeys(survey), Vec::new());
    for storey in 0..storeys {
        map::picture(survey, log, storey)?.save(out.join(FOLDER).join(format!("map-{}.png", storey + 1)))?;
        maps.push(map::overlay(world, log, &report.findings, storey, storeys));
    }
    let passed_on = report.without_absolute_paths(out);
    let game = bus.game().name();
    let command =
        |finding: &BotFinding| format!("{} view {}", shell_word(game), shell_word(&finding.recording));
    let places =
        |finding: &BotFinding| [finding.position, finding.start].map(|[x, y, z]| format!("{x}, {y}, {z}"));
    let rows = passed_on
        .findings
        .iter()
        .map(|finding| json!({ "finding": finding, "command": command(finding), "places": places(finding) }));
    let page = json!({ "game": game, "count": report.findings.len(), "summary": report.summary(), "rows": rows.collect::<Vec<_>>(), "maps": maps });
    render_page(&out.join("index.html"), include_str!("report.html"), page)?;
    write_tables(out, &passed_on.findings, log)?;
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
        format!(
            "{bots} bots with seed {seed}{shard} played {bot_seconds} s over {:.0}% of {area} m²{left_out}",
            (coverage * 100.0).floor()
        )
    }
}

impl fmt::Display for BotReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for BotFinding { kind, position, description, start, recording, count, .. } in &self.findings {
            writeln!(f, "{kind} at {position:?}: {}", printable(description))?;
            let times = if *count > 1 { format!(", seen {count} times") } else { String::new() };
            writeln!(f, "  from {start:?}{times}; recorded in {recording:?}")?;
        }
        f.write_str(&self.summary())
    }
}
