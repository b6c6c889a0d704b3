//! How a comparison ends, and what it could not look at.

use std::fmt;
use std::ops::Range;

use afteraction_core::text::printable;
use afteraction_store::{Blocks, Recording, ticks_text};

/// How a comparison ends. The later of two is the one that counts for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// Everything was compared, apart from what the rules leave out, and nothing differs.
    #[default]
    Same,
    /// Nothing differs in what could be compared, but something could not.
    Incomplete,
    /// Something differs.
    Different,
}

impl Outcome {
    /// Its name in JSON.
    pub fn label(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Incomplete => "incomplete",
            Self::Different => "different",
        }
    }

    /// What a command exits with: 0, 1 or 3.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Same => 0,
            Self::Different => 1,
            Self::Incomplete => 3,
        }
    }
}

/// Why something could not be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ShortfallKind {
    /// A file has lost it, to damage or with its process.
    Lost,
    /// One side did not record it.
    NotRecorded,
    /// Only one side has it under this name, or as this sort of value.
    Unpaired,
    /// The hashes differ, which a rule or a change of type may explain, and the values are not stored.
    NoValues,
    /// One side is a copy made for others, which has left it out.
    Withheld,
    /// There is nothing that both sides have and that no rule leaves out.
    NothingToCompare,
}

/// Something that was not compared, though no rule leaves it out.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Shortfall {
    /// Why not.
    pub kind: ShortfallKind,
    /// The part or message type, if it concerns one.
    pub name: Option<String>,
    /// From its first tick to after its last, unless it concerns the whole run.
    pub ticks: Option<Range<u64>>,
    /// What is missing, in words.
    pub reason: String,
    /// How to get it compared.
    pub remedy: String,
    /// The commands that the remedy speaks of.
    pub commands: Vec<String>,
}

/// A shortfall of the whole run.
pub fn shortfall(kind: ShortfallKind, reason: impl Into<String>, remedy: impl Into<String>) -> Shortfall {
    Shortfall {
        kind,
        name: None,
        ticks: None,
        reason: reason.into(),
        remedy: remedy.into(),
        commands: Vec::new(),
    }
}

impl Shortfall {
    pub(crate) fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    pub(crate) fn during(self, ticks: Range<u64>) -> Self {
        Self { ticks: Some(ticks), ..self }
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not compared: {}\n  help: {}", printable(&self.reason), printable(&self.remedy))?;
        self.commands.iter().try_for_each(|command| write!(f, "\n    {}", printable(command)))
    }
}

/// What a file has lost, in its own ticks. `label` stands for it in the text.
pub fn lost_data(recording: &Recording, label: &str) -> Vec<Shortfall> {
    const ANOTHER_COPY: &str = "get an intact copy, or `clip` the ticks that are whole and compare those";
    let lost =
        |what: String, remedy| shortfall(ShortfallKind::Lost, format!("{label} has lost {what}"), remedy);
    let gaps: Vec<Range<u64>> = recording.gaps().collect();
    let mut shortfalls: Vec<Shortfall> = gaps
        .iter()
        .map(|gap| lost(format!("{} to damage", ticks_text(gap)), ANOTHER_COPY).during(gap.clone()))
        .collect();
    for loss in recording.losses().iter().filter(|loss| !gaps.contains(&loss.ticks)) {
        let remedy = "get an intact copy, or compare the one that `recover` writes without the damaged block";
        shortfalls.push(lost(loss.to_string(), remedy).during(loss.ticks.clone()));
    }
    let start = recording.start();
    let is_start_lost =
        recording.losses().iter().any(|loss| loss.what == "keyframe" && loss.ticks.start == start);
    let has_state = !recording.header().parts.is_empty();
    if has_state && recording.keyframes().next() != Some(start) && !is_start_lost {
        shortfalls.push(lost(format!("its first state, at tick {start}"), ANOTHER_COPY).during(start..start));
    }
    if recording.has_lost_end() {
        let end = recording.end();
        let remedy = "if its process died, put the .tail file beside it; `clip` makes a recording of just the ticks that are there";
        shortfalls.push(lost(format!("its end, and stops at tick {end}"), remedy).during(end..end));
    }
    shortfalls
}
