//! `verify` of one long recording, with a process for each core.

use std::ops::Range;
use std::path::Path;
use std::thread::JoinHandle;
use std::time::Duration;

use afteraction_fleet::child::{self, Limits, Next};
use afteraction_replayer::stretches::{later_stretches, verify_first};
use afteraction_replayer::{Replay, Verdict};

use super::{Job, Verify};
use crate::game::context::own_command;
use crate::output::Result;

/// Has a child verify a stretch. Whatever goes wrong there is found again by the straight run.
fn start_stretch(file: &Path, ticks: Range<u64>) -> std::io::Result<JoinHandle<bool>> {
    let (command, file) = (own_command(&std::env::current_exe()?), file.to_owned());
    std::thread::Builder::new().spawn(move || {
        let mut has_passed = false;
        let unlimited = Limits { time: Duration::MAX, memory_bytes: u64::MAX };
        let ended = child::run(command, &file, &Job::Stretch(ticks), unlimited, |passed| {
            has_passed = passed;
            Next::Done
        });
        ended.is_ok() && has_passed
    })
}

impl Verify {
    pub(super) fn verify_on_all_cores(&self, replay: &Replay, progress: impl FnMut(u64)) -> Result<Verdict> {
        // A child gets this process's arguments, which are others if the game has called `launch_with`.
        let is_own_command = std::env::args_os().any(|argument| argument == self.file.as_os_str());
        let stretches = later_stretches(replay, if is_own_command { self.folder.jobs.count() } else { 1 });
        let Some(first_end) = stretches.first().map(|ticks| ticks.start) else {
            return Ok(replay.verify_with_progress(progress)?);
        };
        let mut children: Vec<_> =
            stretches.into_iter().map(|ticks| start_stretch(&self.file, ticks)).collect();
        let rest_has_passed =
            || children.drain(..).all(|child| child.is_ok_and(|child| child.join().unwrap_or(false)));
        Ok(verify_first(replay, first_end, rest_has_passed, progress)?)
    }
}
