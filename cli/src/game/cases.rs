//! `test` and `accept`: run the regression cases, each in a process of its own.

use std::path::{Path, PathBuf};

use afteraction_capture::JobError;
use afteraction_cases::{Accept, Assignment, Case, CaseResult, Suite};
use afteraction_core::text::printable;
use serde_json::json;

use super::context::{Build, Jobs, Ran, own_command, shard};
use crate::files::print_results;
use crate::interrupt::Scratch;
use crate::output::{Outcome, Output, Result};
use crate::progress::Progress;

#[derive(clap::Args)]
struct SuiteFlags {
    /// The folder of cases, or one case
    #[arg(default_value = "cases")]
    dir: PathBuf,
    /// Only cases whose names contain this
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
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
    /// Write index.html, junit.xml and results.json here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only name the cases
    #[arg(long)]
    list: bool,
}

#[derive(clap::Args)]
pub(crate) struct AcceptCases {
    #[command(flatten)]
    suite: SuiteFlags,
    /// Only this capture or view, as the report names it
    #[arg(long, value_name = "NAME")]
    image: Option<String>,
}

impl SuiteFlags {
    fn suite(&self, shard: (usize, usize)) -> Suite {
        Suite { folder: self.dir.clone(), filter: self.filter.clone(), shard, jobs: self.jobs.count() }
    }
}

/// A case's process is this same command, with the game's own flags intact.
fn run_suite(suite: &Suite, out: &Path, force: bool) -> Result<Vec<CaseResult>> {
    let program = std::env::current_exe()?;
    let bar = Progress::tasks();
    Ok(suite.run(out, force, || own_command(&program), |done, count| bar.complete(done, count))?)
}

fn job(assignment: Assignment, build: &Build, accept: Accept) -> Result<Ran> {
    let exit = |ended: std::result::Result<(), JobError>| {
        Output::default().exit_code(ended.map(|()| Outcome::Same).map_err(Into::into))
    };
    Ok(Ran::Job(assignment.job(&build.game, accept, exit)?.into()))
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
            return job(assignment, build, Accept::Nothing);
        }
        if self.list {
            return list(&suite.cases()?, output).map(Ran::Done);
        }
        let scratch = Scratch::new()?;
        let results = run_suite(&suite, self.out.as_deref().unwrap_or(scratch.path()), output.force)?;
        print_results(&results, self.out.as_deref(), output).map(Ran::Done)
    }
}

impl AcceptCases {
    pub fn run(self, build: &Build, output: Output) -> Result<Ran> {
        let suite = self.suite.suite((1, 1));
        if let Some(assignment) = suite.assignment()? {
            return job(assignment, build, self.image.map_or(Accept::Everything, Accept::Only));
        }
        let results = run_suite(&suite, Scratch::new()?.path(), false)?;
        let is_idle = results.iter().all(|case| case.passed && case.accepted.is_empty());
        if let Some(name) = self.image.filter(|_| is_idle) {
            anyhow::bail!(
                "nothing named {name:?} differs from its reference; give a name from the report, such as main.120"
            );
        }
        print_results(&results, None, output).map(Ran::Done)
    }
}
