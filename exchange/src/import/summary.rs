//! What an import has chosen and written.

use std::fmt;

use afteraction_core::text::printable;
use serde::Serialize;

use super::options::LogFormat;

/// What an import has written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Imported {
    /// The first tick.
    pub start: u64,
    /// How many ticks there are.
    pub ticks: u64,
    /// How many messages there are.
    pub messages: u64,
    /// Ticks a second.
    pub rate: f64,
    /// The frame or time that became tick 0, if the logs' own count could not be kept.
    pub origin: Option<String>,
    /// How many frames came again, and kept their last version.
    pub repeated_frames: u64,
    /// How many rows of their earlier versions were left out.
    pub replaced_rows: u64,
    /// How each log was read.
    pub logs: Vec<ImportedLog>,
}

/// How one log was read. As text, it is a few lines for a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImportedLog {
    /// Its path.
    pub file: String,
    /// Its format.
    pub format: LogFormat,
    /// The path of its rows within a document.
    pub records: Option<String>,
    /// How many rows it has.
    pub rows: u64,
    /// The column that gave the time, unless that was the row's number or MCAP's log time.
    pub time: Option<String>,
    /// What the time was read as, in words.
    pub unit: String,
    /// The column that gave the type.
    #[serde(rename = "type")]
    pub type_column: Option<String>,
    /// The column that gave the actor.
    pub actor: Option<String>,
    /// Whatever was passed over, renamed or moved.
    pub notes: Vec<String>,
}

impl fmt::Display for ImportedLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (format, untyped) = match self.format {
            LogFormat::Json => ("JSON", "\"row\" for all"),
            LogFormat::Csv => ("CSV", "\"row\" for all"),
            LogFormat::Parquet => ("Parquet", "\"row\" for all"),
            LogFormat::Mcap => ("MCAP", "the topic"),
        };
        let column = |name: &Option<String>| name.as_ref().map(|name| format!("the column {name:?}"));
        write!(f, "{:?}: {format}, {} row{}", self.file, self.rows, if self.rows == 1 { "" } else { "s" })?;
        if let Some(records) = &self.records {
            write!(f, " in {records:?}")?;
        }
        let source = column(&self.time).map(|column| column + ", as ").unwrap_or_default();
        write!(f, "\n  time:  {source}{}", printable(&self.unit))?;
        write!(f, "\n  type:  {}", column(&self.type_column).as_deref().unwrap_or(untyped))?;
        write!(f, "\n  actor: {}", column(&self.actor).as_deref().unwrap_or("none"))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n  note:  {}", printable(note)))
    }
}

/// `1 row`, `2 rows`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
