//! `check`: the determinism doctor, with a process for each of its runs.

use std::path::PathBuf;

use afteraction_exchange::json::document;
use afteraction_replayer::{Finding, check_in};
use serde_json::json;

use super::context::{Build, Ran};
use super::lab::{self, Processes};
use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct Check {
    /// The recording whose inputs to run
    file: PathBuf,
}

fn finding_json(finding: &Finding) -> serde_json::Value {
    let difference = finding.difference.as_ref();
    json!({
        "kind": finding.diagnosis.label(),
        "tick": finding.tick,
        "part": finding.part,
        "field": difference.map(|difference| &difference.field).filter(|field| !field.is_empty()),
        "a": document(difference.and_then(|difference| difference.a.as_ref())),
        "b": document(difference.and_then(|difference| difference.b.as_ref())),
        "file": finding.file,
        "line": finding.line,
        "experiment": finding.experiment,
        "observed": finding.observed,
        "ruled_out": finding.ruled_out.iter().map(|kind| kind.label()).collect::<Vec<_>>(),
        "cause": finding.diagnosis.cause(),
        "remedy": finding.diagnosis.remedy(),
    })
}

impl Check {
    pub fn run(self, build: &Build, output: Output) -> Result<Ran> {
        let replay = build.replay(&self.file)?;
        if let Some(folder) = lab::own_trial() {
            return lab::serve(&replay, folder);
        }
        // Arguments that a program made up for `launch_with` would not reach its other processes.
        let can_restart = std::env::args_os().any(|argument| argument == "check");
        let mut checkup =
            if can_restart { check_in(&replay, &mut Processes::new()?)? } else { replay.check()? };
        checkup.notes.extend(
            (!can_restart).then(|| "all ran in this process, where nothing can be held still".to_owned()),
        );
        let findings: Vec<_> = checkup.findings.iter().map(finding_json).collect();
        let outcome = match findings.is_empty() {
            true if !checkup.unfinished.is_empty() => Outcome::Incomplete,
            is_clean => Outcome::of(is_clean),
        };
        let (ticks_checked, notes, unfinished) = (checkup.ticks_checked, &checkup.notes, &checkup.unfinished);
        let document = json!({ "findings": findings, "ticks_checked": ticks_checked, "notes": notes, "unfinished": unfinished });
        output.print(&checkup, document).map(|()| Ran::Done(outcome))
    }
}
