//! What the comparer asks of each side, be that a file or a game that is running.

use std::ops::Range;

use afteraction_core::value::{Columns, Kinds, Path, TypeFacts};
use afteraction_format::{Header, Subject, TickBlock};
use afteraction_store::Recording;

use crate::Result;

/// Where a part's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The side has it after every tick that is hashed.
    EveryTick,
    /// The side happens to have a keyframe here.
    Keyframe,
}

/// A part of the state at one moment.
pub struct PartValue<'r> {
    /// Its columns and row; none for a dormant component.
    pub value: Option<(&'r mut Columns, usize)>,
    /// Where it comes from.
    pub source: Source,
}

/// The course of one field over some ticks.
pub struct FieldSum {
    /// Its path, by the side's own names.
    pub path: Path,
    /// What it has held.
    pub kinds: Kinds,
    /// Equal for equal courses.
    pub sum: u32,
}

/// One side of a comparison. Ticks are its own, and a part is its index in the header.
pub trait Run {
    /// Its parts, its message types, and what it leaves out.
    fn header(&self) -> &Header;
    /// Its file. A run without one is a game, of which only the latest tick can be asked.
    fn recording(&self) -> Option<&Recording>;
    /// A block that has a tick, with all its values decoded.
    fn block(&mut self, tick: u64) -> Result<TickBlock>;
    /// Hash 2 of a part after a tick, if the part has a hash table.
    fn order_free_hash(&mut self, part: usize, tick: u64) -> Result<Option<u32>>;
    /// A part when so many ticks had run, if the side has its value.
    fn part(&mut self, part: usize, state_tick: u64) -> Result<Option<PartValue<'_>>>;
    /// The shortest stretch around a tick for which it has digests.
    fn window(&mut self, tick: u64) -> Result<Option<Range<u64>>>;
    /// Each field of a part over some ticks, if those are whole windows.
    fn digests(&mut self, part: usize, ticks: Range<u64>) -> Result<Option<Vec<FieldSum>>>;
    /// The fields of a part that a game has changed in its latest tick. A file cannot tell.
    fn changed_fields(&self, _part: usize) -> Vec<Path> {
        Vec::new()
    }
    /// What a game can tell of a type from values that it has just given. A file has its facts stored.
    fn facts(&mut self, _subject: Subject, _values: &Columns) -> TypeFacts {
        TypeFacts::default()
    }
}

/// A and B.
pub type Runs<'r> = [&'r mut dyn Run; 2];
