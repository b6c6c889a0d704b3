//! `import`: a log-only recording from other programs' logs.

use std::fmt::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use afteraction_exchange::{Column, DateOrder, DecimalMark, Import, Imported, LogFormat, Repeats, TimeUnit};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::output::{Outcome, Output, Result, counted};

const FORMATS: &[(&str, LogFormat)] = &[("json", LogFormat::Json), ("csv", LogFormat::Csv)];
const UNITS: &[(&str, TimeUnit)] = &[
    ("frames", TimeUnit::Frames),
    ("serial", TimeUnit::SerialDays),
    ("h", TimeUnit::Hours),
    ("min", TimeUnit::Minutes),
    ("s", TimeUnit::Seconds),
    ("ms", TimeUnit::Milliseconds),
    ("us", TimeUnit::Microseconds),
    ("ns", TimeUnit::Nanoseconds),
];
const DATE_ORDERS: &[(&str, DateOrder)] = &[("dmy", DateOrder::DayFirst), ("mdy", DateOrder::MonthFirst)];
const REPEATS: &[(&str, Repeats)] =
    &[("last", Repeats::Last), ("keep", Repeats::Keep), ("append", Repeats::Append)];
const MARKS: &[(&str, DecimalMark)] = &[("point", DecimalMark::Point), ("comma", DecimalMark::Comma)];

fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name))
        .map(|given| choices.iter().find(|(name, _)| *name == given).expect("clap has checked it").1)
}

fn column(name: Option<String>) -> Column {
    match name {
        None => Column::Auto,
        Some(name) if name == "none" => Column::None,
        Some(name) => Column::Named(name),
    }
}

#[derive(clap::Args)]
pub(crate) struct ImportLog {
    /// JSON Lines, JSON, CSV, Parquet or MCAP, also as .gz or .zst, or - for stdin. Several are merged by time.
    #[arg(required = true, value_name = "LOG")]
    logs: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The column that names the actor, or `none`
    #[arg(long, value_name = "COLUMN")]
    actor: Option<String>,
    /// The column that gives the type, or `none`
    #[arg(long = "type", value_name = "COLUMN")]
    type_column: Option<String>,
    /// The column that gives the time, or `none` to count rows
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// What the time's numbers count
    #[arg(long, value_parser = one_of(UNITS))]
    unit: Option<TimeUnit>,
    /// Ticks a second, as a whole number [default: 60]
    #[arg(long, value_name = "N")]
    rate: Option<NonZeroU32>,
    /// The list of rows within a JSON document
    #[arg(long, value_name = "PATH")]
    records: Option<String>,
    /// Where the time goes back: keep each frame's last version, keep and sort all rows, or append a new round
    #[arg(long, value_name = "HOW", value_parser = one_of(REPEATS))]
    repeats: Option<Repeats>,
    /// Give a row without a time that of the row before
    #[arg(long)]
    fill_time: bool,
    /// How to read a date such as 01/02/2024
    #[arg(long, value_name = "ORDER", value_parser = one_of(DATE_ORDERS))]
    date_order: Option<DateOrder>,
    /// What stands before the decimals in CSV
    #[arg(long, value_name = "MARK", value_parser = one_of(MARKS))]
    decimal: Option<DecimalMark>,
    /// The format of a text file
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<LogFormat>,
    /// Leave out a topic of an MCAP file; repeatable
    #[arg(long, value_name = "TOPIC")]
    skip_topic: Vec<String>,
    /// The game's name
    #[arg(long, value_name = "NAME", default_value = "imported")]
    game: String,
    /// The game's version
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    game_version: String,
}

fn summary(imported: &Imported, file: &std::path::Path) -> Result<String> {
    let mut text = String::new();
    imported.logs.iter().try_for_each(|log| writeln!(text, "{log}"))?;
    if imported.repeated_frames > 0 {
        let (frames, rows) =
            (counted(imported.repeated_frames, "frame"), counted(imported.replaced_rows, "row"));
        writeln!(text, "{frames} came again after a rollback, and the last version of each replaced {rows}")?;
    }
    match imported.rate {
        ..=1.0 => write!(text, "a tick is {} s", imported.rate.recip().round())?,
        rate => write!(text, "a tick is 1/{rate} s")?,
    }
    if let Some(origin) = &imported.origin {
        write!(text, ", and tick 0 is {origin}")?;
    }
    let (messages, ticks) = (counted(imported.messages, "message"), counted(imported.ticks, "tick"));
    Ok(format!("{text}\nimported {messages} in {ticks} to {file:?}"))
}

impl ImportLog {
    pub fn run(self, output: Output) -> Result {
        let import = Import {
            rate: self.rate,
            game: self.game,
            game_version: self.game_version,
            encoding: output.encoding,
            format: self.format,
            records: self.records,
            time: column(self.time),
            unit: self.unit,
            date_order: self.date_order,
            fills_time: self.fill_time,
            type_column: column(self.type_column),
            actor: column(self.actor),
            repeats: self.repeats,
            decimal: self.decimal,
            skipped_topics: self.skip_topic,
        };
        let imported = import.merge(&self.logs, &output.destination(&self.output))?;
        output.print(summary(&imported, &self.output)?, imported).map(|()| Outcome::Same)
    }
}
