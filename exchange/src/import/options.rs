//! What a user can say of a log, in place of what is found by looking at it.

use std::num::NonZeroU32;

use serde::Serialize;

use crate::{DecimalMark, TextEncoding};

/// Makes a log-only recording from other programs' logs. By default, all is found from the logs themselves.
#[derive(Clone, Debug)]
pub struct Import {
    /// Ticks a second. By default 60, or fewer for a sparse log of many days.
    pub rate: Option<NonZeroU32>,
    /// The game's name.
    pub game: String,
    /// The game's version.
    pub game_version: String,
    /// The encoding of text.
    pub encoding: TextEncoding,
    /// The format.
    pub format: Option<LogFormat>,
    /// The path of the list of rows within a JSON document.
    pub records: Option<String>,
    /// The column that gives the time. With none, a row's number is its tick.
    pub time: Column,
    /// What the numbers in that column count.
    pub unit: Option<TimeUnit>,
    /// How to read a date such as `01/02/2024`.
    pub date_order: Option<DateOrder>,
    /// Gives a row without a time that of the row before, where it would be an error.
    pub fills_time: bool,
    /// The column that gives a message's type. With none, all are of the type `row`.
    pub type_column: Column,
    /// The column that names a message's actor.
    pub actor: Column,
    /// What it means when the time goes back.
    pub repeats: Option<Repeats>,
    /// What stands before the decimals in CSV.
    pub decimal: Option<DecimalMark>,
    /// The topics of an MCAP file to leave out.
    pub skipped_topics: Vec<String>,
}

impl Default for Import {
    fn default() -> Self {
        Self {
            rate: None,
            game: "imported".to_owned(),
            game_version: String::new(),
            encoding: TextEncoding::default(),
            format: None,
            records: None,
            time: Column::Auto,
            unit: None,
            date_order: None,
            fills_time: false,
            type_column: Column::Auto,
            actor: Column::Auto,
            repeats: None,
            decimal: None,
            skipped_topics: Vec::new(),
        }
    }
}

/// Which column of a log has some role.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Column {
    /// It is found by its name and values.
    #[default]
    Auto,
    /// No column has it.
    None,
    /// The one with this name or dotted path, in any letter case.
    Named(String),
}

/// The format of a log, which may also be compressed with gzip or zstd.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LogFormat {
    /// JSON Lines, an array or a document.
    Json,
    /// A table with commas, semicolons, tabs or bars.
    Csv,
    /// Apache Parquet.
    Parquet,
    /// MCAP with JSON, ROS 2 or protobuf messages.
    Mcap,
}

/// What the numbers in a log's time column count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum TimeUnit {
    Frames,
    /// As a spreadsheet stores a date: days from the end of 1899.
    SerialDays,
    Hours,
    Minutes,
    Seconds,
    Milliseconds,
    Microseconds,
    Nanoseconds,
}

/// How to read a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// As the first of February.
    DayFirst,
    /// As the second of January.
    MonthFirst,
}

/// What it means when a log's time goes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Repeats {
    /// A rollback: a frame that comes again replaces what it held.
    Last,
    /// The rows are out of order, and all are kept.
    Keep,
    /// A new round, which follows the one before.
    Append,
}
