//! A folder of results: a page, JUnit XML, JSON, and each case's history.

use std::collections::BTreeMap;
use std::path::Path;

use afteraction_compare::Outcome;
use afteraction_core::text::shell_word;
use afteraction_store::{file_name, path_word};
use serde_json::json;

use crate::error::{CaseError, Result};
use crate::files::{json_text, read_json, report_json, write};
use crate::folder::{MARKER_FILE, renew};
use crate::moment_pages::MOMENT_PAGE;
use crate::page::render_page;
use crate::provenance::Provenance;
use crate::results::{ACTUAL_RECORDING, CaseResult, RESULTS_FILE, Results, Run, case_folder, count_cases};

const HISTORY_FILE: &str = "history.json";
const REMEMBERED_RUNS: usize = 30;

/// For each case, whether each run passed.
type History = BTreeMap<String, Vec<bool>>;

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
pub(crate) fn write_report(
    out: &Path,
    run: &Run,
    shard: (usize, usize),
    cases: &mut [CaseResult],
) -> Result<()> {
    let mut history: History = read_json(&out.join(HISTORY_FILE))?;
    for case in cases.iter_mut() {
        let runs = history.entry(case.name.clone()).or_insert_with(|| case.history.clone());
        runs.drain(..runs.len().saturating_sub(REMEMBERED_RUNS - 1));
        case.history.clone_from(runs);
        runs.push(case.passed);
    }
    cases.sort_by(|a, b| b.outcome().cmp(&a.outcome()).then(a.name.cmp(&b.name)));
    let [passed, failed, incomplete] =
        [Outcome::Same, Outcome::Different, Outcome::Incomplete].map(|outcome| count_cases(cases, outcome));
    let results = Results { passed, failed, incomplete, shard, run: run.clone(), cases: cases.to_vec() };

    let mut page = json!(results);
    let Run { provenance: Provenance { program, .. }, folder, .. } = run;
    let reviewed = format!("{folder} --from {}", path_word(out));
    let can_accept = |case: &CaseResult| !case.passed && case.faults.is_empty() && !case.changes.is_empty();
    page["review_command"] =
        json!(cases.iter().any(can_accept).then(|| format!("{program} review {reviewed}")));
    for (index, case) in cases.iter().enumerate() {
        let recording = path_word(&case_folder(out, &case.name).join(ACTUAL_RECORDING));
        let at_failure =
            |start: &str| case.failing_tick.map(|tick| format!("{program} {start} {recording} --at {tick}"));
        let accept = format!("{program} accept {reviewed} --case={}", shell_word(&case.name));
        let row = &mut page["cases"][index];
        row["outcome"] = json!(case.outcome().label());
        row["folder"] = json!(file_name(&case.name));
        row["play_command"] = json!(at_failure("--play"));
        row["view_command"] = json!(at_failure("view"));
        row["has_page"] = json!(case_folder(out, &case.name).join(MOMENT_PAGE).exists());
        row["accept_command"] = json!(can_accept(case).then_some(accept));
    }
    render_page(&out.join("index.html"), include_str!("report.html"), page.clone())?;
    render_page(&out.join("junit.xml"), include_str!("junit.xml"), page)?;
    write(&out.join(RESULTS_FILE), report_json(&results))?;
    write(&out.join(HISTORY_FILE), json_text(&history))
}
