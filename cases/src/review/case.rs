//! One case under review.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::change::{Change, put_reference};
use crate::error::{CaseError, Result};
use crate::files::{json_text, read, read_json, write};
use crate::provenance::Provenance;
use crate::references::MESSAGES;
use crate::results::{CaseResult, case_folder};
use crate::user_notes;

const DECISIONS_FILE: &str = "decisions.json";
const BARRED: &str = "none of its references is replaced, since the run itself failed";

/// What a person has said about a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    /// It is the reference now.
    Accepted,
    /// `accept` leaves it out.
    Rejected,
}

/// A case with its results.
#[derive(Debug)]
pub struct ReviewedCase {
    case: Case,
    result: CaseResult,
    /// The folder of all the results, and this case's in it.
    results: PathBuf,
    folder: PathBuf,
    pub(super) provenance: Provenance,
    /// By the key of each change.
    decisions: BTreeMap<String, Decision>,
    /// For each change that this review has accepted, what its references held.
    replaced: BTreeMap<usize, Vec<Option<Vec<u8>>>>,
}

impl ReviewedCase {
    pub(super) fn new(
        case: Case,
        mut result: CaseResult,
        results: &Path,
        provenance: &Provenance,
    ) -> Result<Self> {
        let folder = case_folder(results, &result.name);
        if !result.changes.iter().all(Change::has_safe_paths) {
            let problem = "it names a file outside its folders; run `test` again".to_owned();
            return Err(CaseError::Invalid { path: folder, problem });
        }
        let file = folder.join(DECISIONS_FILE);
        let mut decisions: BTreeMap<String, Decision> =
            if file.exists() { read_json(&file)? } else { BTreeMap::new() };
        let rejected = user_notes::rejected(&case)?;
        for change in &result.changes {
            // Version control may have taken it back.
            if decisions.get(&change.key()) == Some(&Decision::Accepted)
                && change.is_undone(&case.references())?
            {
                decisions.remove(&change.key());
            }
            if rejected.contains(&change.key()) {
                decisions.entry(change.key()).or_insert(Decision::Rejected);
            }
        }
        result.name.clone_from(&case.name);
        let (results, provenance) = (results.to_owned(), provenance.clone());
        Ok(Self { case, result, results, folder, provenance, decisions, replaced: BTreeMap::new() })
    }

    /// How its run came out.
    pub fn result(&self) -> &CaseResult {
        &self.result
    }

    /// The folder of results that it is from.
    pub fn results(&self) -> &Path {
        &self.results
    }

    /// What has been decided about one of its changes.
    pub fn decision(&self, change: usize) -> Option<Decision> {
        self.decisions.get(&self.result.changes.get(change)?.key()).copied()
    }

    fn outstanding(&self) -> impl Iterator<Item = (usize, &Change)> {
        self.result
            .changes
            .iter()
            .enumerate()
            .filter(|(index, _)| self.decision(*index) != Some(Decision::Accepted))
    }

    pub(super) fn is_open(&self) -> bool {
        !self.result.passed && self.outstanding().next().is_some()
    }

    pub(super) fn stale(&self, reason: String) -> CaseError {
        CaseError::Stale { results: self.results.clone(), name: self.case.name.clone(), reason }
    }

    fn check_definition(&self) -> Result<()> {
        let has_changed = self.case.digest()? != self.result.definition;
        if has_changed { Err(self.stale("the case has changed since".to_owned())) } else { Ok(()) }
    }

    fn check_change(&self, change: &Change) -> Result<()> {
        change
            .staleness(&self.case.references(), &self.folder)?
            .map_or(Ok(()), |reason| Err(self.stale(reason)))
    }

    pub(super) fn check_fresh(&self) -> Result<()> {
        self.check_definition()?;
        self.outstanding().try_for_each(|(_, change)| self.check_change(change))
    }

    fn change(&self, index: usize) -> Result<&Change> {
        self.result
            .changes
            .get(index)
            .ok_or_else(|| CaseError::Game("the case has no such change".to_owned()))
    }

    /// The PNG file of one of a change's pictures.
    pub fn picture(&self, change: usize, picture: usize) -> Result<Vec<u8>> {
        let missing = || CaseError::Game("the change has no such picture".to_owned());
        read(&self.folder.join(&self.change(change)?.pictures.get(picture).ok_or_else(missing)?.1))
    }

    /// Accepting replaces the references at once. Anything else after that puts the old ones back.
    pub fn decide(&mut self, index: usize, decision: Option<Decision>) -> Result<()> {
        let change = self.change(index)?.clone();
        match (self.decision(index), decision) {
            (before, after) if before == after => return Ok(()),
            (_, Some(Decision::Accepted)) => self.replace(index, &change)?,
            (Some(Decision::Accepted), _) => self.put_back(index, &change)?,
            _ => {}
        }
        match decision {
            Some(decision) => self.decisions.insert(change.key(), decision),
            None => self.decisions.remove(&change.key()),
        };
        user_notes::set_rejected(&self.case, change.key(), decision == Some(Decision::Rejected))?;
        write(&self.folder.join(DECISIONS_FILE), json_text(&self.decisions))
    }

    fn replace(&mut self, index: usize, change: &Change) -> Result<()> {
        if !self.result.faults.is_empty() {
            return Err(CaseError::Game(format!("{:?}: {BARRED}", self.case.name)));
        }
        self.check_definition()?;
        self.check_change(change)?;
        let mut old = Vec::new();
        for file in &change.files {
            let reference = self.case.references().join(&file.reference);
            old.push(reference.exists().then(|| read(&reference)).transpose()?);
            let actual = file.actual.as_ref().map(|name| read(&self.folder.join(name))).transpose()?;
            put_reference(&reference, actual.as_deref())?;
        }
        self.replaced.insert(index, old);
        Ok(())
    }

    fn put_back(&mut self, index: usize, change: &Change) -> Result<()> {
        self.check_change(change)?;
        let earlier = || {
            CaseError::Game("it was accepted before this review; take it back in version control".to_owned())
        };
        let old = self.replaced.remove(&index).ok_or_else(earlier)?;
        let mut files = change.files.iter().zip(old);
        files.try_for_each(|(file, old)| {
            put_reference(&self.case.references().join(&file.reference), old.as_deref())
        })
    }

    pub(super) fn outcome(&self, only: Option<&str>) -> CaseResult {
        let mut result = self.result.clone();
        let written = self.replaced.keys().flat_map(|&index| &self.result.changes[index].files);
        result.accepted = written
            .map(|file| {
                format!("{} {}", if file.actual.is_some() { "wrote" } else { "removed" }, file.reference)
            })
            .collect();
        result.failures.clone_from(&self.result.faults);
        if !result.faults.is_empty() {
            result.failures.push(BARRED.to_owned());
        } else if !result.passed {
            for (index, change @ Change { name, .. }) in self.outstanding() {
                if only.is_some_and(|wanted| !change.is_named(wanted)) {
                    result.warnings.push(format!("warning: {name} still differs"));
                } else if self.decision(index).is_some() {
                    result.failures.push(format!(
                        "{name}: it was rejected in review; `accept --image` with its name overrules that"
                    ));
                } else {
                    result.failures.push(format!("{name}: it is not decided yet"));
                }
            }
        }
        // Only a reference for messages can be incomplete, and a new one is whole.
        let mut files = self.result.changes.iter().flat_map(|change| &change.files);
        if result.faults.is_empty() && files.any(|file| file.reference == MESSAGES) {
            result.incomplete.clear();
        }
        result.passed = result.failures.is_empty() && result.incomplete.is_empty();
        result
    }
}
