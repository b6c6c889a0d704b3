//! `coverage`: the feature combinations that players meet and tests do not.

use std::path::PathBuf;

use afteraction_analyze::{Coverage, CoverageFiles};
use afteraction_core::text::printable;
use afteraction_store::{Destination, path_word, program_word};
use anyhow::ensure;
use serde_json::json;

use crate::output::{Outcome, Output, Result, counted};

#[derive(clap::Args)]
pub(crate) struct ListMissing {
    /// Recordings of real play, or folders of them
    #[arg(long, value_name = "FILES", num_args = 1.., required_unless_present = "save_tested")]
    production: Vec<PathBuf>,
    /// Recordings of tests, or folders of them, such as the cases or their results
    #[arg(long, value_name = "FILES", num_args = 1.., required = true)]
    tests: Vec<PathBuf>,
    /// Write the tested combinations here, for a running game to warn about others
    #[arg(long, value_name = "FILE")]
    save_tested: Option<PathBuf>,
}

impl ListMissing {
    pub fn run(self, output: Output) -> Result {
        let files = CoverageFiles::find(&self.production, &self.tests)?;
        let production = Coverage::of_files(&files.production)?;
        let tests = Coverage::of_files(&files.tests)?;
        let [seen, tested] = [&production, &tests].map(|coverage| coverage.combinations().len());
        let (side, count) = if self.production.is_empty() { ("tests", tested) } else { ("production", seen) };
        ensure!(
            count > 0,
            "no recording in --{side} has a feature combination; mark them with `State::cover`"
        );
        if let Some(path) = &self.save_tested {
            let inputs = files.production.iter().chain(&files.tests);
            inputs.fold(output.destination(path), Destination::apart_from).write(tests.to_string())?;
        }
        let missing = production.missing_from(&tests);
        let mut text = String::new();
        for seen in &missing {
            let [system, tags, words] = [&seen.system, &seen.tags, &seen.words].map(|text| printable(text));
            text += &format!(
                "{system}: {tags}\n  {words}\n  {}, first at tick {} of {:?}\n",
                counted(seen.count, "time"),
                seen.tick,
                seen.recording
            );
        }
        text += &match self.production.is_empty() {
            true => format!("saved {}", counted(tested as u64, "tested combination")),
            false => format!("tests cover {} of the {seen} seen in production", seen - missing.len()),
        };
        if let Some(first) = missing.first() {
            text += &format!(
                "\nhelp: to make a case of the first, cut it out: {} clip {} --from {} --to {} -o play.aarec",
                program_word(&std::env::current_exe()?),
                path_word(&first.recording),
                first.tick,
                first.tick + 60
            );
        }
        output.print(text, json!({ "missing": missing, "production": seen, "tested": tested }))?;
        Ok(Outcome::of(missing.is_empty()))
    }
}
