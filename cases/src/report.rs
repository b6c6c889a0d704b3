//! A folder of results: a page, JUnit XML, JSON, and each case's history.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use afteraction_compare::Outcome;
use afteraction_core::text::shell_word;
use afteraction_store::{file_name, path_in_report};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::error::{CaseError, Result, at};
use crate::files::{copy, json_text, read_json, report_json, write};
use crate::folder::{MARKER_FILE, renew};
use crate::page::render_page;
use crate::results::{ACTUAL_RECORDING, CaseResult, case_folder, count_cases};

const RESULTS_FILE: &str = "results.json";
const HISTORY_FILE: &str = "history.json";
const REMEMBERED_RUNS: usize = 30;

/// For each case, whether each run passed.
type History = BTreeMap<String, Vec<bool>>;

#[derive(Serialize, Deserialize)]
struct Results {
    passed: usize,
    failed: usize,
    #[serde(default)]
    incomplete: usize,
    /// Its number from 1, and how many there are.
    shard: (usize, usize),
    cases: Vec<CaseResult>,
}

/// Clears an earlier run out of a folder, keeping its history. A folder that holds anything else is
/// refused, unless `force` is set.
pub(crate) fn prepare_folder(out: &Path, force: bool) -> Result<()> {
    let (history, cases) = (out.join(HISTORY_FILE), out.join("cases"));
    let is_ours = cases.join(MARKER_FILE).exists();
    let mut entries = out.read_dir().into_iter().flatten().flatten();
    // Not even force removes a `cases` folder that no run made, since it may be the cases themselves.
    if !is_ours && (cases.exists() || (!force && entries.any(|entry| entry.path() != history))) {
        let problem = "it holds files that are not results; choose a new folder".to_owned();
        return Err(CaseError::Invalid { path: out.to_owned(), problem });
    }
    if history.exists() {
        drop(read_json::<History>(&history)?)
    } else {
        write(&history, "{}\n")?
    }
    renew(out, &cases, &[RESULTS_FILE, "index.html", "junit.xml"])
}

/// Writes the report of cases whose files are in the folder already.
pub(crate) fn write_report(out: &Path, shard: (usize, usize), cases: &mut [CaseResult]) -> Result<()> {
    let mut history: History = read_json(&out.join(HISTORY_FILE))?;
    for case in cases.iter_mut() {
        let runs = history.entry(case.name.clone()).or_insert_with(|| case.history.clone());
        case.history.clone_from(runs);
        runs.push(case.passed);
        runs.drain(..runs.len().saturating_sub(REMEMBERED_RUNS));
    }
    cases.sort_by(|a, b| b.outcome().cmp(&a.outcome()).then(a.name.cmp(&b.name)));
    let [passed, failed, incomplete] =
        [Outcome::Same, Outcome::Different, Outcome::Incomplete].map(|outcome| count_cases(cases, outcome));
    let results = Results { passed, failed, incomplete, shard, cases: cases.to_vec() };

    let mut page = json!(results);
    for (index, case) in cases.iter().enumerate() {
        let recording =
            shell_word(&path_in_report(&case_folder(out, &case.name).join(ACTUAL_RECORDING), out));
        let command = case
            .failing_tick
            .map(|tick| format!("{} --play {recording} --at {tick}", shell_word(&case.game)));
        page["cases"][index]["outcome"] = json!(case.outcome().label());
        page["cases"][index]["view_command"] = json!(format!("{} view {recording}", shell_word(&case.game)));
        page["cases"][index]["folder"] = json!(file_name(&case.name));
        page["cases"][index]["command"] = json!(command);
    }
    render_page(&out.join("index.html"), include_str!("report.html"), page.clone())?;
    render_page(&out.join("junit.xml"), include_str!("junit.xml"), page)?;
    write(&out.join(RESULTS_FILE), report_json(&results))?;
    write(&out.join(HISTORY_FILE), json_text(&history))
}

/// Copies the results of shards, each a folder or its `results.json`, into one folder with one report.
pub fn merge_results(shards: &[PathBuf], out: &Path, force: bool) -> Result<Vec<CaseResult>> {
    let mut all = Vec::new();
    let mut names = BTreeSet::new();
    let mut given = BTreeSet::new();
    for shard in shards {
        let file = if shard.is_dir() { shard.join(RESULTS_FILE) } else { shard.clone() };
        let Results { cases, shard: numbers, .. } = read_json(&file)?;
        given.insert(numbers);
        let folder = file.canonicalize().map_err(at(&file))?.with_file_name("");
        let problem = match cases.iter().find(|case| !names.insert(case.name.clone())) {
            Some(case) => {
                Some(format!("the case {:?} is in an earlier shard too; give each shard once", case.name))
            }
            None => out
                .canonicalize()
                .is_ok_and(|out| folder.starts_with(out.join("cases")) || out == folder)
                .then(|| "it is also the output; choose a new folder".to_owned()),
        };
        problem.map_or(Ok(()), |problem| Err(CaseError::Invalid { path: shard.clone(), problem }))?;
        all.extend(cases.into_iter().map(|case| (folder.clone(), case)));
    }
    // A shard that was lost on the way must not leave a green report.
    let mut expected = given.iter().flat_map(|&(_, count)| (1..=count).map(move |index| (index, count)));
    if let Some((index, count)) = expected.find(|shard| !given.contains(shard)) {
        return Err(CaseError::MissingShard { index, count });
    }
    prepare_folder(out, force)?;
    for (shard, case) in &all {
        let (from, to) = (case_folder(shard, &case.name), case_folder(out, &case.name));
        std::fs::create_dir_all(&to).map_err(at(&to))?;
        for entry in from
            .read_dir()
            .map_err(at(&from))?
            .flatten()
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()))
        {
            copy(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    let mut cases: Vec<CaseResult> = all.into_iter().map(|(_, case)| case).collect();
    write_report(out, (1, 1), &mut cases)?;
    Ok(cases)
}
