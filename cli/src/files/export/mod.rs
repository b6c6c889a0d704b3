//! `export`: messages for jq, spreadsheets, DuckDB, Spark and Foxglove.

mod csv;
#[cfg(feature = "mcap")]
mod mcap;
#[cfg(feature = "parquet")]
mod parquet;
mod table;

use std::io::{BufWriter, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use afteraction_store::{NewFile, Recording};
use anyhow::{Context, bail};
use serde_json::json;

use super::selection::{Record, Selection};
use crate::output::{Outcome, Output, Result, check_distinct, counted, json_line};
use crate::progress::Progress;

#[derive(clap::Args)]
pub(crate) struct Export {
    /// The recording
    file: PathBuf,
    /// The file to write: NAME.jsonl, .csv, .parquet or .mcap
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    selection: Selection,
}

/// The selected messages. A format that states its schema first reads them twice.
struct Records<'a> {
    recording: &'a Recording,
    selection: &'a Selection,
}

impl Records<'_> {
    /// Returns how many there are.
    fn for_each(&self, mut visit: impl FnMut(Record) -> Result<()>) -> Result<u64> {
        let (mut count, progress) = (0, Progress::ticks(self.recording.start()..self.recording.end()));
        self.selection.for_each(self.recording, |record| {
            count += 1;
            progress.reach(record.tick);
            visit(record).map(ControlFlow::Continue)
        })?;
        Ok(count)
    }
}

fn write_lines(records: &Records<'_>, out: &mut (impl Write + Send)) -> Result<u64> {
    records.for_each(|record| Ok(writeln!(out, "{}", json_line(&record)?)?))
}

impl Export {
    pub fn run(self, output: Output) -> Result {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let write = match &*extension {
            "jsonl" | "ndjson" => write_lines,
            "csv" => csv::write,
            #[cfg(feature = "parquet")]
            "parquet" => parquet::write,
            #[cfg(feature = "mcap")]
            "mcap" => mcap::write,
            other if ["parquet", "mcap"].contains(&other) => {
                bail!("this build cannot write .{other}; use the `afteraction` program")
            }
            _ => bail!("{:?} names no format; end it in .jsonl, .csv, .parquet or .mcap", self.output),
        };
        let recording = Recording::open(&self.file)?;
        check_distinct(&self.file, &self.output)?;
        let mut file = BufWriter::new(NewFile::create(&self.output, output.force)?);
        let count = write(&Records { recording: &recording, selection: &self.selection }, &mut file)?;
        file.into_inner()
            .map_err(|error| error.into_error())
            .with_context(|| format!("cannot write {:?}", self.output))?
            .keep()?;
        let text = format!("exported {} to {:?}", counted(count, "message"), self.output);
        output.print(text, json!({ "messages": count })).map(|()| Outcome::Same)
    }
}
