//! How a case came out, as `results.json` holds it.

use std::path::{Path, PathBuf};

use afteraction_compare::Outcome;
use afteraction_store::file_name;
use serde::{Deserialize, Serialize};

use crate::change::Change;
use crate::poses::PoseCheck;
use crate::provenance::Provenance;

pub(crate) const CASE_RESULT_FILE: &str = "result.json";
pub(crate) const RESULTS_FILE: &str = "results.json";

/// A whole `results.json`.
#[derive(Serialize, Deserialize)]
pub(crate) struct Results {
    pub passed: usize,
    pub failed: usize,
    #[serde(default)]
    pub incomplete: usize,
    /// Its number from 1, and how many there are.
    pub shard: (usize, usize),
    pub run: Run,
    pub cases: Vec<CaseResult>,
}

/// What the shards of one run have in common.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    pub provenance: Provenance,
    /// The folder of cases, as a word of a command.
    pub folder: String,
    /// The digest of all the cases of all the shards, with their references.
    pub suite: String,
    pub cases: usize,
}

/// How a case came out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    /// The case's name.
    pub name: String,
    /// Its description.
    pub description: String,
    /// Whether everything was compared, and nothing failed.
    pub passed: bool,
    /// A line for each thing that failed.
    pub failures: Vec<String>,
    /// Those of the failures that no new reference would mend. With any, nothing of the case can be accepted.
    pub faults: Vec<String>,
    /// What accepting would replace.
    pub changes: Vec<Change>,
    /// A line for each thing that could not be compared.
    pub incomplete: Vec<String>,
    /// A line for each of its rules that matches nothing, and for each blank picture.
    pub warnings: Vec<String>,
    /// How long it took.
    pub seconds: f64,
    /// What drew its pictures.
    pub renderer: Option<String>,
    /// The references that accepting has written or removed.
    pub accepted: Vec<String>,
    pub(crate) game: String,
    /// The digest of the case's own files.
    pub(crate) definition: String,
    /// The earliest tick at which something failed.
    pub(crate) failing_tick: Option<u64>,
    pub(crate) shots: Vec<Shot>,
    pub(crate) poses: Vec<PoseCheck>,
    pub(crate) checks: Vec<Check>,
    pub(crate) messages: Option<Check>,
    /// Whether each earlier run in the same folder passed, the oldest first.
    pub(crate) history: Vec<bool>,
}

impl CaseResult {
    /// A case that has failures is different, whatever else it lacks.
    pub fn outcome(&self) -> Outcome {
        match (self.passed, &self.failures[..], &self.incomplete[..]) {
            (true, ..) => Outcome::Same,
            (false, [], [_, ..]) => Outcome::Incomplete,
            _ => Outcome::Different,
        }
    }
}

/// How many cases came out in one way.
pub fn count_cases(cases: &[CaseResult], outcome: Outcome) -> usize {
    cases.iter().filter(|case| case.outcome() == outcome).count()
}

/// The pictures of one moment: one, or a rig's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Shot {
    pub name: String,
    pub tick: u64,
    pub passed: bool,
    pub views: Vec<View>,
    /// Pooled over the views.
    pub metrics: Option<serde_json::Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct View {
    pub name: String,
    pub passed: bool,
    pub has_reference: bool,
    pub summary: String,
    pub objects: Vec<(String, f64)>,
    /// The middle of the worst region, as shares of the width and height.
    pub focus: [f64; 2],
    pub verdict: Option<serde_json::Value>,
}

/// Anything but a picture.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Check {
    pub name: String,
    pub passed: bool,
    pub lines: Vec<String>,
}

/// Where a case's files go in a folder of results.
pub(crate) fn case_folder(out: &Path, name: &str) -> PathBuf {
    out.join("cases").join(file_name(name))
}

/// The name of the case's run in its folder of results.
pub(crate) const ACTUAL_RECORDING: &str = "actual.aarec";
