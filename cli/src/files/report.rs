//! `report`: merges the results of shards.

use std::path::{Path, PathBuf};

use afteraction_core::text::printable;
use afteraction_playtest::{CaseResult, merge, write_report};
use serde_json::json;

use crate::output::{Outcome, Output, Result};

const LISTED_FAILURES: usize = 6;

#[derive(clap::Args)]
pub(crate) struct Report {
    /// The folders that `test --out` wrote
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl Report {
    pub fn run(self, output: Output) -> Result {
        let mut cases = merge(&self.results, &self.output, output.force)?;
        write_report(&self.output, (1, 1), &mut cases)?;
        print_results(&cases, Some(&self.output), output)
    }
}

pub(crate) fn print_results(cases: &[CaseResult], report: Option<&Path>, output: Output) -> Result {
    let mut text = String::new();
    for case in cases {
        let renderer =
            case.renderer.as_ref().map(|renderer| format!(", drawn by {renderer}")).unwrap_or_default();
        text += &format!(
            "{} {} ({:.1} s{})\n",
            if case.passed { "passed" } else { "FAILED" },
            printable(&case.name),
            case.seconds,
            printable(&renderer)
        );
        let lines = case
            .failures
            .iter()
            .take(LISTED_FAILURES)
            .flat_map(|failure| failure.lines())
            .chain(case.accepted.iter().map(String::as_str));
        text.extend(lines.map(|line| format!("  {}\n", printable(line))));
        text.extend(
            (case.failures.len() > LISTED_FAILURES)
                .then(|| format!("  and {} more\n", case.failures.len() - LISTED_FAILURES)),
        );
    }
    let passed = cases.iter().filter(|case| case.passed).count();
    text += &format!("{passed} passed, {} failed", cases.len() - passed);
    text.extend(report.map(|folder| format!("; the report is {:?}", folder.join("index.html"))));
    if report.is_none() && cases.iter().any(|case| !case.passed) {
        text += "\nhelp: `test --out DIR` writes a report with the pictures";
    }
    output
        .print(text, json!({ "passed": passed, "failed": cases.len() - passed, "cases": cases }))
        .map(|()| Outcome::of(passed == cases.len()))
}
