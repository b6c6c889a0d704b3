//! Messages for jq, spreadsheets, DuckDB, Spark and Foxglove.

mod csv;
mod kinds;
#[cfg(feature = "mcap")]
mod mcap;
#[cfg(feature = "parquet")]
mod parquet;
mod records;
mod table;

use std::io::{BufWriter, Write};

use afteraction_store::{Destination, Recording, ReplayError};
use records::Records;

#[cfg(feature = "mcap")]
pub(crate) use self::mcap::STEP_KEY;
use crate::{ExchangeError, Selection, json};

fn write_lines(records: &Records<'_>, out: &mut (impl Write + Send)) -> anyhow::Result<u64> {
    records.for_each(|record| Ok(writeln!(out, "{}", json::line(&record)?)?))
}

/// Writes messages in the format that the file's name ends in: `.jsonl`, `.csv`, `.parquet` or `.mcap`.
///
/// `progress` is told the tick of each. Returns how many there are.
pub fn export(
    recording: &Recording,
    selection: &Selection,
    destination: &Destination,
    progress: impl Fn(u64),
) -> Result<u64, ExchangeError> {
    let path = destination.path();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let refuse = |problem| Err(ExchangeError::Invalid { path: path.to_owned(), problem });
    let write = match &*extension {
        "jsonl" | "ndjson" => write_lines,
        "csv" => csv::write,
        #[cfg(feature = "parquet")]
        "parquet" => parquet::write,
        #[cfg(feature = "mcap")]
        "mcap" => mcap::write,
        other if ["parquet", "mcap"].contains(&other) => {
            return refuse(format!(
                "this build cannot write .{other}; use the `afteraction` program, or the feature `{other}`"
            ));
        }
        _ => return refuse("that names no format; end it in .jsonl, .csv, .parquet or .mcap".to_owned()),
    };
    let mut file = BufWriter::new(destination.create()?);
    let records = Records { recording, selection, progress: &progress };
    let count = write(&records, &mut file).map_err(ExchangeError::in_file(path))?;
    let unwritable =
        |cause: std::io::Error| ReplayError::Write { path: path.to_owned(), cause: cause.into() };
    file.into_inner().map_err(|error| unwritable(error.into_error()))?.keep()?;
    Ok(count)
}
