//! What every format is read into.

use std::fmt;
use std::rc::Rc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::content::Content;

/// Where a row stands in its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Place {
    Line(u64),
    /// A document may have all its rows in one line.
    Item {
        line: u64,
        number: u64,
    },
    Row(u64),
    Message(u64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Item { line, number } => write!(f, "line {line}, item {number} of the list"),
            Self::Row(number) => write!(f, "row {number}"),
            Self::Message(number) => write!(f, "message {number}"),
        }
    }
}

pub(super) struct Row {
    pub place: Place,
    /// In the form of [`logged`](crate::logged).
    pub value: Content,
    /// Where the format has them beside the value: the channel's name, and the time in nanoseconds.
    pub channel: Option<(Rc<str>, u64)>,
}

/// What a file has said apart from its rows.
#[derive(Default)]
pub(super) struct Facts {
    /// The length of a tick in one of our exports, as seconds over ticks.
    pub step: Option<(u32, u32)>,
    pub notes: Vec<String>,
}

pub(super) trait Rows {
    fn next_row(&mut self) -> Result<Option<Row>>;

    /// Those of the rows so far.
    fn facts(&self) -> Facts;
}
