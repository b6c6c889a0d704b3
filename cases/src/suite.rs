//! Runs a folder of cases, each in a process of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use afteraction_capture::{CaptureJob, JobError};
use afteraction_core::TunedGame;
use afteraction_store::path_word;

use crate::case::Case;
use crate::digest::digest_of;
use crate::discovery::find;
use crate::error::{CaseError, Result};
use crate::moment_pages::{PageWriter, write_pages};
use crate::provenance::Provenance;
use crate::report::{prepare_folder, write_report};
use crate::results::{CaseResult, Run, case_folder};
use crate::runner::run_cases;
use crate::user_notes;

/// These tell a process which case it is to run, and where the results go.
const CASE_NAME: &str = "AFTERACTION_CASE";
const CASE_RESULTS: &str = "AFTERACTION_CASE_RESULTS";

/// The cases in a folder.
///
/// A crash or hang must fail only its own case, so each runs in a process that `program` starts. That process
/// finds its [`assignment`](Self::assignment), and does the job that it gives.
#[derive(Clone, Debug)]
pub struct Suite {
    /// The folder of cases, or one case.
    pub folder: PathBuf,
    /// Only cases whose names contain this.
    pub filter: Option<String>,
    /// Only the cases with just these names, if there are any.
    pub names: Vec<String>,
    /// Every Nth case from the Ith, as `(I, N)`. Shards count from 1.
    pub shard: (usize, usize),
    /// How many cases run at once.
    pub jobs: usize,
}

/// The one case that this process was started for.
#[derive(Debug)]
pub struct Assignment {
    case: Case,
    out: PathBuf,
}

impl Assignment {
    /// Records the case, and returns the job that captures and checks it. `exit` is told how that job ended.
    pub fn job(
        self,
        game: &TunedGame,
        exit: impl FnOnce(std::result::Result<(), JobError>) -> ExitCode + 'static,
    ) -> Result<CaptureJob> {
        self.case.job(game, self.out, Box::new(exit))
    }
}

impl Suite {
    /// All the cases in a folder, one at a time.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self { folder: folder.as_ref().to_owned(), filter: None, names: Vec::new(), shard: (1, 1), jobs: 1 }
    }

    fn load(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Case>> {
        let wanted = find(&self.folder)?.into_iter().filter(|(name, _)| is_wanted(name));
        wanted.map(|(name, file)| Case::load(&file, name)).collect()
    }

    fn invalid(&self, problem: String) -> CaseError {
        CaseError::Invalid { path: self.folder.clone(), problem }
    }

    /// The cases of all the shards.
    fn selected(&self) -> Result<Vec<Case>> {
        let is_named = |name: &str| self.names.is_empty() || self.names.iter().any(|wanted| wanted == name);
        let cases =
            self.load(|name| is_named(name) && self.filter.as_ref().is_none_or(|text| name.contains(text)))?;
        let remedy = "each is a folder with a case.toml, and `test --list` names them";
        match self.names.iter().find(|name| cases.iter().all(|case| case.name != **name)) {
            Some(name) => Err(self.invalid(format!("no case there matches {name:?}; {remedy}"))),
            None if cases.is_empty() => Err(self.invalid(format!("no case there matches; {remedy}"))),
            None => Ok(cases),
        }
    }

    /// Its cases, by name. It is an error to have none.
    pub fn cases(&self) -> Result<Vec<Case>> {
        self.in_shard(self.selected()?)
    }

    fn in_shard(&self, cases: Vec<Case>) -> Result<Vec<Case>> {
        let (index, count) = self.shard;
        let in_shard = cases
            .into_iter()
            .zip(0..)
            .filter(|(_, place)| Some(place % count.max(1)) == index.checked_sub(1));
        let cases: Vec<Case> = in_shard.map(|(case, _)| case).collect();
        if cases.is_empty() {
            return Err(self.invalid(format!("shard {index}/{count} has no cases; use fewer shards")));
        }
        Ok(cases)
    }

    /// Runs them, and writes the report into `out`. With `force`, that folder may hold other files too.
    ///
    /// `progress` is told how many are done, and how many there are.
    pub fn run(
        &self,
        provenance: &Provenance,
        out: &Path,
        force: bool,
        program: impl Fn() -> Command + Sync,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Vec<CaseResult>> {
        self.run_with_pages(provenance, out, force, program, progress, None)
    }

    /// Like [`run`](Self::run). The report links each failed case to a page of its moment, which `write_page` makes.
    pub fn run_with_pages(
        &self,
        provenance: &Provenance,
        out: &Path,
        force: bool,
        program: impl Fn() -> Command + Sync,
        progress: impl Fn(usize, usize) + Sync,
        write_page: Option<&PageWriter>,
    ) -> Result<Vec<CaseResult>> {
        let all = self.selected()?;
        let digests = all.iter().map(|case| Ok((&case.name, case.digest()?, case.digest_of_references()?)));
        let run = Run {
            provenance: provenance.clone(),
            folder: path_word(&self.folder),
            suite: digest_of(&digests.collect::<Result<Vec<_>>>()?),
            cases: all.len(),
        };
        let cases = self.in_shard(all)?;
        prepare_folder(out, force)?;
        let command_for = |case: &Case| {
            let mut command = program();
            command.env(CASE_NAME, &case.name).env(CASE_RESULTS, case_folder(out, &case.name));
            command
        };
        let mut results =
            run_cases(&cases, out, self.jobs, &command_for, &|done| progress(done, cases.len()))?;
        if let Some(write_page) = write_page {
            write_pages(&cases, out, &mut results, write_page);
        }
        write_report(out, &run, self.shard, &mut results)?;
        Ok(results)
    }

    /// Notes that a person will look at the report in `out`, so that [`Review::pending`](crate::Review::pending) finds it.
    pub fn remember_report(&self, out: &Path) -> Result<()> {
        user_notes::remember(&self.cases()?, out);
        Ok(())
    }

    /// Forgets the failures of the cases that pass now, since they have nothing left to accept.
    pub fn forget_reports(&self, results: &[CaseResult]) -> Result<()> {
        let has_passed =
            |case: &&Case| results.iter().any(|result| result.passed && result.name == case.name);
        self.cases()?.iter().filter(has_passed).for_each(user_notes::forget_failure);
        Ok(())
    }

    /// The case that this process is to run, if [`run`](Self::run) has started it.
    pub fn assignment(&self) -> Result<Option<Assignment>> {
        let (Ok(name), Some(out)) = (std::env::var(CASE_NAME), std::env::var_os(CASE_RESULTS)) else {
            return Ok(None);
        };
        let case = self.load(|known| known == name)?.pop();
        let case = case.ok_or_else(|| self.invalid(format!("the case {name:?} has gone")))?;
        Ok(Some(Assignment { case, out: out.into() }))
    }
}
