//! Gives each row of a log its moment: a frame, or a time in nanoseconds.

mod choice;
mod dates;
mod names;
mod reading;

use afteraction_core::Value;
use afteraction_core::value::ValueTools;
use anyhow::{Context, Result};
pub(super) use choice::{Candidate, candidates, choose};
use dates::DAY_NS;
pub(super) use names::{is_about_time, is_time_name, words};
use reading::{LONGEST_RUN_NS, Reading};

use super::locator::Locator;
use super::row::Row;
use crate::content::Content;

/// What moments are counted from. Logs can be merged only on the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timeline {
    Frames,
    /// Nanoseconds since the run began.
    Run,
    /// Nanoseconds since 1970.
    Calendar,
    Rows,
}

impl Timeline {
    pub fn is_counted(self) -> bool {
        matches!(self, Self::Frames | Self::Rows)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Frames => "frames",
            Self::Run => "time since its start",
            Self::Calendar => "dates or time since 1970",
            Self::Rows => "nothing but its rows",
        }
    }

    /// A moment for a person.
    pub fn text(self, moment: i128) -> String {
        match self {
            Self::Frames | Self::Rows => format!("frame {moment}"),
            Self::Calendar if let Ok(time) = jiff::Timestamp::from_nanosecond(moment) => time.to_string(),
            _ => format!("{} s", moment as f64 / 1e9),
        }
    }
}

/// A column of dates without times.
#[derive(Clone)]
struct Day {
    column: Locator,
    reading: Reading,
}

#[derive(Clone)]
enum Source {
    RowNumber,
    /// The time that the format stores beside a message.
    Channel,
    Column {
        column: Locator,
        reading: Reading,
        /// Where a time of day has its date.
        day: Option<Box<Day>>,
    },
}

#[derive(Clone)]
pub(super) struct Clock {
    source: Source,
    pub timeline: Timeline,
    /// The moment of the first row that has one.
    pub first: i128,
    /// The last moment, or the number of rows.
    last: i128,
    /// The days by which a time of day has wrapped, in nanoseconds.
    wrapped_ns: i128,
}

impl Clock {
    fn new(source: Source) -> Self {
        let timeline = match source {
            Source::RowNumber => Timeline::Rows,
            Source::Column { reading: Reading::Frames, .. } => Timeline::Frames,
            Source::Column { reading: Reading::Date(_) | Reading::SerialDays, .. } => Timeline::Calendar,
            _ => Timeline::Run,
        };
        Self { source, timeline, first: 0, last: 0, wrapped_ns: 0 }
    }

    /// Takes in the first moment of a sample, and a typical one.
    fn start_from(&mut self, first: Option<i128>, typical: Option<i128>) {
        self.first = first.unwrap_or(0);
        if self.timeline == Timeline::Run && typical >= Some(LONGEST_RUN_NS) {
            self.timeline = Timeline::Calendar;
        }
    }

    pub fn column(&self) -> Option<&Locator> {
        if let Source::Column { column, .. } = &self.source { Some(column) } else { None }
    }

    /// What it reads the time as.
    pub fn words(&self) -> String {
        let since = if self.timeline == Timeline::Calendar { " since 1970" } else { "" };
        match &self.source {
            Source::RowNumber => "the row's number".to_owned(),
            Source::Channel => "the log time".to_owned(),
            Source::Column { day: Some(day), .. } => {
                format!("times of day, with {:?} as {}", day.column.name, day.reading.words())
            }
            Source::Column { reading: reading @ Reading::Number(_), .. } => {
                format!("{}{since}", reading.words())
            }
            Source::Column { reading, .. } => reading.words().to_owned(),
        }
    }

    /// The moment of the next row, unless its cell is empty.
    #[inline]
    pub fn read(&mut self, row: &Row) -> Result<Option<i128>> {
        let read = |column: &Locator, reading: Reading| {
            let Some(value) = column.get(&row.value) else { return Ok(None) };
            reading.moment(value).map(Some).with_context(|| {
                let wanted = if reading == Reading::Frames { "a whole number" } else { reading.words() };
                format!(
                    "{} in {:?} cannot be read as {wanted}; correct it, or remove the row",
                    value.brief(),
                    column.name
                )
            })
        };
        match &self.source {
            Source::RowNumber => {
                self.last += 1;
                Ok(Some(self.last - 1))
            }
            Source::Channel => Ok(row.channel.as_ref().map(|(_, time_ns)| i128::from(*time_ns))),
            Source::Column { column, reading, day: Some(day) } => {
                Ok(read(column, *reading)?.zip(read(&day.column, day.reading)?).map(|(time, day)| day + time))
            }
            Source::Column { column, reading: Reading::Elapsed, day: None } => {
                let Some(time) = read(column, Reading::Elapsed)? else { return Ok(None) };
                let has_passed_midnight = self.last < DAY_NS && self.last - time > DAY_NS / 2;
                self.wrapped_ns += if has_passed_midnight { DAY_NS } else { 0 };
                self.last = time;
                Ok(Some(self.wrapped_ns + time))
            }
            Source::Column { column, reading, day: None } => read(column, *reading),
        }
    }

    /// Writes a row's date as ISO 8601, so that a table is the same however a spreadsheet has spelt it.
    pub fn respell_date(&self, row: &mut Content) {
        let (column, reading) = match &self.source {
            Source::Column { day: Some(day), .. } => (&day.column, day.reading),
            Source::Column { column, reading, .. } => (column, *reading),
            _ => return,
        };
        if let Some(written) = column.get(row).and_then(|value| reading.date(value)) {
            column.set(row, Value::Str(written.standard()));
        }
    }
}
