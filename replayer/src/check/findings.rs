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
    /// The experiments that could not be brought to an end, each with the reason.
    pub unfinished: Vec<String>,
}

/// One way in which two runs on the same inputs differ.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The cause.
    pub diagnosis: Diagnosis,
    /// The tick whose run differed, or before which a save and restore changed the state.
    pub tick: u64,
    /// The part of the state to look at, or else a message type.
    pub part: String,
    /// The field that differed first, with its value in two runs.
    pub difference: Option<FieldDifference>,
    /// The file in which the game reads the clock or draws the randomness, in a build with debug info.
    pub file: Option<String>,
    /// The line.
    pub line: Option<u32>,
    /// The experiment that showed it.
    pub experiment: String,
    /// Anything else that was seen.
    pub observed: String,
    /// Where the cause is unknown or unrecorded, what it is not.
    pub ruled_out: Vec<Diagnosis>,
}

impl Finding {
    pub(super) fn new(diagnosis: Diagnosis, tick: u64, part: String, experiment: impl Into<String>) -> Self {
        let (experiment, observed, ruled_out) = (experiment.into(), String::new(), Vec::new());
        Self {
            diagnosis,
            tick,
            part,
            difference: None,
            file: None,
            line: None,
            experiment,
            observed,
            ruled_out,
        }
    }
}

/// The cause of a [`Finding`].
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
    ThreadOrder,
    AddressOrder,
    Drawing,
    Unknown,
}

impl Diagnosis {
    fn texts(self) -> [&'static str; 3] {
        match self {
            Self::HashOrder => [
                "hash_order",
                "a HashMap or HashSet is iterated, and its order differs in every run; or a hash from `RandomState` is used as a number",
                "use a BTreeMap or BTreeSet, or sort before iterating",
            ],
            Self::UnsavedField => [
                "unsaved_field",
                "something that matters is not saved, such as a #[serde(skip)] field, what a closure has captured, which variant of an untagged enum it was, or what a `Clone` leaves out",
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
                "the game draws on the system's randomness, directly or through a thread RNG",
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
            Self::ThreadOrder => [
                "thread_order",
                "the result depends on the order in which threads finish, or on how many there are, as a parallel sum of floats does",
                "give each piece of work a fixed size and place, and combine the results in that order; send through an `Outbox`",
            ],
            Self::AddressOrder => [
                "address_order",
                "the game sorts, hashes or counts by where things lie in memory",
                "give each thing an id, and go by that",
            ],
            Self::Drawing => [
                "drawing",
                "drawing changes something that the game's logic reads, such as a cache in a `Cell`",
                "give drawing a cache of its own, or fill the cache in a handler",
            ],
            Self::Unknown => [
                "unknown",
                "unknown, since no experiment settled it",
                "run `why` on that field to see the handler that writes it, and look at what that reads",
            ],
        }
    }

    /// Its name in JSON.
    pub fn label(self) -> &'static str {
        self.texts()[0]
    }

    /// What is wrong.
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
        let ruled_out = self.ruled_out.iter().map(|kind| kind.label()).collect::<Vec<_>>().join(", ");
        let lines = [
            (self.diagnosis.label(), self.diagnosis.cause()),
            ("experiment", &self.experiment),
            ("seen", &self.observed),
            ("ruled out", &ruled_out),
            ("help", self.diagnosis.remedy()),
        ];
        let mut lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
        lines.try_for_each(|(label, text)| write!(f, "\n  {label}: {}", printable(text)))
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
        self.unfinished.iter().try_for_each(|what| write!(f, "\nnot checked: {}", printable(what)))?;
        self.notes.iter().try_for_each(|note| write!(f, "\nnote: {}", printable(note)))
    }
}
