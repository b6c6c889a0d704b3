//! What a verification found, and how it reads.

use std::fmt;

use afteraction_core::FieldDifference;
use afteraction_core::text::{printable, side};
use afteraction_format::Crash;
use afteraction_store::crash_text;

/// What re-simulating a recording showed. It displays as a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verdict {
    /// How many ticks were run and compared, a differing one included.
    pub ticks_checked: u64,
    /// The first difference.
    pub first: Option<Divergence>,
    /// Parts and message types whose fields are not the recorded ones, so that only their shared
    /// fields were compared: messages always, and parts at keyframes.
    pub uncompared: Vec<String>,
    /// The crash that the recording ends with.
    pub recorded_crash: Option<Crash>,
    /// The crash that the replay ended with.
    pub replayed_crash: Option<Crash>,
    /// How this build's version, platform, setup and assets differ from the recorded ones.
    pub context: Vec<String>,
    /// What the game or its engine knows could have caused the difference.
    pub suspects: Vec<String>,
}

/// The first tick whose run differed from the recording.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Divergence {
    /// The tick.
    pub tick: u64,
    /// What to look at first: a part of the state if one differs, or else a message type or external.
    pub part: String,
    /// Everything seen to differ in that tick.
    pub evidence: Vec<Evidence>,
}

/// One thing that differed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evidence {
    /// What sort of thing it is.
    pub kind: EvidenceKind,
    /// The name of the message type, part or external.
    pub name: String,
    /// The name or id of the actor that a message is about.
    pub actor: Option<String>,
    /// The recorded value as `a` and the replayed one as `b`, where more than a hash was stored.
    pub difference: Option<FieldDifference>,
}

/// What sort of thing differed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EvidenceKind {
    /// A message.
    Message,
    /// A part of the state.
    State,
    /// An external was asked for that was not recorded, or the other way round.
    External,
    /// The game died where the recording goes on.
    Crash,
}

impl Verdict {
    /// Whether nothing differed and the game did not die.
    pub fn passed(&self) -> bool {
        self.first.is_none() && self.replayed_crash.is_none()
    }

    /// Whether the recorded crash happened again, in the same tick with the same message. There is
    /// no answer without a recorded crash in a tick, or if the replay differed before it.
    pub fn crash_recurred(&self) -> Option<bool> {
        let recorded = self.recorded_crash.as_ref().filter(|crash| crash.in_tick && self.first.is_none())?;
        Some(
            self.replayed_crash
                .as_ref()
                .is_some_and(|again| (again.tick, &again.message) == (recorded.tick, &recorded.message)),
        )
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.kind {
            EvidenceKind::Message => "message",
            EvidenceKind::State => "state",
            EvidenceKind::External => "external",
            EvidenceKind::Crash => return f.write_str("the game crashed, where the recording goes on"),
        };
        write!(f, "{label} {}", printable(&self.name))?;
        let Some(FieldDifference { field, a, b, .. }) = &self.difference else {
            return f.write_str(if self.kind == EvidenceKind::State {
                ": its hash differs"
            } else {
                ": not in the recording"
            });
        };
        if !field.is_empty() {
            write!(f, ".{}", printable(field))?;
        }
        self.actor.iter().try_for_each(|actor| write!(f, " about {}", printable(actor)))?;
        write!(f, ": recorded {}, replayed {}", side(a.as_ref()), side(b.as_ref()))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.first {
            None => write!(f, "{} ticks checked, and all match the recording", self.ticks_checked)?,
            Some(first) => {
                write!(f, "first diverged in tick {} ({} ticks checked)", first.tick, self.ticks_checked)?;
                first.evidence.iter().try_for_each(|evidence| write!(f, "\n  {evidence}"))?;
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
        if !self.uncompared.is_empty() {
            write!(
                f,
                "\nchanged shape, so compared by shared fields only: {}",
                printable(&self.uncompared.join(", "))
            )?;
        }
        self.context
            .iter()
            .chain(&self.suspects)
            .try_for_each(|line| write!(f, "\nnote: {}", printable(line)))
    }
}
