//! Where the check's runs take place.

use afteraction_shim::Variation;

use super::run::{Job, Report};
use crate::{Replay, Result};

/// One run that the check asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    /// What the game does.
    pub job: Job,
    /// What the shim does, if the run has it.
    pub variation: Option<Variation>,
}

/// Runs trials.
pub trait Lab {
    /// Whether each gets a process of its own.
    fn starts_processes(&self) -> bool;

    /// Has [`Job::perform`] called.
    fn run(&mut self, trial: &Trial) -> Result<Report>;
}

/// Runs trials in this process, where nothing can be held still.
pub(super) struct Here<'r>(pub &'r Replay);

impl Lab for Here<'_> {
    fn starts_processes(&self) -> bool {
        false
    }

    fn run(&mut self, trial: &Trial) -> Result<Report> {
        trial.job.perform(self.0, None)
    }
}
