//! Makes a log-only recording from other programs' logs, so that they can use `diff` and the viewer.
//!
//! The first rows of a log say what its columns are for. It is then written as it is read. Only if it turns out to
//! be out of order, or on another scale than its start suggested, is it read a second time.

mod clock;
mod formats;
mod input;
mod locator;
mod log;
mod logs;
mod message;
mod options;
mod order;
mod packing;
mod roles;
mod row;
mod sample;
mod scale;
mod summary;
mod writer;

use std::cell::Cell;
use std::path::Path;

use afteraction_store::Destination;
use anyhow::{Context, Result};
use log::{Log, Reader};
use message::{Message, Messages};
pub use options::{Column, DateOrder, Import, LogFormat, Repeats, TimeUnit};
use order::{Mending, Replaced};
use scale::Scale;
pub use summary::{Imported, ImportedLog};
use writer::LogWriter;

use crate::ExchangeError;

impl Import {
    /// Imports one log, from stdin if the path is `-`.
    ///
    /// # Errors
    /// If a row cannot be read, or the log can be read in two ways. Nothing is written then.
    pub fn run(&self, log: &Path, destination: &Destination) -> Result<Imported, ExchangeError> {
        self.merge(&[log], destination)
    }

    /// Imports several logs as one recording, in the order of their times.
    pub fn merge(
        &self,
        logs: &[impl AsRef<Path>],
        destination: &Destination,
    ) -> Result<Imported, ExchangeError> {
        let paths: Vec<&Path> = logs.iter().map(AsRef::as_ref).collect();
        let first = paths.first().ok_or(ExchangeError::Unsupported("there is no log to import; name one"))?;
        let destination = paths.iter().fold(destination.clone(), |destination, &path| {
            destination.apart_from(if path == "-" { Path::new("/dev/stdin") } else { path })
        });
        destination.check()?;
        let import =
            || Job { logs: &logs::open(&paths, self)?, options: self, destination: &destination }.run();
        import().map_err(ExchangeError::in_file(first))
    }
}

struct Job<'j> {
    logs: &'j [Log],
    options: &'j Import,
    destination: &'j Destination,
}

impl<'j> Job<'j> {
    fn scale(&self, moments: impl Iterator<Item = i128> + Clone, rows: u64) -> Scale {
        let stated =
            self.logs.iter().find_map(|log| log.step).filter(|&(seconds, ticks)| seconds > 0 && ticks > 0);
        let step = self.options.rate.map(|rate| (1, rate.get())).or(stated);
        let (first, last) = (moments.clone().min().unwrap_or(0), moments.max().unwrap_or(0));
        Scale::new(self.logs[0].clock.timeline, first..=last, rows, step)
    }

    fn keeps_time(&self, scale: Scale) -> bool {
        !scale.is_exact() || self.options.repeats == Some(Repeats::Append)
    }

    fn readers(&self, scale: Scale) -> Result<Vec<Reader<'j>>> {
        self.logs
            .iter()
            .enumerate()
            .map(|(index, log)| log.read(index, self.keeps_time(scale), self.options))
            .collect()
    }

    fn writer(&self, scale: Scale, first: &Message) -> Result<LogWriter> {
        let time_fields = self.logs.iter().filter(|_| self.keeps_time(scale)).filter_map(Log::time_field);
        LogWriter::create(self.destination, self.options, scale, first.moment, time_fields.collect())
    }

    fn write(&self, writer: &mut Option<LogWriter>, scale: Scale, message: Message) -> Result<()> {
        let (log, place) = (&self.logs[message.log], message.place);
        let add = || match writer {
            Some(writer) => writer.add(message),
            none => none.insert(self.writer(scale, &message)?).add(message),
        };
        add().map_err(|error| log.blame(error.context(place)))
    }

    /// Reads everything, and writes for as long as that could be the right recording.
    ///
    /// An error of writing is handed back, since it may come from the disorder that a second reading mends.
    fn first_reading(&self, readers: &mut [Reader<'j>], scale: Scale) -> Result<Result<Option<LogWriter>>> {
        let streams = readers.iter_mut().map(|reader| Box::new(reader) as Messages<'_>);
        let mut written = Some(Ok(None));
        let mut first = None;
        let mut last = i128::MIN;
        for (message, rows) in order::merge(streams.collect()).zip(1..) {
            let message = message?;
            let first = *first.get_or_insert(message.moment);
            let is_new_time = message.moment != last && !scale.timeline.is_counted();
            if message.moment < last
                || (is_new_time || rows == 1)
                    && self.scale([first, message.moment].into_iter(), rows) != scale
            {
                written = None;
            }
            last = message.moment;
            if let Some(Ok(writer)) = &mut written
                && let Err(error) = self.write(writer, scale, message)
            {
                written = Some(Err(error));
            }
        }
        Ok(written.unwrap_or(Ok(None)))
    }

    fn second_reading(
        &self,
        mendings: &[Mending],
        scale: Scale,
        replaced: &Cell<Replaced>,
    ) -> Result<Option<LogWriter>> {
        let mut streams: Vec<Messages<'_>> = Vec::new();
        for (reader, &mending) in self.readers(scale)?.into_iter().zip(mendings) {
            streams.push(match mending {
                Mending::None => Box::new(reader),
                Mending::Sort => order::sorted(Box::new(reader))?,
                Mending::LastVersions { splits_doubled } => {
                    order::last_versions(order::sorted(Box::new(reader))?, splits_doubled, replaced)
                }
            });
        }
        let mut writer = None;
        order::merge(streams).try_for_each(|message| self.write(&mut writer, scale, message?))?;
        Ok(writer)
    }

    fn run(&self) -> Result<Imported> {
        let guessed = self.scale(self.logs.iter().map(|log| log.clock.first).min().into_iter(), 0);
        let mut readers = self.readers(guessed)?;
        let written = self.first_reading(&mut readers, guessed)?;

        let mut mendings = Vec::new();
        for Reader { survey, log, has_actors, .. } in &mut readers {
            mendings.push(
                survey
                    .verdict(self.options.repeats, log.roles.has_events, *has_actors)
                    .map_err(|error| log.blame(error))?,
            );
        }
        let moments = readers
            .iter()
            .flat_map(|reader| &reader.survey.moments)
            .flat_map(|moments| [*moments.start(), *moments.end()]);
        let scale = self.scale(moments, readers.iter().map(|reader| reader.survey.rows).sum());
        let is_right = scale == guessed && mendings.iter().all(|&mending| mending == Mending::None);
        let replaced = Cell::default();
        let first_try = Some(written).filter(|_| is_right).transpose()?.flatten();
        let writer = match first_try {
            Some(writer) => writer,
            None => self
                .second_reading(&mendings, scale, &replaced)?
                .context("it has changed while it was read; try again")?,
        };

        let (ticks, messages) = writer.finish()?;
        let logs =
            readers.iter().zip(mendings).map(|(reader, mending)| reader.summary(mending == Mending::Sort));
        Ok(Imported {
            start: ticks.start,
            ticks: ticks.end - ticks.start,
            messages,
            rate: f64::from(scale.step.1) / f64::from(scale.step.0),
            origin: scale.origin.map(|origin| scale.timeline.text(origin)),
            repeated_frames: replaced.get().frames,
            replaced_rows: replaced.get().rows,
            logs: logs.collect(),
        })
    }
}
