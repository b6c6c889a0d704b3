//! Takes a run's results as the new references, or rejects them.
//!
//! Invariant: what is stored is, byte for byte, what the report showed. Nothing here runs the game.

mod case;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use case::{Decision, ReviewedCase};

use crate::case::Case;
use crate::error::{CaseError, Result};
use crate::files::read_json;
use crate::provenance::Provenance;
use crate::results::{CaseResult, RESULTS_FILE, Results};
use crate::suite::Suite;
use crate::user_notes::recall;

/// The results of some cases, with what has been decided about each change.
#[derive(Debug, Default)]
pub struct Review {
    cases: Vec<ReviewedCase>,
    /// The names of cases that were asked for, and have no results here.
    unreviewed: Vec<String>,
    /// Whether the user has said which results these are.
    is_chosen: bool,
}

impl Review {
    /// The results in a folder, for the cases of a suite.
    pub fn open(suite: &Suite, results: &Path) -> Result<Self> {
        let mut review = Self { is_chosen: true, ..Self::default() };
        let named = suite.cases()?.into_iter().map(|case| (case.name.clone(), case));
        review.add(results, named.collect())?;
        if review.cases.is_empty() {
            let problem = format!(
                "it has no results of the cases in {:?}; give the folder that `test` was given",
                suite.folder
            );
            return Err(CaseError::Invalid { path: results.to_owned(), problem });
        }
        Ok(review)
    }

    /// The latest reports of a suite's cases, if any of them has a change that is not accepted.
    pub fn pending(suite: &Suite) -> Result<Option<Self>> {
        let mut review = Self::default();
        let mut by_folder: BTreeMap<PathBuf, Vec<(String, Case)>> = BTreeMap::new();
        for case in suite.cases()? {
            match recall(&case)?.filter(|last| last.folder.join(RESULTS_FILE).exists()) {
                Some(last) => by_folder.entry(last.folder).or_default().push((last.name, case)),
                None => review.unreviewed.push(case.name),
            }
        }
        let mut closed = Vec::new();
        for (folder, cases) in by_folder {
            let first = review.cases.len();
            review.add(&folder, cases)?;
            if !review.cases[first..].iter().any(ReviewedCase::is_open) {
                closed.extend(review.cases.drain(first..));
            }
        }
        // An older report still speaks for a case if nothing has changed since.
        for case in closed {
            let is_alike = |open: &ReviewedCase| {
                open.provenance.is_same_build(&case.provenance)
                    && open.provenance.other_settings(&case.provenance).is_none()
            };
            if review.cases.first().is_some_and(is_alike) && case.check_fresh().is_ok() {
                review.cases.push(case);
            } else {
                review.unreviewed.push(case.result().name.clone());
            }
        }
        review.cases.sort_by(|a, b| a.result().name.cmp(&b.result().name));
        Ok((!review.cases.is_empty()).then_some(review))
    }

    /// Each case comes with its name in those results.
    fn add(&mut self, folder: &Path, cases: Vec<(String, Case)>) -> Result<()> {
        let Results { run, cases: results, .. } = read_json(&folder.join(RESULTS_FILE))?;
        let mut results: BTreeMap<_, _> =
            results.into_iter().map(|result| (result.name.clone(), result)).collect();
        for (name, case) in cases {
            match results.remove(&name) {
                Some(result) => self.cases.push(ReviewedCase::new(case, result, folder, &run.provenance)?),
                None => self.unreviewed.push(case.name),
            }
        }
        Ok(())
    }

    /// Refuses results that this game, these cases and these references would not give again.
    ///
    /// With `any_build`, they may be from another build, such as CI's.
    pub fn check_fresh(&self, now: &Provenance, any_build: bool) -> Result<()> {
        for case in &self.cases {
            // Whoever names the results need not repeat their settings.
            let settings =
                case.provenance.other_settings(now).filter(|_| now.has_settings() || !self.is_chosen);
            if let Some([then, now]) = settings {
                return Err(case.stale(format!("they were made with {then}, and this command has {now}")));
            }
            if !any_build && !case.provenance.is_same_build(now) {
                return Err(case.stale(
                    "another build of the game made them (--force takes those of CI's build)".to_owned(),
                ));
            }
            case.check_fresh()?;
        }
        Ok(())
    }

    /// Its cases, by name.
    pub fn cases(&self) -> &[ReviewedCase] {
        &self.cases
    }

    /// Its cases, for deciding about their changes.
    pub fn cases_mut(&mut self) -> &mut [ReviewedCase] {
        &mut self.cases
    }

    /// Accepts every change that has been neither rejected nor barred by a fault, or only those with this name.
    /// One that has just that name is accepted even if it was rejected.
    pub fn accept(&mut self, only: Option<&str>) -> Result<()> {
        let mut changes = self.cases.iter().flat_map(|case| &case.result().changes);
        let has_faults = self.cases.iter().any(|case| !case.result().faults.is_empty());
        if let Some(name) = only.filter(|name| !has_faults && !changes.any(|change| change.is_named(name))) {
            let remedy = "give a name from the report, such as main.120";
            return Err(CaseError::Game(format!(
                "nothing named {name:?} differs from its reference; {remedy}"
            )));
        }
        for case in self.cases.iter_mut().filter(|case| case.result().faults.is_empty()) {
            for index in 0..case.result().changes.len() {
                let change = &case.result().changes[index];
                let is_due = only.is_none_or(|name| change.is_named(name)) && case.decision(index).is_none();
                if is_due || only == Some(&change.name) {
                    case.decide(index, Some(Decision::Accepted))?;
                }
            }
        }
        Ok(())
    }

    /// How each case stands now. With `only`, changes of other names are left out.
    pub fn outcome(&self, only: Option<&str>) -> Vec<CaseResult> {
        let unreviewed = self.unreviewed.iter().filter(|_| only.is_none()).map(|name| CaseResult {
            name: name.clone(),
            incomplete: vec![
                "it is not among the results that were taken, so it was left as it is".to_owned(),
            ],
            ..CaseResult::default()
        });
        self.cases.iter().map(|case| case.outcome(only)).chain(unreviewed).collect()
    }
}
