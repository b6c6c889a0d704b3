//! `test`, `accept` and `review`: run the regression cases, each in a process of its own, and replace their references.

use std::path::{Path, PathBuf};

use afteraction_capture::JobError;
use afteraction_cases::{
    Assignment, Case, CaseResult, FailedMoment, PageWriter, Provenance, Review, ReviewedCase, Suite,
};
use afteraction_core::text::printable;
use afteraction_store::{Recording, path_word};
use afteraction_viewer::Page;
use serde_json::json;

use super::context::{Build, Jobs, Ran, RunName, own_command, shard};
use crate::files::print_results;
use crate::interrupt::Scratch;
use crate::output::{Outcome, Output, Result};
use crate::progress::Progress;
use crate::serving::ServerFlags;

#[derive(clap::Args)]
struct SuiteFlags {
    /// The folder of cases, or one case
    #[arg(default_value = "cases")]
    dir: PathBuf,
    /// Only cases whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Only the case with just this name; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(clap::Args)]
pub(crate) struct Test {
    #[command(flatten)]
    suite: SuiteFlags,
    /// Run every Nth case, from the Ith; shards count from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    run: RunName,
    /// Write index.html, junit.xml and results.json here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only name the cases
    #[arg(long)]
    list: bool,
}

#[derive(clap::Args)]
struct ReviewedFlags {
    #[command(flatten)]
    suite: SuiteFlags,
    /// Take these results, and not those of the last `test --out`; with --force, another build's too
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Run the cases again, even if there are results
    #[arg(long, conflicts_with = "from")]
    rerun: bool,
}

#[derive(clap::Args)]
pub(crate) struct AcceptCases {
    #[command(flatten)]
    reviewed: ReviewedFlags,
    /// Only this capture or view, as the report names it
    #[arg(long, value_name = "NAME")]
    image: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct ReviewCases {
    #[command(flatten)]
    reviewed: ReviewedFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl SuiteFlags {
    fn suite(&self, shard: (usize, usize)) -> Suite {
        let (filter, names) = (self.filter.clone(), self.names.clone());
        Suite { folder: self.dir.clone(), filter, names, shard, jobs: self.jobs.count() }
    }
}

/// Five seconds at 60 Hz.
const TICKS_AROUND_A_FAILURE: u64 = 300;

fn write_page(moment: &FailedMoment) -> std::result::Result<(), Box<dyn std::error::Error>> {
    let actual = Recording::open(&moment.actual)?;
    let page = match &moment.reference {
        Some(reference) => Page::of(&Recording::open(reference)?).beside(&actual, moment.rules.clone()),
        None => Page::of(&actual),
    };
    let ticks = moment.tick.saturating_sub(TICKS_AROUND_A_FAILURE)..moment.tick + TICKS_AROUND_A_FAILURE;
    page.ticks(ticks).gather()?.write(&moment.page, true)?;
    Ok(())
}

/// A case's process is this same command, with the game's own flags intact.
fn run_suite(
    suite: &Suite,
    provenance: &Provenance,
    out: &Path,
    force: bool,
    pages: Option<&PageWriter>,
) -> Result<Vec<CaseResult>> {
    let program = std::env::current_exe()?;
    let bar = Progress::tasks();
    let progress = |done, count| bar.complete(done, count);
    Ok(suite.run_with_pages(provenance, out, force, || own_command(&program), progress, pages)?)
}

fn job(assignment: Assignment, build: &Build) -> Result<Ran> {
    let exit = |ended: std::result::Result<(), JobError>| {
        Output::default().exit_code(ended.map(|()| Outcome::Same).map_err(Into::into))
    };
    Ok(Ran::Job(assignment.job(&build.game, exit)?.into()))
}

fn list(cases: &[Case], output: Output) -> Result {
    let line = |case: &Case| format!("{}  {}\n", printable(&case.name), printable(&case.description));
    let names: Vec<&String> = cases.iter().map(|case| &case.name).collect();
    output.print(cases.iter().map(line).collect::<String>(), json!({ "cases": names }))?;
    Ok(Outcome::Same)
}

impl Test {
    pub fn run(self, build: &Build, output: Output) -> Result<Ran> {
        let suite = self.suite.suite(self.shard.unwrap_or((1, 1)));
        if let Some(assignment) = suite.assignment()? {
            return job(assignment, build);
        }
        if self.list {
            return list(&suite.cases()?, output).map(Ran::Done);
        }
        let provenance = build.provenance(&self.run)?;
        let scratch = Scratch::new()?;
        let pages = self.out.as_ref().map(|_| &write_page as &PageWriter);
        let out = self.out.as_deref().unwrap_or(scratch.path());
        let results = run_suite(&suite, &provenance, out, output.force, pages)?;
        let has_changes =
            results.iter().any(|case| !case.passed && case.faults.is_empty() && !case.changes.is_empty());
        let help = match &self.out {
            Some(out) => {
                suite.remember_report(out)?;
                let command = format!(
                    "{} review {} --from {}",
                    provenance.program,
                    path_word(&suite.folder),
                    path_word(out)
                );
                has_changes.then(|| format!("accept or reject each change with: {command}"))
            }
            None => {
                suite.forget_reports(&results)?;
                let has_failed = results.iter().any(|case| !case.passed);
                has_failed.then(|| "`test --out DIR` writes a report with the pictures".to_owned())
            }
        };
        print_results(&results, self.out.as_deref(), help, output).map(Ran::Done)
    }
}

impl ReviewedFlags {
    /// The results that were looked at, or else those of a new run into `scratch`.
    fn review(&self, suite: &Suite, build: &Build, scratch: &Scratch, output: Output) -> Result<Review> {
        let provenance = build.provenance(&RunName::default())?;
        let found = match &self.from {
            Some(results) => Some(Review::open(suite, results)?),
            None if self.rerun => None,
            None => Review::pending(suite)?,
        };
        let Some(review) = found else {
            run_suite(suite, &provenance, scratch.path(), false, None)?;
            return Ok(Review::open(suite, scratch.path())?);
        };
        review.check_fresh(&provenance, output.force && self.from.is_some())?;
        Ok(review)
    }
}

fn conclude(
    suite: &Suite,
    review: &Review,
    scratch: &Scratch,
    only: Option<&str>,
    output: Output,
) -> Result<Ran> {
    let is_of_new_run = |case: &ReviewedCase| case.results().starts_with(scratch.path());
    if review.cases().iter().all(is_of_new_run) {
        suite.forget_reports(&review.outcome(None))?;
    }
    print_results(&review.outcome(only), None, None, output).map(Ran::Done)
}

impl AcceptCases {
    pub fn run(self, build: &Build, output: Output) -> Result<Ran> {
        let suite = self.reviewed.suite.suite((1, 1));
        if let Some(assignment) = suite.assignment()? {
            return job(assignment, build);
        }
        let scratch = Scratch::new()?;
        let mut review = self.reviewed.review(&suite, build, &scratch, output)?;
        review.accept(self.image.as_deref())?;
        conclude(&suite, &review, &scratch, self.image.as_deref(), output)
    }
}

impl ReviewCases {
    pub fn run(self, build: &Build, output: Output) -> Result<Ran> {
        let suite = self.reviewed.suite.suite((1, 1));
        if let Some(assignment) = suite.assignment()? {
            return job(assignment, build);
        }
        let scratch = Scratch::new()?;
        let mut review = self.reviewed.review(&suite, build, &scratch, output)?;
        if review.cases().iter().any(|case| !case.result().passed) {
            review = self.server.start(None, output)?.serve_review(review)?;
        }
        conclude(&suite, &review, &scratch, None, output)
    }
}
