//! What a verification found, and how it reads.

use std::fmt;

use afteraction_compare::{Outcome, Shortfall, ShortfallKind, TypeChange};
use afteraction_core::text::printable;
use afteraction_format::Crash;
use afteraction_store::crash_text;

use super::Divergence;

const LISTED: usize = 20;

/// What re-simulating a recording showed. It displays as a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// How many ticks were run and compared, a differing one included.
    pub ticks_checked: u64,
    /// The first difference.
    pub first: Option<Divergence>,
    /// The parts and message types that have gained or lost a field, or that only one side has. The fields
    /// that both sides have were compared all the same.
    pub uncompared: Vec<String>,
    /// The crash that the recording ends with.
    pub recorded_crash: Option<Crash>,
    /// The crash that the replay ended with.
    pub replayed_crash: Option<Crash>,
    /// How this build's version, platform, setup and assets differ from the recorded ones.
    pub context: Vec<String>,
    /// What the game or its engine knows could have caused the difference.
    pub suspects: Vec<String>,
    /// How the types have changed since the recording, as far as the run has shown.
    pub type_changes: Vec<TypeChange>,
    /// What could not be compared, and how to get it compared.
    pub incomplete: Vec<Shortfall>,
    /// What was left out because the user chose so, when recording or by a rule.
    pub notes: Vec<String>,
    /// Rules that matched nothing.
    pub warnings: Vec<String>,
    pub(super) is_crash_message_withheld: bool,
}

impl Verdict {
    /// How it ended. A game that dies is different, also if the recorded one did.
    pub fn outcome(&self) -> Outcome {
        if self.first.is_some() || self.replayed_crash.is_some() {
            Outcome::Different
        } else if self.incomplete.is_empty() {
            Outcome::Same
        } else {
            Outcome::Incomplete
        }
    }

    /// Whether everything was compared, nothing differed and the game did not die.
    pub fn passed(&self) -> bool {
        self.outcome() == Outcome::Same
    }

    /// Whether the recorded crash happened again, in the same tick with the same message. There is
    /// no answer without a recorded crash in a tick, or if the replay differed before it.
    pub fn crash_recurred(&self) -> Option<bool> {
        let recorded = self.recorded_crash.as_ref().filter(|crash| crash.in_tick && self.first.is_none())?;
        let is_lost = |it: &Shortfall| {
            it.kind == ShortfallKind::Lost
                && it.ticks.as_ref().is_some_and(|ticks| ticks.contains(&recorded.tick))
        };
        if self.replayed_crash.is_none() && self.incomplete.iter().any(is_lost) {
            return None;
        }
        // A message that a copy for others has had cut no longer tells, but its place does.
        let is_same = |again: &Crash| match self.is_crash_message_withheld {
            true => again.location == recorded.location,
            false => again.message == recorded.message,
        };
        Some(self.replayed_crash.as_ref().is_some_and(|again| again.tick == recorded.tick && is_same(again)))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = format!("{} tick{}", self.ticks_checked, if self.ticks_checked == 1 { "" } else { "s" });
        match &self.first {
            None if self.incomplete.is_empty() => write!(f, "{ticks} checked, and all match the recording")?,
            None => write!(f, "incomplete: nothing differs in what could be compared of {ticks}")?,
            Some(first) => {
                write!(f, "first diverged in tick {}", first.tick)?;
                first.until.iter().try_for_each(|until| write!(f, " or a later one, up to tick {until}"))?;
                first
                    .since
                    .iter()
                    .try_for_each(|since| write!(f, " or an earlier one, from tick {since}"))?;
                write!(f, " ({ticks} checked)")?;
                first.write_details(f)?;
            }
        }
        if let Some(crash) = &self.recorded_crash {
            let outcome = match self.crash_recurred() {
                Some(true) => "recurred",
                Some(false) => "did not recur",
                None if crash.in_tick => "was not reached",
                None => "was outside any tick, so a replay cannot repeat it",
            };
            write!(f, "\nthe recorded crash at tick {} {outcome}: {}", crash.tick, crash_text(crash))?;
        }
        if let Some(crash) = self.replayed_crash.as_ref().filter(|_| self.crash_recurred() != Some(true)) {
            write!(f, "\nthe replay crashed in tick {}: {}", crash.tick, crash_text(crash))?;
        }
        self.type_changes.iter().take(LISTED).try_for_each(|change| write!(f, "\ntype change: {change}"))?;
        self.incomplete.iter().take(LISTED).try_for_each(|shortfall| write!(f, "\n{shortfall}"))?;
        let unlisted =
            [self.type_changes.len(), self.incomplete.len()].map(|count| count.saturating_sub(LISTED));
        if unlisted != [0, 0] {
            write!(f, "\nand {} more", unlisted[0] + unlisted[1])?;
        }
        let mut notes = self.context.iter().chain(&self.suspects).chain(&self.notes);
        notes.try_for_each(|line| write!(f, "\nnote: {}", printable(line)))
    }
}
