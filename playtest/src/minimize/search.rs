//! Removes inputs and ticks for as long as what is left fails in the same way.

use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Instant;

use super::death::{Attempts, Cause};
use super::shrink::shrink;
use crate::error::Result;

pub(super) struct Search<'a> {
    pub attempts: &'a mut dyn Attempts,
    /// For each step of the whole recording.
    pub is_input: &'a [bool],
    pub cause: &'a Cause,
    /// The shortest steps known to fail.
    pub best: Vec<usize>,
    pub deadline: Option<Instant>,
    pub is_complete: bool,
}

impl Search<'_> {
    pub fn inputs(&self) -> Vec<usize> {
        self.best.iter().copied().filter(|&step| self.is_input[step]).collect()
    }

    /// Keeps some steps of the best, if they still fail in the same way, and cuts them off where they do.
    fn keep(&mut self, is_kept: impl Fn(usize, usize) -> bool) -> Result<bool> {
        self.is_complete &= self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        if !self.is_complete {
            return Ok(false);
        }
        let steps = self.best.iter().enumerate().filter(|&(place, &step)| is_kept(place, step));
        let mut steps: Vec<usize> = steps.map(|(_, &step)| step).collect();
        let death = self.attempts.attempt(&steps, None)?;
        let Some(death) = death.filter(|death| self.cause.recurs_as(&death.cause)) else { return Ok(false) };
        steps.truncate(death.steps);
        self.best = steps;
        Ok(true)
    }

    fn remove_inputs(&mut self) -> Result<()> {
        let (inputs, is_input) = (self.inputs(), self.is_input);
        let fails = |kept: &[usize]| {
            let kept = BTreeSet::from_iter(kept);
            Ok(self.keep(|_, step| !is_input[step] || kept.contains(&step))?.then(|| self.inputs().len()))
        };
        shrink(inputs, fails).map(drop)
    }

    /// Shortens each wait between two inputs by halving, the last one first.
    fn remove_ticks(&mut self) -> Result<()> {
        let (mut waits, mut start) = (Vec::<Range<usize>>::new(), 0);
        for wait in self.best.split(|&step| self.is_input[step]) {
            waits.push(start..start + wait.len());
            start += wait.len() + 1;
        }
        for mut wait in waits.into_iter().rev() {
            let mut size = wait.len();
            while size > 0 && wait.end <= self.best.len() {
                let piece = wait.start..wait.start + size;
                if self.keep(|place, _| !piece.contains(&place))? {
                    wait.end -= size;
                    size = size.min(wait.len());
                } else {
                    size /= 2;
                }
            }
        }
        Ok(())
    }

    pub fn run(&mut self) -> Result<()> {
        // An input may be needed only to bridge a wait, and a wait only for an input.
        let mut length = usize::MAX;
        while self.best.len() < std::mem::replace(&mut length, self.best.len()) {
            self.remove_inputs()?;
            self.remove_ticks()?;
        }
        Ok(())
    }
}
