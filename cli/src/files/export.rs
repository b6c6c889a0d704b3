//! `export`: messages for jq, spreadsheets, DuckDB, Spark and Foxglove.

use std::path::PathBuf;

use afteraction_exchange::export;
use afteraction_store::Recording;
use serde_json::json;

use super::selection::SelectionFlags;
use crate::output::{Outcome, Output, Result, counted};
use crate::progress::Progress;

#[derive(clap::Args)]
pub(crate) struct Export {
    /// The recording
    file: PathBuf,
    /// The file to write: NAME.jsonl, .csv, .parquet or .mcap
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    selection: SelectionFlags,
}

impl Export {
    pub fn run(self, output: Output) -> Result {
        let recording = Recording::open(&self.file)?;
        let destination = output.destination(&self.output).apart_from(&self.file);
        let progress = Progress::ticks(recording.start()..recording.end());
        let count = export(&recording, &self.selection.into(), &destination, |tick| progress.reach(tick))?;
        let text = format!("exported {} to {:?}", counted(count, "message"), self.output);
        output.print(text, json!({ "messages": count })).map(|()| Outcome::Same)
    }
}
