//! `export`: messages for jq, spreadsheets, DuckDB, Spark and Foxglove.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use afteraction_exchange::export;
use afteraction_store::{Listing, Recording, create_folder_of, warn_of_losses};
use serde_json::json;

use super::selection::SelectionFlags;
use crate::folder_flags::{FolderFlags, Line, print_swept};
use crate::output::{Outcome, Output, Result, counted};
use crate::progress::Progress;

const FORMATS: [&str; 4] = ["jsonl", "csv", "parquet", "mcap"];

#[derive(clap::Args)]
pub(crate) struct Export {
    /// The recording, or a folder of them
    file: PathBuf,
    /// The file to write: NAME.jsonl, .csv, .parquet or .mcap. For a folder, a folder
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    selection: SelectionFlags,
    /// The format of each file that is written for a folder [default: jsonl]
    #[arg(long, value_parser = FORMATS, help_heading = "For a folder")]
    format: Option<String>,
    #[command(flatten, next_help_heading = "For a folder")]
    folder: FolderFlags,
}

impl Export {
    /// Each recording gets a file of its own, with its own name and folders.
    fn run_on_all(self, listing: &Listing, output: Output) -> Result {
        let ending = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        anyhow::ensure!(
            !FORMATS.contains(&&*ending),
            "a folder is exported to a folder, with a file for each recording; write -o DIR --format {ending}"
        );
        let format = self.format.as_deref().unwrap_or(FORMATS[0]);
        let selection = self.selection.into();
        // Some disks ignore letter case.
        let output_name = |name: &Path| name.with_extension("").to_string_lossy().to_lowercase();
        let mut uses: HashMap<String, usize> = HashMap::new();
        listing.recordings.iter().for_each(|found| *uses.entry(output_name(&found.name)).or_default() += 1);
        let swept = self.folder.sweep(listing, |recording, name| {
            anyhow::ensure!(
                uses[&output_name(name)] == 1,
                "another recording's export would have the same name; rename one"
            );
            let path = self.output.join(name).with_extension(format);
            create_folder_of(&path)?;
            warn_of_losses(recording);
            let count = export(recording, &selection, &output.destination(&path), |_| {})?;
            let document = json!({ "output": path.to_string_lossy(), "messages": count });
            Ok(Line { text: counted(count, "message"), document })
        })?;
        let lines = swept.results.iter().filter_map(|(_, result)| result.as_ref().ok());
        let count: u64 = lines.filter_map(|line| line.document["messages"].as_u64()).sum();
        let summary = format!(" exported to {:?}, with {}", self.output, counted(count, "message"));
        print_swept((listing, swept), (summary, json!({ "messages": count })), Default::default(), output)
    }

    pub fn run(self, output: Output) -> Result {
        if let Some(listing) = self.folder.listing(&self.file)? {
            return self.run_on_all(&listing, output);
        }
        anyhow::ensure!(
            self.format.is_none(),
            "--format is for a folder; one file's format is the ending of its name"
        );
        let recording = Recording::open(&self.file)?;
        let destination = output.destination(&self.output).apart_from(&self.file);
        let progress = Progress::ticks(recording.start()..recording.end());
        let count = export(&recording, &self.selection.into(), &destination, |tick| progress.reach(tick))?;
        let text = format!("exported {} to {:?}", counted(count, "message"), self.output);
        output.print(text, json!({ "messages": count })).map(|()| Outcome::Same)
    }
}
