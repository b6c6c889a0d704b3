//! `report`: merges the results of shards.

use std::path::{Path, PathBuf};

use afteraction_cases::{CaseResult, count_cases, merge_results};
use afteraction_compare::Outcome;
use afteraction_core::text::printable;
use afteraction_fleet::{TriageReport, is_triage_report, merge_triages};
use afteraction_playtest::{BotReport, is_playtest_report, merge_playtests};
use serde_json::json;

use crate::output::{Output, Result, counted};

const LISTED_FAILURES: usize = 6;

#[derive(clap::Args)]
pub(crate) struct Report {
    /// The folders that `test`, `playtest` or `triage` wrote with --out
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Report {
    pub fn run(self, output: Output) -> Result {
        if self.results.iter().any(|shard| is_playtest_report(shard)) {
            return print_findings(&merge_playtests(&self.results, &self.output)?, &self.output, output);
        }
        if self.results.iter().any(|shard| is_triage_report(shard)) {
            return print_triage(&merge_triages(&self.results, &self.output)?, &self.output, output);
        }
        let cases = merge_results(&self.results, &self.output, output.force)?;
        print_results(&cases, Some(&self.output), None, output)
    }
}

pub(crate) fn print_triage(report: &TriageReport, out: &Path, output: Output) -> Result {
    let mut document = json!(report);
    document["outcome"] = json!(report.outcome().label());
    output.print(format!("{report}\nthe report is {:?}", out.join("index.html")), document)?;
    Ok(report.outcome().into())
}

pub(crate) fn print_findings(report: &BotReport, out: &Path, output: Output) -> Result {
    let count = counted(report.findings.len() as u64, "finding");
    output.print(format!("{report}\n{count}; the report is {:?}", out.join("index.html")), report)?;
    Ok(crate::output::Outcome::of(report.findings.is_empty()))
}

pub(crate) fn print_results(
    cases: &[CaseResult],
    report: Option<&Path>,
    help: Option<String>,
    output: Output,
) -> Result {
    let mut text = String::new();
    for case in cases {
        let renderer =
            case.renderer.as_ref().map(|renderer| format!(", drawn by {renderer}")).unwrap_or_default();
        text += &format!(
            "{} {} ({:.1} s{})\n",
            match case.outcome() {
                Outcome::Same => "passed",
                Outcome::Incomplete => "INCOMPLETE",
                Outcome::Different => "FAILED",
            },
            printable(&case.name),
            case.seconds,
            printable(&renderer)
        );
        let lines =
            case.failures.iter().take(LISTED_FAILURES).flat_map(|failure| failure.lines()).chain(
                case.incomplete.iter().chain(&case.warnings).chain(&case.accepted).map(String::as_str),
            );
        text.extend(lines.map(|line| format!("  {}\n", printable(line))));
        text.extend(
            (case.failures.len() > LISTED_FAILURES)
                .then(|| format!("  and {} more\n", case.failures.len() - LISTED_FAILURES)),
        );
    }
    let [passed, failed, incomplete] =
        [Outcome::Same, Outcome::Different, Outcome::Incomplete].map(|outcome| count_cases(cases, outcome));
    text += &format!("{passed} passed, {failed} failed");
    text.extend((incomplete > 0).then(|| format!(", {incomplete} incomplete")));
    text.extend(report.map(|folder| format!("; the report is {:?}", folder.join("index.html"))));
    text.extend(help.map(|help| format!("\nhelp: {help}")));
    let outcome = cases.iter().map(CaseResult::outcome).max().unwrap_or_default();
    let document = json!({ "outcome": outcome.label(), "passed": passed, "failed": failed, "incomplete": incomplete, "cases": cases });
    output.print(text, document).map(|()| outcome.into())
}
