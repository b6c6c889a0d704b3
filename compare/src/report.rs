//! What a comparison found.

use std::ops::Range;
use std::time::Duration;

use afteraction_core::Value;

use crate::{Outcome, Shortfall};

/// How two recordings differ. It displays as a report of bounded length.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiffReport {
    /// Differences of game, version, platform, seed, setup and assets. Alone, they leave two runs the same.
    pub context: Vec<ContextChange>,
    /// Differences of type definitions, each once.
    pub type_changes: Vec<TypeChange>,
    /// The earliest difference of behaviour.
    pub first: Option<Difference>,
    /// The earliest difference in a message, where [`first`](Self::first) is of something else.
    pub first_message: Option<Difference>,
    /// Messages only in B.
    pub added: u64,
    /// Messages only in A.
    pub removed: u64,
    /// Messages whose values differ.
    pub changed: u64,
    /// Messages that have moved within their tick.
    pub reordered: u64,
    /// All differences by type and field, the earliest first.
    pub summary: Vec<Tally>,
    /// The ticks of A and of B, each in its own count.
    pub ticks: [Range<u64>; 2],
    /// How many ticks both hold.
    pub ticks_compared: u64,
    /// How many ticks later B was taken to be. All other ticks here are A's.
    pub shift: i64,
    /// The actors that were paired under other names or ids, each as A's and B's.
    pub actor_pairs: Vec<[String; 2]>,
    /// How many differences fall in each of some equal stretches, from the earlier start to the later end.
    pub timeline: Vec<u64>,
    /// What could not be compared, and how to get it compared.
    pub incomplete: Vec<Shortfall>,
    /// What was left out because the user chose so, when recording or by a rule.
    pub notes: Vec<String>,
    /// Rules that matched nothing.
    pub warnings: Vec<String>,
}

impl DiffReport {
    /// How the comparison ended. A change of type alone makes two recordings different.
    pub fn outcome(&self) -> Outcome {
        if self.first.is_some() || !self.type_changes.is_empty() {
            Outcome::Different
        } else if self.incomplete.is_empty() {
            Outcome::Same
        } else {
            Outcome::Incomplete
        }
    }

    /// Whether everything was compared, and behaviour and types are the same within the rules.
    pub fn is_same(&self) -> bool {
        self.outcome() == Outcome::Same
    }
}

/// A difference in what was run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContextChange {
    /// Such as `seed` or `setup.speed`.
    pub what: String,
    /// Its value in A.
    pub a: String,
    /// Its value in B.
    pub b: String,
}

/// A type, part or field that one side lacks or stores as something else.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TypeChange {
    /// The message type or part.
    pub type_name: String,
    /// The field, or none for the type as a whole.
    pub field: Option<String>,
    /// What it is in A, such as `f32`; none if it was added.
    pub a: Option<String>,
    /// What it is in B; none if it was removed.
    pub b: Option<String>,
}

/// In what way something differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DifferenceKind {
    /// A message has other values.
    Changed,
    /// A message is only in B.
    Added,
    /// A message is only in A.
    Removed,
    /// A message has moved within its tick.
    Reordered,
    /// A part has other values after a tick, or at a keyframe that both have.
    State,
    /// A part has another hash after a tick.
    Hash,
    /// The recordings start or end at other ticks.
    Length,
    /// An external returned something else, or was asked on one side only.
    External,
    /// The game died on one side only, or in another way.
    Crash,
}

impl DifferenceKind {
    /// Its name in reports and JSON.
    pub fn label(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Reordered => "reordered",
            Self::State => "state",
            Self::Hash => "hash",
            Self::Length => "length",
            Self::External => "external",
            Self::Crash => "crash",
        }
    }
}

/// One difference, in full.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// In what way it differs.
    pub kind: DifferenceKind,
    /// The tick of the message, hash or keyframe.
    pub tick: u64,
    /// Set if the state was not compared in the ticks before: it may have differed from this one on.
    pub since: Option<u64>,
    /// Set if the files cannot tell in which tick it began: that is then from `tick` up to this one.
    pub until: Option<u64>,
    /// For the state, how many ticks had run, which is what a seek takes to show it.
    pub state_tick: Option<u64>,
    /// The simulation time at the start of `tick`.
    pub time: Duration,
    /// The message type or part.
    pub type_name: String,
    /// The stable name, or else the id, of the actor concerned.
    pub actor: Option<String>,
    /// The fields that differ, at most 64. An unpaired message is one entry without a path, and
    /// a field that only a digest names has neither value.
    pub fields: Vec<afteraction_core::FieldDifference>,
    /// Where digests leave the field open: those that differ soon after, of which at least one differs here.
    pub candidates: Vec<String>,
    /// The messages that led to it, the nearest first, back to an input, a timer or the tick itself.
    /// What a young actor did in its own tick handler is followed on through its spawning.
    pub causes: Vec<Cause>,
    /// The latest tag at or before it, and any others of the same tick.
    pub tags: Vec<afteraction_format::Tag>,
    /// Who sent the message.
    pub sender: Option<String>,
}

/// A message in a chain of causes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// Its tick.
    pub tick: u64,
    /// Its sequence number.
    pub seq: u64,
    /// The name of its type.
    pub type_name: String,
    /// The actor that it is about.
    pub actor: Option<String>,
    /// Who sent it.
    pub sender: String,
    /// Its value.
    pub value: Value,
}

/// All differences of one kind in one type and field.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// In what way they differ.
    pub kind: DifferenceKind,
    /// The message type or part.
    pub type_name: String,
    /// The field, with `*` for all but the first items of a list. Empty for the value as a whole.
    pub field: String,
    /// How many there are.
    pub count: u64,
    /// The tick of the first.
    pub first_tick: u64,
    /// The actor of the first.
    pub first_actor: Option<String>,
    /// The largest distance between two numbers.
    pub largest: Option<f64>,
}
