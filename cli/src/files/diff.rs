//! `diff`: what changed between two recordings.

use std::io::Write;
use std::path::{Path, PathBuf};

use afteraction_analyze::Diff;
use afteraction_compare::{DiffReport, Difference, DifferenceKind};
use afteraction_core::text::{printable, shell_word};
use afteraction_core::{TunedGame, Value};
use afteraction_store::{Destination, Recording, game_word, path_word};
use anyhow::Context;
use serde::Serialize;
use serde_json::json;

use super::builds::{BuildFlags, with_values};
use crate::interrupt::Scratch;
use crate::output::{Output, Result};
use crate::progress::Progress;
use crate::rule_flags::PairFlags;
use crate::verdicts::{self, Link};

#[derive(clap::Args)]
pub(crate) struct Compare {
    /// The earlier recording
    a: PathBuf,
    /// The later recording; "added" means only in this one
    b: PathBuf,
    #[command(flatten)]
    rules: PairFlags,
    /// Write a page with a timeline and plots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Count the bus's own `aa.` messages too
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    builds: BuildFlags,
}

impl Compare {
    /// The two recordings, each made again by its build if that is given.
    fn open(&self, game: Option<&TunedGame>, folder: &Scratch) -> Result<(Recording, Recording)> {
        let open = |file: &Path, program: Option<&Path>, name| match program {
            Some(program) => with_values(program, file, &folder.path().join(name)),
            None => Ok(Recording::open(file)?),
        };
        let BuildFlags { old_build, new_build } = &self.builds;
        let own = (game.is_some() && old_build.is_some()).then(std::env::current_exe).transpose()?;
        let a = open(&self.a, old_build.as_deref(), "a.aarec")?;
        Ok((a, open(&self.b, new_build.as_deref().or(own.as_deref()), "b.aarec")?))
    }

    pub fn run(self, game: Option<&TunedGame>, output: Output) -> Result {
        let folder = self.builds.are_given().then(Scratch::new).transpose()?;
        let (a, b) = match &folder {
            Some(folder) => self.open(game, folder)?,
            None => (Recording::open(&self.a)?, Recording::open(&self.b)?),
        };
        let diff = Diff::new(&a, &b).rules(self.rules.rules(output)?);
        let diff = if self.all { diff.count_all() } else { diff };
        let inputs = || [self.a.as_path(), &self.b].into_iter().chain(self.rules.file());
        let destination = |path: &PathBuf| inputs().fold(output.destination(path), Destination::apart_from);
        let page = self.html.as_ref().map(|path| destination(path).create()).transpose()?;
        let progress = Progress::ticks(a.start().min(b.start())..a.end().max(b.end()));
        let report = diff.run_with_progress(|tick| progress.reach(tick))?;
        drop(progress);
        report.warnings.iter().for_each(|warning| tracing::warn!("{}", printable(warning)));
        if let Some(mut page) = page {
            page.write_all(diff.html(&report)?.as_bytes()).context("cannot write the page")?;
            page.keep()?;
        }
        let mut text = report.to_string();
        let hash_only = report.first.as_ref().filter(|first| first.kind == DifferenceKind::Hash);
        let commands = hash_only.map(|first| {
            [state_command(&a, &self.a, first, 0), state_command(&b, &self.b, first, report.shift)]
        });
        if let Some([a, b]) = &commands {
            text += &format!(
                "\nhelp: to see the values, add --old-build and --new-build with the programs that made the files, or compare:\n  {a}\n  {b}"
            );
        }
        output.print(text, Document::of(&report, commands)).map(|()| report.outcome().into())
    }
}

fn state_command(recording: &Recording, path: &Path, first: &Difference, shift: i64) -> String {
    let [game, path, part] = [game_word(recording.game()), path_word(path), shell_word(&first.type_name)];
    format!(
        "{game} state {path} --tick {} --part {part}",
        (first.until.unwrap_or(first.tick) + 1).saturating_add_signed(shift)
    )
}

#[derive(Serialize)]
struct Field<'r> {
    field: Option<&'r str>,
    a: Option<&'r Value>,
    b: Option<&'r Value>,
}

#[derive(Serialize)]
struct Explained<'r> {
    tick: u64,
    since: Option<u64>,
    until: Option<u64>,
    state_tick: Option<u64>,
    #[serde(rename = "type")]
    type_name: &'r str,
    actor: &'r Option<String>,
    #[serde(flatten)]
    first_field: Field<'r>,
    kind: &'static str,
    seconds: f64,
    sender: &'r Option<String>,
    fields: Vec<Field<'r>>,
    candidates: &'r [String],
    causes: Vec<Link<'r>>,
    tags: &'r [afteraction_format::Tag],
}

impl<'r> Explained<'r> {
    fn of(difference: &'r Difference) -> Self {
        let fields = || {
            difference.fields.iter().map(|field| Field {
                field: Some(field.field.as_str())
                    .filter(|path| !path.is_empty() || (field.a.is_some() && field.b.is_some())),
                a: field.a.as_ref(),
                b: field.b.as_ref(),
            })
        };
        Self {
            tick: difference.tick,
            since: difference.since,
            until: difference.until,
            state_tick: difference.state_tick,
            candidates: &difference.candidates,
            type_name: &difference.type_name,
            actor: &difference.actor,
            first_field: fields().next().unwrap_or(Field { field: None, a: None, b: None }),
            kind: difference.kind.label(),
            seconds: difference.time.as_secs_f64(),
            sender: &difference.sender,
            fields: fields().collect(),
            causes: verdicts::causes(&difference.causes),
            tags: &difference.tags,
        }
    }
}

#[derive(Serialize)]
struct Document<'r> {
    first: Option<Explained<'r>>,
    first_message: Option<Explained<'r>>,
    commands: Option<[String; 2]>,
    #[serde(flatten)]
    rest: serde_json::Value,
}

impl<'r> Document<'r> {
    fn of(report: &'r DiffReport, commands: Option<[String; 2]>) -> Self {
        let context =
            report.context.iter().map(|change| json!({ "what": change.what, "a": change.a, "b": change.b }));
        let pairs = report.actor_pairs.iter().map(|[a, b]| json!({ "a": a, "b": b }));
        let summary = report.summary.iter().map(|tally| {
            json!({
                "kind": tally.kind.label(),
                "type": tally.type_name,
                "field": Some(&tally.field).filter(|field| !field.is_empty()),
                "count": tally.count,
                "first_tick": tally.first_tick,
                "largest": tally.largest.map(Value::F64),
            })
        });
        let rest = json!({
            "outcome": report.outcome().label(),
            "same": report.is_same(),
            "added": report.added,
            "removed": report.removed,
            "changed": report.changed,
            "reordered": report.reordered,
            "context": context.collect::<Vec<_>>(),
            "type_changes": verdicts::type_changes(&report.type_changes),
            "summary": summary.collect::<Vec<_>>(),
            "ticks": { "a": report.ticks[0], "b": report.ticks[1] },
            "ticks_compared": report.ticks_compared,
            "shift": report.shift,
            "actor_pairs": pairs.collect::<Vec<_>>(),
            "incomplete": report.incomplete,
            "left_out": report.notes,
            "warnings": report.warnings,
        });
        let (first, first_message) =
            (report.first.as_ref().map(Explained::of), report.first_message.as_ref().map(Explained::of));
        Self { first, first_message, commands, rest }
    }
}
