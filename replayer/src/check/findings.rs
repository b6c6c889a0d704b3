//! What the determinism check found, and how it reads.

use std::fmt;

use afteraction_core::FieldDifference;
use afteraction_core::text::printable;
use afteraction_core::value::side_text;

/// What [`Replay::check`](crate::Replay::check) found. It displays as a report.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Checkup {
    /// How many ticks the runs covered.
    pub ticks_checked: u64,
    /// Each way in which the game is not deterministic. Mending one may uncover another.
    pub findings: Vec<Finding>,
    /// What was not checked and why, and what the game itself suspects.
    pub notes: Vec<String>,
}

/// One way in which two runs on the same inputs differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The likely cause.
    pub diagnosis: Diagnosis,
    /// The tick whose run differed, or before which a save and restore changed the state.
    pub tick: u64,
    /// The part of the state to look at, or else a message type.
    pub part: String,
    /// The field that differed first, with its value in two runs.
    pub difference: Option<FieldDifference>,
    /// Which runs differed, and anything else that was seen.
    pub observed: String,
}

/// The likely cause of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`cause` and `remedy` document each")]
pub enum Diagnosis {
    HashOrder,
    UnsavedField,
    SlotMap,
    WallClock,
    Randomness,
    StaticState,
    RoundTrip,
    PerProcess,
    Unrecorded,
    Task,
}

impl Diagnosis {
    fn texts(self) -> [&'static str; 3] {
        match self {
            Self::HashOrder => [
                "hash_order",
                "a HashMap or HashSet is iterated, and its order differs in every run",
                "use a BTreeMap or BTreeSet, or sort before iterating",
            ],
            Self::UnsavedField => [
                "unsaved_field",
                "something that matters is not saved, such as a #[serde(skip)] field, which variant of an untagged enum it was, or what a `Clone` leaves out",
                "save it, or derive it afresh from saved fields wherever it is used",
            ],
            Self::SlotMap => [
                "slot_map",
                "a SlotMap hands out other keys once it has been restored",
                "use afteraction::StableMap",
            ],
            Self::WallClock => [
                "wall_clock",
                "the game reads the wall clock",
                "use ctx.time(), Tick::dt or a timer; read the real clock through ctx.external",
            ],
            Self::Randomness => [
                "randomness",
                "the game draws from a global or thread RNG, or on something as random, such as thread timing or addresses",
                "draw from ctx.rng(); read anything else through ctx.external",
            ],
            Self::StaticState => [
                "static_state",
                "state outside the bus, such as a static counter or a seeded global RNG, carries over from run to run",
                "move it into a component or a shared value",
            ],
            Self::RoundTrip => [
                "round_trip",
                "a value is not the same after it has been saved and loaded",
                "make its Serialize and Deserialize agree, or its `Clone` whole; tag an untagged enum whose variants look alike",
            ],
            Self::PerProcess => [
                "per_process",
                "the game reads something that is fixed within a process, such as its id, a start time or a lazily seeded static",
                "put it in the setup, or read it through ctx.external",
            ],
            Self::Unrecorded => [
                "unrecorded",
                "the recorded run had something that replays lack: other code, a file, the window's size, or an input's #[serde(skip)] field",
                "if the code is the same, make that an input, an asset or an external",
            ],
            Self::Task => [
                "task",
                "the result of a background task is used in whichever tick it happens to be ready",
                "have that tick recorded; in Bevy, pass the task through `Tasks::track`",
            ],
        }
    }

    /// Its name in JSON.
    pub fn label(self) -> &'static str {
        self.texts()[0]
    }

    /// What is likely wrong.
    pub fn cause(self) -> &'static str {
        self.texts()[1]
    }

    /// What to do about it.
    pub fn remedy(self) -> &'static str {
        self.texts()[2]
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, {}", self.tick, printable(&self.part))?;
        if let Some(FieldDifference { field, a, b, .. }) = &self.difference {
            write!(
                f,
                "{}{}: {} or {}",
                if field.is_empty() { "" } else { "." },
                printable(field),
                side_text(a.as_ref()),
                side_text(b.as_ref())
            )?;
        }
        let (cause, remedy) = (self.diagnosis.cause(), self.diagnosis.remedy());
        write!(f, "\n  {}\n  likely cause: {cause}\n  help: {remedy}", printable(&self.observed))
    }
}

impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        match self.findings.len() {
            0 => write!(f, "no findings in {} ticks", self.ticks_checked)?,
            count => write!(
                f,
                "{count} finding{} in {} ticks",
                if count == 1 { "" } else { "s" },
                self.ticks_checked
            )?,
        }
        self.notes.iter().try_for_each(|note| write!(f, "\nnote: {}", printable(note)))
    }
}
