//! Shrinks a recording that ends in a crash, an abort or a hang to the fewest inputs and ticks that end in the same way.

mod child;
mod death;
mod frames;
mod parent;
mod rerun;
mod search;
mod shrink;

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use afteraction_cases::CaseError;
use afteraction_replayer::Replay;
use afteraction_store::{Destination, Recording, crash_text};
pub use child::serve_minimizer;
use death::{Attempts, Cause, Death};
use parent::Children;
use rerun::Reruns;
use search::Search;
use serde::Serialize;
pub(crate) use shrink::shrink;

use crate::error::{PlaytestError, Result};

/// How far a failure could be shrunk.
#[derive(Serialize)]
pub struct Minimized {
    /// How it fails.
    pub failure: String,
    /// How many inputs, or actions of a model, are left.
    pub inputs: usize,
    /// How many ticks are left.
    pub ticks: u64,
    /// How many inputs or actions there were.
    pub inputs_before: usize,
    /// How many ticks there were.
    pub ticks_before: u64,
    /// How many ticks it took to find out.
    pub ticks_run: u64,
    /// False if time ran out first.
    pub complete: bool,
}

/// Shrinks a recording that fails to the fewest inputs and ticks that fail in the same way.
pub struct Minimizer<'a> {
    /// The recording, with its game.
    pub replay: &'a Replay,
    /// When the best so far becomes the result.
    pub deadline: Option<Instant>,
    /// A tick that takes longer hangs.
    pub hang: Duration,
    /// Starts a process that calls [`serve_minimizer`] with the same replay. Without one, the game runs in
    /// this process, which an abort then ends and a hang holds up.
    pub program: Option<&'a dyn Fn() -> Command>,
}

fn unsteady(run: &str) -> PlaytestError {
    PlaytestError::Game(format!("{run} failed once and then not again; find out why with `check`"))
}

fn scratch_error(cause: io::Error) -> PlaytestError {
    CaseError::File { path: std::env::temp_dir(), cause }.into()
}

/// A process that aborts or hangs leaves its last tick in the crash tail.
fn keep_recording(file: &Path, output: &Destination) -> Result<()> {
    let closed = file.with_added_extension("closed");
    Recording::recover(file, &closed, true)?;
    Ok(output.write(std::fs::read(closed).map_err(scratch_error)?)?)
}

impl Minimizer<'_> {
    /// Writes the shrunk recording.
    pub fn run(&self, output: &Destination) -> Result<Minimized> {
        output.check()?;
        match self.program {
            Some(program) => self.run_with(&mut Children::new(program, self.hang), output),
            None => self.run_with(&mut Reruns::new(self.replay, |_| {})?, output),
        }
    }

    fn first_death(&self, attempts: &mut dyn Attempts, whole: &[usize]) -> Result<Death> {
        let Some(mut death) = attempts.attempt(whole, None)? else {
            return Err(PlaytestError::Game(match self.replay.recording().crash() {
                Some(crash) => format!(
                    "the recorded crash does not recur in this build, so there is nothing to shrink: {}",
                    crash_text(crash)
                ),
                None => "the recording does not fail; give one with a panic, an abort, a hang, a broken invariant or a model's mismatch".to_owned(),
            }));
        };
        if matches!(death.cause, Cause::Crash(..)) {
            attempts.restart();
            let again = attempts.attempt(whole, None)?.filter(|again| again.cause.resembles(&death.cause));
            death.cause.keep_shared_frames(&again.ok_or_else(|| unsteady("the recording"))?.cause);
        }
        Ok(death)
    }

    fn run_with(&self, attempts: &mut dyn Attempts, output: &Destination) -> Result<Minimized> {
        let is_input = &attempts.layout()?;
        let whole: Vec<usize> = (0..is_input.len()).collect();
        let Death { cause, steps } = &self.first_death(attempts, &whole)?;
        let scratch = tempfile::tempdir().map_err(scratch_error)?;
        // Haste can take a slow tick for a hang. Then the result does not hold, and the search is made again.
        for is_hasty in [true, false] {
            let best = whole[..*steps].to_vec();
            let mut search =
                Search { attempts, is_input, cause, best, deadline: self.deadline, is_complete: true };
            search.attempts.set_hasty(is_hasty);
            search.run()?;
            search.attempts.set_hasty(false);
            let file = scratch.path().join(format!("{is_hasty}.aarec"));
            let death = search.attempts.attempt(&search.best, Some(&file))?;
            if let Some(death) = death.filter(|death| death.cause.resembles(cause)) {
                keep_recording(&file, output)?;
                let (inputs, recording) = (search.inputs().len(), self.replay.recording());
                return Ok(Minimized {
                    failure: death.cause.text(self.hang),
                    inputs,
                    ticks: (search.best.len() - inputs) as u64,
                    inputs_before: is_input.iter().filter(|is_input| **is_input).count(),
                    ticks_before: recording.end() - recording.start(),
                    ticks_run: search.attempts.ticks_run(),
                    complete: search.is_complete,
                });
            }
            if !matches!(cause, Cause::Hang) {
                break;
            }
        }
        Err(unsteady("the shrunk run"))
    }
}
