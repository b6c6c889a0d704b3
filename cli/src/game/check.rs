//! `check`: the determinism doctor, with the fresh process that the library cannot start.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use afteraction_exchange::json::document;
use afteraction_recorder::Recorder;
use afteraction_replayer::Finding;
use afteraction_store::{Recording, ReplayError};
use serde_json::json;

use super::context::{Build, own_command};
use crate::interrupt::Scratch;
use crate::output::{Outcome, Output, Result};

/// The fresh process is this same command, with the game's own flags intact. These tell it its job.
const WITNESS_FILE: &str = "AFTERACTION_CHECK_FILE";
const WITNESS_UNTIL: &str = "AFTERACTION_CHECK_UNTIL";

#[derive(clap::Args)]
pub(crate) struct Check {
    /// The recording whose inputs to run
    file: PathBuf,
}

fn run_fresh_process(path: &Path, until: u64) -> std::result::Result<Recording, ReplayError> {
    let run = || {
        let mut command = own_command(&std::env::current_exe()?);
        let output = command
            .env(WITNESS_FILE, path)
            .env(WITNESS_UNTIL, until.to_string())
            .stdin(Stdio::null())
            .output()?;
        let failure = format!(
            "the fresh process ended with {}: {}",
            output.status,
            String::from_utf8_lossy(&output.stderr).trim()
        );
        if output.status.success() { Ok(()) } else { Err(io::Error::other(failure)) }
    };
    run().map_err(|cause| ReplayError::FreshProcess { cause: cause.to_string() })?;
    Recording::open(path)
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
        "observed": finding.observed,
        "cause": finding.diagnosis.cause(),
        "remedy": finding.diagnosis.remedy(),
    })
}

impl Check {
    pub fn run(self, build: &Build, output: Output) -> Result {
        let replay = build.replay(&self.file)?;
        if let (Some(path), Ok(until)) = (std::env::var_os(WITNESS_FILE), std::env::var(WITNESS_UNTIL)) {
            replay.record_until(until.parse()?, Recorder::to_file(path))?;
            return Ok(Outcome::Same);
        }
        let folder = Scratch::new()?;
        let mut runs = 0;
        let fresh_process = |until| {
            runs += 1;
            run_fresh_process(&folder.path().join(format!("{runs}.aarec")), until)
        };
        // Arguments that a program made up for `launch_with` would not reach its second process.
        let can_restart = std::env::args_os().any(|argument| argument == "check");
        let mut checkup =
            if can_restart { replay.check_with_process(fresh_process)? } else { replay.check()? };
        checkup.notes.extend((!can_restart).then(|| "the recording stood in for a fresh process".to_owned()));
        let findings: Vec<_> = checkup.findings.iter().map(finding_json).collect();
        output.print(
            &checkup,
            json!({ "findings": findings, "ticks_checked": checkup.ticks_checked, "notes": checkup.notes }),
        )?;
        Ok(Outcome::of(findings.is_empty()))
    }
}
