//! One log: what its columns are for, and its rows as messages.

use std::path::Path;

use afteraction_core::text::join;
use anyhow::{Result, bail};

use super::clock::{self, Candidate, Clock, Timeline};
use super::formats;
use super::input::Input;
use super::locator::Locator;
use super::message::Message;
use super::options::{Column, Import, LogFormat, Repeats};
use super::order::Survey;
use super::roles::{Roles, UNTYPED};
use super::row::{Row, Rows};
use super::sample::Sample;
use super::summary::{ImportedLog, counted};
use crate::ExchangeError;

/// A file whose first rows have been read.
pub(super) struct Sampled {
    input: Input,
    format: LogFormat,
    records: Option<String>,
    pub sample: Sample,
    step: Option<(u32, u32)>,
}

impl Sampled {
    pub fn open(path: &Path, options: &Import) -> Result<Self> {
        let input = Input::open(path)?;
        let format = input.format(options)?;
        let records = formats::find_records(&input, format, options)?;
        let mut rows = formats::open(&input, format, records.as_deref(), options)?;
        let sample = Sample::of(&mut *rows)?;
        Ok(Self { step: rows.facts().step, input, format, records, sample })
    }

    pub fn path(&self) -> &Path {
        &self.input.path
    }

    pub fn is_document(&self) -> bool {
        self.records.is_some()
    }

    pub fn into_log(
        self,
        candidates: Vec<Candidate>,
        timeline: Timeline,
        columns: [&Column; 2],
    ) -> Result<Log> {
        let Self { input, format, records, sample, step } = self;
        let clock = clock::choose(candidates, timeline)?;
        let roles = Roles::find(&sample, clock.column(), columns)?;
        let has_channels = sample.rows[0].channel.is_some();
        Ok(Log { input, format, records, step, has_channels, clock, roles })
    }
}

pub(super) struct Log {
    input: Input,
    format: LogFormat,
    records: Option<String>,
    /// The length of a tick, if the file says it.
    pub step: Option<(u32, u32)>,
    has_channels: bool,
    pub clock: Clock,
    pub roles: Roles,
}

impl Log {
    /// Puts its file's name to an error.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        ExchangeError::in_file(&self.input.path)(error).into()
    }

    /// The path that its time has in the messages, if that is kept.
    pub fn time_field(&self) -> Option<String> {
        let has_types = self.roles.type_column.is_some() || self.has_channels;
        Some(join(if has_types { "*" } else { UNTYPED }, &self.clock.column()?.path()))
    }

    /// `keeps_time` leaves the time's column in the messages.
    pub fn read<'l>(&'l self, index: usize, keeps_time: bool, options: &'l Import) -> Result<Reader<'l>> {
        let rows = formats::open(&self.input, self.format, self.records.as_deref(), options);
        Ok(Reader {
            rows: rows.map_err(|error| self.blame(error))?,
            log: self,
            index,
            options,
            dropped: self.clock.column().filter(|_| !keeps_time),
            clock: self.clock.clone(),
            roles: self.roles.clone(),
            survey: Survey::new(self.clock.timeline),
            last: None,
            untimed: 0,
            rounds: 1,
            round_start: 0,
            has_actors: false,
        })
    }
}

/// One reading of a log, in the file's own order.
pub(super) struct Reader<'l> {
    pub log: &'l Log,
    index: usize,
    options: &'l Import,
    rows: Box<dyn Rows>,
    dropped: Option<&'l Locator>,
    clock: Clock,
    roles: Roles,
    pub survey: Survey,
    /// The moment of the last row that had one.
    last: Option<i128>,
    untimed: u64,
    rounds: u64,
    /// What is added to the moments of the present round.
    round_start: i128,
    pub has_actors: bool,
}

impl Reader<'_> {
    /// Rows before the first time are a preamble, such as a line of settings.
    fn moment_of_untimed(&mut self) -> Result<i128> {
        self.untimed += 1;
        match self.last {
            None if !self.roles.is_own_shape || self.options.fills_time => Ok(self.clock.first),
            Some(last) if self.options.fills_time => Ok(last),
            _ => {
                let name = self.clock.column().map_or("time", |column| &column.name);
                bail!("it has no {name:?}; add one, or give it that of the row before with --fill-time")
            }
        }
    }

    fn moment(&mut self, row: &Row) -> Result<i128> {
        let Some(moment) = self.clock.read(row)? else {
            return Ok(self.round_start + self.moment_of_untimed()?);
        };
        if let Some(last) =
            self.last.filter(|&last| moment < last && self.options.repeats == Some(Repeats::Append))
        {
            let pause = if self.clock.timeline.is_counted() { 1 } else { 1_000_000_000 };
            self.round_start += last + pause - moment;
            self.rounds += 1;
        }
        self.last = Some(moment);
        Ok(self.round_start + moment)
    }

    fn message(&mut self, mut row: Row) -> Result<Message> {
        let moment = self.moment(&row)?;
        if let Some(column) = self.dropped {
            column.remove(&mut row.value);
        } else if self.log.format == LogFormat::Csv {
            self.clock.respell_date(&mut row.value);
        }
        let mut message = self.roles.message(self.index, moment, row)?;
        self.survey.add(&message);
        message.visit = self.survey.visits;
        self.has_actors |= message.actor.is_some();
        Ok(message)
    }

    fn next_message(&mut self) -> Result<Option<Message>> {
        let Some(row) = self.rows.next_row()? else { return Ok(None) };
        let place = row.place;
        self.message(row).map(Some).map_err(|error| error.context(place))
    }

    /// How it has been read, once it has ended.
    pub fn summary(&self, is_sorted: bool) -> ImportedLog {
        let mut notes = self.rows.facts().notes;
        let name = |column: &Option<Locator>| column.as_ref().map(|column| column.name.clone());
        if self.survey.rows == 1
            && self.log.format == LogFormat::Json
            && self.log.clock.timeline == Timeline::Rows
        {
            notes.push(
                "it is one row; if its rows lie within it, name their list or object with --records"
                    .to_owned(),
            );
        }
        if self.untimed > 0 {
            notes.push(format!("{} without a time got that of a neighbour", counted(self.untimed, "row")));
        }
        if is_sorted {
            notes.push(format!(
                "the time goes back {}, so the rows were sorted",
                counted(self.survey.rewinds, "time")
            ));
        }
        if self.rounds > 1 {
            notes.push(format!("its {} rounds follow each other", self.rounds));
        }
        ImportedLog {
            file: self.log.input.path.to_string_lossy().into_owned(),
            format: self.log.format,
            records: self.log.records.clone(),
            rows: self.survey.rows,
            time: name(&self.clock.column().cloned()),
            unit: self.clock.words(),
            type_column: name(&self.roles.type_column),
            actor: name(&self.roles.actor).filter(|_| self.has_actors),
            notes,
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Message>;

    fn next(&mut self) -> Option<Result<Message>> {
        self.next_message().map_err(|error| self.log.blame(error)).transpose()
    }
}
