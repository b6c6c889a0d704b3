//! `test` and `accept`: run the regression cases, each in a process of its own.

use std::path::{Path, PathBuf};

use afteraction_core::Value;
use afteraction_core::text::printable;
use afteraction_playtest::{
    ACTUAL_RECORDING, Accept, Case, Judge, case_folder, discover, new_job, prepare_folder, run_cases,
    schedule, write_report,
};
use afteraction_recorder::Recorder;
use afteraction_replayer::Replay;
use afteraction_store::Recording;
use anyhow::{Context, ensure};
use serde_json::json;

use super::record::Script;
use super::{Build, Jobs, Ran, own_command};
use crate::files::print_results;
use crate::interrupt::Scratch;
use crate::output::{Outcome, Output, Result};
use crate::progress::Progress;
use crate::text_file;

/// A case's process is this same command, with the game's own flags intact. These tell it its job.
const CASE_NAME: &str = "AFTERACTION_CASE";
const CASE_RESULTS: &str = "AFTERACTION_CASE_RESULTS";

#[derive(clap::Args)]
struct Suite {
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
    suite: Suite,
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
    suite: Suite,
    /// Only this capture or view, as the report names it
    #[arg(long, value_name = "NAME")]
    image: Option<String>,
}

pub(super) fn shard(text: &str) -> std::result::Result<(usize, usize), &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
    numbers
        .filter(|&(index, count)| (1..=count).contains(&index))
        .ok_or("give a shard from 1 and their number, such as 1/4")
}

fn read(path: &Path) -> std::io::Result<String> {
    text_file::read(path).map_err(std::io::Error::other)
}

impl Suite {
    fn cases(&self) -> Result<Vec<Case>> {
        let cases =
            discover(&self.dir, |name| self.filter.as_ref().is_none_or(|text| name.contains(text)), &read)?;
        ensure!(
            !cases.is_empty(),
            "no case in {:?} matches; each is a folder with a case.toml, and `test --list` names them",
            self.dir
        );
        Ok(cases)
    }

    fn run(&self, cases: &[Case], out: &Path) -> Result<Vec<afteraction_playtest::CaseResult>> {
        let program = std::env::current_exe()?;
        let command_for = |case: &Case| {
            let mut command = own_command(&program);
            command.env(CASE_NAME, &case.name).env(CASE_RESULTS, case_folder(out, &case.name));
            command
        };
        let bar = Progress::tasks();
        Ok(run_cases(cases, out, self.jobs.count(), &command_for, &|done| bar.complete(done, cases.len()))?)
    }

    /// The job of a case's own process, if this is one.
    fn job(&self, build: &Build<'_>, accept: Accept) -> Result<Option<Ran>> {
        let (Ok(name), Some(out)) =
            (std::env::var(CASE_NAME), std::env::var_os(CASE_RESULTS).map(PathBuf::from))
        else {
            return Ok(None);
        };
        let case = discover(&self.dir, |known| known == name, &read)?.pop().context("the case has gone")?;
        let settings =
            case.set.iter().map(|(key, value)| Ok((key.clone(), Value::of(&serde_json::to_value(value)?)?)));
        let overrides = settings.chain(build.overrides.iter().cloned().map(Ok)).collect::<Result<_>>()?;
        let (build, actual) =
            (Build { game: build.game, overrides, tested: None }, out.join(ACTUAL_RECORDING));
        match &case.recording {
            Some(recording) => {
                let (recording, replay) = build.replay(&case.folder.join(recording))?;
                // A run without messages or hashes would be no use as a reference.
                let header = afteraction_store::header(&recording);
                let replay = if header.omissions.inputs_only || header.hash_every == 0 {
                    replay.whole()
                } else {
                    replay
                };
                replay.record(Recorder::to_file(&actual))?;
            }
            None => {
                let (inputs, ticks) = (
                    case.inputs.as_ref().map(|inputs| case.folder.join(inputs)),
                    case.ticks.clone().map(|at| at.0),
                );
                Script { inputs, ticks, seed: case.seed.unwrap_or(0), realtime: false }.record(
                    &build,
                    Recorder::to_file(&actual).keep_state(true),
                    &|| false,
                )?;
            }
        }
        let rules = text_file::rules(case.rules.as_ref().map(|rules| case.folder.join(rules)).as_deref())?;
        let recording = Recording::open(actual)?;
        let ((tasks, missed), size) = (schedule(&case, &recording, &out)?, case.size);
        let judge = Box::new(Judge::new(case, out, rules, accept, missed));
        let exit = |ended: std::result::Result<(), _>| {
            Output::default().exit_code(ended.map(|()| Outcome::Same).map_err(Into::into))
        };
        Ok(Some(Ran::Job(
            new_job(Replay::new(build.game, &recording).player()?, size, tasks, judge, Box::new(exit)).into(),
        )))
    }
}

impl Test {
    pub fn run(self, build: &Build<'_>, output: Output) -> Result<Ran> {
        if let Some(job) = self.suite.job(build, Accept::Nothing)? {
            return Ok(job);
        }
        let (index, count) = self.shard.unwrap_or((1, 1));
        let cases: Vec<Case> = self.suite.cases()?.into_iter().skip(index - 1).step_by(count).collect();
        ensure!(!cases.is_empty(), "shard {index}/{count} has no cases; use fewer shards");
        if self.list {
            let lines: String = cases
                .iter()
                .map(|case| printable(&format!("{}  {}", case.name, case.description)).into_owned() + "\n")
                .collect();
            output
                .print(lines, json!({ "cases": cases.iter().map(|case| &case.name).collect::<Vec<_>>() }))?;
            return Ok(Ran::Done(Outcome::Same));
        }
        let scratch = Scratch::new()?;
        let out = self.out.as_deref().unwrap_or(scratch.path());
        prepare_folder(out, output.force)?;
        let mut results = self.suite.run(&cases, out)?;
        write_report(out, (index, count), &mut results)?;
        print_results(&results, self.out.as_deref(), output).map(Ran::Done)
    }
}

impl AcceptCases {
    pub fn run(self, build: &Build<'_>, output: Output) -> Result<Ran> {
        if let Some(job) =
            self.suite.job(build, self.image.clone().map_or(Accept::Everything, Accept::Only))?
        {
            return Ok(job);
        }
        let results = self.suite.run(&self.suite.cases()?, Scratch::new()?.path())?;
        let is_idle = results.iter().all(|case| case.passed && case.accepted.is_empty());
        if let Some(name) = self.image.filter(|_| is_idle) {
            anyhow::bail!(
                "nothing named {name:?} differs from its reference; give a name from the report, such as main.120"
            );
        }
        print_results(&results, None, output).map(Ran::Done)
    }
}
