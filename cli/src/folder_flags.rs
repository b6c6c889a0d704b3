//! The flags of the commands that take a folder of recordings.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use afteraction_core::text::printable;
use afteraction_fleet::child::Limits;
use afteraction_fleet::{Date, Filter, Swept, sweep};
use afteraction_store::{Listing, Recording, is_folder};
use serde_json::{Value as Json, json};

use crate::output::{Outcome, Output, Result, counted};
use crate::progress::Progress;

#[derive(clap::Args)]
pub(crate) struct Jobs {
    /// How many run at once; by default, one for each core
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    }
}

pub(crate) fn key_and_value(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write a key and its value, such as level=moat")?;
    Ok((key.trim().to_owned(), value.trim().to_owned()))
}

#[derive(clap::Args)]
pub(crate) struct FolderFlags {
    /// Only recordings with this label, version, commit or platform; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    only: Vec<(String, String)>,
    /// Only recordings begun on this day (2026-03-14, in UTC) or later
    #[arg(long, value_name = "DATE")]
    since: Option<Date>,
    /// Only recordings begun on this day or earlier
    #[arg(long, value_name = "DATE")]
    until: Option<Date>,
    #[command(flatten)]
    pub jobs: Jobs,
}

/// What a command has to say of one recording of a folder.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Line {
    pub text: String,
    pub document: Json,
}

impl FolderFlags {
    pub fn filter(&self) -> Filter {
        let filter = self.only.iter().fold(Filter::default(), |filter, (key, value)| filter.only(key, value));
        let filter = self.since.into_iter().fold(filter, Filter::since);
        self.until.into_iter().fold(filter, Filter::until)
    }

    /// The recordings of a folder, or nothing for a single one.
    pub fn listing(&self, path: &Path) -> Result<Option<Listing>> {
        if is_folder(path)? {
            return Ok(Some(Listing::of(path)?));
        }
        anyhow::ensure!(
            self.filter() == Filter::default(),
            "--only, --since and --until are for a folder; remove them"
        );
        Ok(None)
    }

    /// Does a job on each recording, behind a progress bar.
    pub fn sweep(
        &self,
        listing: &Listing,
        job: impl Fn(&Recording, &Path) -> Result<Line> + Sync,
    ) -> Result<Swept<Line>> {
        let bar = Progress::tasks();
        let job = |recording: &Recording, name: &Path| {
            job(recording, name).map_err(|error| afteraction_core::text::describe(&*error))
        };
        Ok(sweep(listing, &self.filter(), self.jobs.count(), |done, count| bar.complete(done, count), job)?)
    }
}

/// Prints a line for each recording, and then the totals after `summary`. `document` gets the same as more keys.
///
/// A recording that could not be done makes an outcome that is otherwise the same incomplete.
pub(crate) fn print_swept(
    (listing, swept): (&Listing, Swept<Line>),
    (summary, mut document): (String, Json),
    outcome: afteraction_compare::Outcome,
    output: Output,
) -> Result {
    let mut text = String::new();
    let (mut recordings, mut errors) = (Vec::new(), Vec::new());
    for (path, result) in swept.results {
        let file = path.to_string_lossy();
        let said = match result {
            Ok(Line { text, mut document }) => {
                document["file"] = json!(file);
                recordings.push(document);
                text
            }
            Err(error) => {
                errors.push(json!({ "file": file, "error": error }));
                format!("error: {error}")
            }
        };
        text += &format!("{}\n", printable(&format!("{file}  {said}")));
    }
    text += &format!("{}{summary}", counted(recordings.len() as u64, "recording"));
    text.extend((!errors.is_empty()).then(|| format!("; {} more could not be done", errors.len())));
    text.extend((swept.filtered_out > 0).then(|| format!("; {} left out by the filter", swept.filtered_out)));
    text.extend((listing.other_files > 0).then(|| {
        format!("; {} whose names do not end in .aarec", counted(listing.other_files, "other file"))
    }));
    let outcome =
        if errors.is_empty() { outcome } else { outcome.max(afteraction_compare::Outcome::Incomplete) };
    document["outcome"] = json!(outcome.label());
    document["recordings"] = json!(recordings);
    document["errors"] = json!(errors);
    document["filtered_out"] = json!(swept.filtered_out);
    document["other_files"] = json!(listing.other_files);
    output.print(text, document).map(|()| Outcome::from(outcome))
}

#[derive(clap::Args)]
pub(crate) struct LimitFlags {
    /// End the replay of a folder's recording after this long
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::default().time.as_secs(), value_parser = clap::value_parser!(u64).range(1..1 << 32))]
    timeout: u64,
    /// Give each such replay this much memory, on Linux
    #[arg(long, value_name = "MB", default_value_t = Limits::default().memory_bytes >> 20, value_parser = clap::value_parser!(u64).range(1..1 << 32))]
    memory: u64,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits { time: Duration::from_secs(self.timeout), memory_bytes: self.memory << 20 }
    }
}
