//! How an attempt ends, and when two end in the same way.

use std::path::Path;
use std::time::Duration;

use afteraction_format::Crash;
use afteraction_store::crash_text;
use serde::{Deserialize, Serialize};

use super::frames::Frames;
use crate::error::Result;
use crate::signature::{Signature, without_numbers};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Cause {
    Crash(Crash, Frames),
    /// How the process ended, with what the runtime had to say.
    Abort(String),
    Hang,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Death {
    pub cause: Cause,
    /// How many steps it took, the last of them the tick that died.
    pub steps: usize,
}

/// Somewhere to run parts of a recording. A step is an input or a tick, and an input belongs to the tick that follows it.
pub(super) trait Attempts {
    /// For each step of the whole recording, whether it is an input.
    fn layout(&mut self) -> Result<Vec<bool>>;

    /// Runs the steps with these numbers. With a file, it runs them from the start and records them there.
    fn attempt(&mut self, steps: &[usize], file: Option<&Path>) -> Result<Option<Death>>;

    fn ticks_run(&self) -> u64;

    /// Starts a new process, if it has one.
    fn restart(&mut self) {}

    /// From now on, a tick that is far slower than all so far counts as a hang, or again only one past the user's limit.
    fn set_hasty(&mut self, _is_hasty: bool) {}
}

impl Cause {
    /// Whether it is alike in all but its backtrace.
    pub fn resembles(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Crash(a, _), Self::Crash(b, _)) => Signature::of(a) == Signature::of(b),
            (Self::Abort(a), Self::Abort(b)) => without_numbers(a) == without_numbers(b),
            (Self::Hang, Self::Hang) => true,
            _ => false,
        }
    }

    /// Whether another is this same bug. It may have more frames, as when it is reached through deeper recursion.
    pub fn recurs_as(&self, other: &Self) -> bool {
        let has_frames = match (self, other) {
            (Self::Crash(_, own), Self::Crash(_, others)) => own.is_subset(others),
            _ => true,
        };
        has_frames && self.resembles(other)
    }

    /// Drops the frames that a second run lacks, such as those of a thread pool.
    pub fn keep_shared_frames(&mut self, again: &Self) {
        if let (Self::Crash(_, own), Self::Crash(_, others)) = (self, again) {
            own.retain(|frame| others.contains(frame));
        }
    }

    pub fn text(&self, hang: Duration) -> String {
        match self {
            Self::Crash(crash, _) => crash_text(crash),
            Self::Abort(how) => format!("the game's process ended with {how}"),
            Self::Hang => format!("a tick hangs: it had not ended after {} s", hang.as_secs_f64()),
        }
    }
}
