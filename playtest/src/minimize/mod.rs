//! Shrinks a recording that ends in a crash to the fewest inputs and ticks that crash in the same way.

mod rerun;
mod shrink;

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Instant;

use afteraction_recorder::RecorderBuilder;
use afteraction_replayer::Replay;
use afteraction_store::crash_text;
use rerun::{Attempts, Step};
use serde::Serialize;
pub(crate) use shrink::shrink;

use crate::error::{PlaytestError, Result};
use crate::signature::Signature;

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

struct Search {
    rerun: Attempts,
    signature: Signature,
    deadline: Option<Instant>,
    is_complete: bool,
}

fn inputs_of(steps: &[Step]) -> Vec<usize> {
    steps.iter().filter_map(|step| if let Step::Input(index) = step { Some(*index) } else { None }).collect()
}

impl Search {
    /// Keeps some steps of the best, if they still fail in the same way.
    fn keep(&mut self, is_kept: impl Fn(usize, Step) -> bool) -> Result<bool> {
        self.is_complete &= self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        if !self.is_complete {
            return Ok(false);
        }
        let steps = self.rerun.best.iter().enumerate().filter(|&(index, &step)| is_kept(index, step));
        let steps: Vec<Step> = steps.map(|(_, &step)| step).collect();
        Ok(self.rerun.attempt(&steps, |crash| Signature::of(crash) == self.signature)?.is_some())
    }

    fn remove_inputs(&mut self) -> Result<()> {
        let inputs = inputs_of(&self.rerun.best);
        let fails = |kept: &[usize]| {
            let kept = BTreeSet::from_iter(kept);
            let is_kept = |_, step| if let Step::Input(index) = step { kept.contains(&index) } else { true };
            Ok(self.keep(is_kept)?.then(|| inputs_of(&self.rerun.best).len()))
        };
        shrink(inputs, fails).map(drop)
    }

    /// Shortens each wait between two inputs by halving, the last one first.
    fn remove_ticks(&mut self) -> Result<()> {
        let (mut waits, mut start) = (Vec::<Range<usize>>::new(), 0);
        for wait in self.rerun.best.split(|step| matches!(step, Step::Input(_))) {
            waits.push(start..start + wait.len());
            start += wait.len() + 1;
        }
        for mut wait in waits.into_iter().rev() {
            let mut size = wait.len();
            while size > 0 && wait.end <= self.rerun.best.len() {
                let piece = wait.start..wait.start + size;
                if self.keep(|index, _| !piece.contains(&index))? {
                    wait.end -= size;
                    size = size.min(wait.len());
                } else {
                    size /= 2;
                }
            }
        }
        Ok(())
    }
}

/// Shrinks a recording that crashes to the fewest inputs and ticks that crash in the same way.
///
/// It writes the result with `output`. At the deadline, the best so far is the result.
pub fn minimize(replay: &Replay, output: RecorderBuilder, deadline: Option<Instant>) -> Result<Minimized> {
    let recording = replay.recording();
    let mut rerun = Attempts::new(afteraction_replayer::first_bus(replay)?, recording)?;
    let whole = rerun.best.clone();
    let Some(crash) = rerun.attempt(&whole, |_| true)? else {
        return Err(PlaytestError::Game(match recording.crash() {
            Some(crash) => format!(
                "the recorded crash does not recur in this build, so there is nothing to shrink: {}",
                crash_text(crash)
            ),
            None => {
                "the recording does not fail; give one with a panic, a broken invariant or a model's mismatch"
                    .to_owned()
            }
        }));
    };
    let mut search = Search { rerun, signature: Signature::of(&crash), deadline, is_complete: true };
    // An input may be needed only to bridge a wait, and a wait only for an input.
    let mut length = usize::MAX;
    while search.rerun.best.len() < std::mem::replace(&mut length, search.rerun.best.len()) {
        search.remove_inputs()?;
        search.remove_ticks()?;
    }

    let Search { mut rerun, signature, is_complete, .. } = search;
    rerun.runner.reset()?;
    let output = output.parent(recording.id(), recording.start());
    let (recorder, best) = (output.attach(&mut rerun.runner.bus)?, rerun.best.clone());
    let death = rerun.run(&best, |_, _| Ok(()))?;
    rerun.runner.finish(recorder, death.is_some())?;
    let Some((crash, _)) = death.filter(|(crash, _)| Signature::of(crash) == signature) else {
        return Err(PlaytestError::Game(
            "the shrunk run failed once and then not again; find out why with `check`".to_owned(),
        ));
    };
    let inputs = inputs_of(&best).len();
    Ok(Minimized {
        failure: crash_text(&crash),
        inputs,
        ticks: (best.len() - inputs) as u64,
        inputs_before: inputs_of(&whole).len(),
        ticks_before: recording.end() - recording.start(),
        ticks_run: rerun.runner.ticks_run,
        complete: is_complete,
    })
}
