//! `add-case`: makes a regression case of a recording.

use std::path::PathBuf;

use afteraction_cases::add_case;
use serde_json::json;

use crate::output::{Outcome, Output, Result};

#[derive(clap::Args)]
pub(crate) struct AddCase {
    /// The recording
    file: PathBuf,
    /// The case's new folder, such as cases/fell-off
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

impl AddCase {
    pub fn run(self, output: Output) -> Result {
        let needs_reference = add_case(&self.file, &self.output)?;
        let next = match needs_reference {
            true => "`accept` gives it its reference",
            false => "it fails for as long as the game dies in it",
        };
        let text = format!("made the case {:?}; {next}", self.output);
        output.print(text, json!({ "needs_reference": needs_reference })).map(|()| Outcome::Same)
    }
}
