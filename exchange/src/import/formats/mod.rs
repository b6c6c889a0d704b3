//! A reader of rows for each format.

mod csv;
mod json;
#[cfg(feature = "mcap")]
mod mcap;
#[cfg(feature = "parquet")]
mod parquet;

use anyhow::{Result, bail};

use super::input::Input;
use super::options::{Import, LogFormat};
use super::row::Rows;

/// The path of the list of rows, if the log is a document.
pub(super) fn find_records(input: &Input, format: LogFormat, options: &Import) -> Result<Option<String>> {
    match format {
        LogFormat::Json if options.records.is_none() => json::only_list(input, options),
        LogFormat::Json => Ok(options.records.clone()),
        _ => Ok(None),
    }
}

pub(super) fn open(
    input: &Input,
    format: LogFormat,
    records: Option<&str>,
    options: &Import,
) -> Result<Box<dyn Rows>> {
    Ok(match format {
        LogFormat::Json => Box::new(json::JsonRows::open(input, records, options)?),
        LogFormat::Csv => Box::new(csv::CsvRows::open(input, options)?),
        #[cfg(feature = "parquet")]
        LogFormat::Parquet => Box::new(parquet::ParquetRows::open(input)?),
        #[cfg(feature = "mcap")]
        LogFormat::Mcap => Box::new(mcap::McapRows::open(input, options)?),
        #[allow(unreachable_patterns, reason = "it depends on the features")]
        _ => {
            let feature = if format == LogFormat::Mcap { "mcap" } else { "parquet" };
            bail!(
                "this build cannot read .{feature}; use the `afteraction` program, or the feature `{feature}`"
            )
        }
    })
}
