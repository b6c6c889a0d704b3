//! `coverage`: the feature combinations that players meet and tests do not.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use afteraction_analyze::Coverage;
use afteraction_core::text::{printable, shell_word};
use afteraction_store::{NewFile, Recording};
use anyhow::{Context, bail, ensure};
use serde_json::json;

use crate::output::{Outcome, Output, Result, check_distinct, counted};

const ACCEPTED_RUN: &str = "references/messages.aarec";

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

fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}

/// Each file once, however many ways it is named.
fn recordings(places: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for place in places {
        let before = files.len();
        for entry in walkdir::WalkDir::new(place).follow_links(true).sort_by_file_name() {
            let entry = entry.with_context(|| format!("cannot read {place:?}; check the path"))?;
            let is_recording = entry.depth() == 0 || entry.path().extension().is_some_and(|it| it == "aarec");
            // Of a case, only the accepted run is known to be checked.
            let case = entry.path().ancestors().skip(1).find(|folder| folder.join("case.toml").is_file());
            let is_checked =
                entry.depth() == 0 || case.is_none_or(|case| entry.path() == case.join(ACCEPTED_RUN));
            files.extend(
                (is_recording && is_checked && !entry.file_type().is_dir()).then(|| entry.into_path()),
            );
        }
        ensure!(
            files.len() > before,
            "{place:?} has no recording, and no accepted case that checks messages; give the folder that `test --out` writes"
        );
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(identity(file)));
    Ok(files)
}

fn total(files: &[PathBuf]) -> Result<Coverage> {
    let mut coverage = Coverage::new();
    files.iter().try_for_each(|file| coverage.add(&Recording::open(file)?))?;
    Ok(coverage)
}

fn save(tested: &Coverage, path: &Path, output: Output) -> Result<()> {
    let mut file = NewFile::create(path, output.force)?;
    file.write_all(tested.to_string().as_bytes()).with_context(|| format!("cannot write {path:?}"))?;
    Ok(file.keep()?)
}

impl ListMissing {
    pub fn run(self, output: Output) -> Result {
        let files = [recordings(&self.production)?, recordings(&self.tests)?];
        let tested: BTreeSet<PathBuf> = files[1].iter().map(|file| identity(file)).collect();
        if let Some(file) = files[0].iter().find(|file| tested.contains(&identity(file))) {
            bail!("{file:?} is in both --production and --tests, and would cover itself; keep them apart");
        }
        let (production, tests) = (total(&files[0])?, total(&files[1])?);
        let [seen, tested] = [&production, &tests].map(|coverage| coverage.combinations().len());
        let (side, count) = if self.production.is_empty() { ("tests", tested) } else { ("production", seen) };
        ensure!(
            count > 0,
            "no recording in --{side} has a feature combination; mark them with `State::cover`"
        );
        if let Some(path) = &self.save_tested {
            files.iter().flatten().try_for_each(|file| check_distinct(file, path))?;
            save(&tests, path, output)?;
        }
        let (missing, mut text) = (production.missing_from(&tests), String::new());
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
                "\nhelp: to make a case of the first, cut it out: clip {} --from {} --to {} -o play.aarec",
                printable(&shell_word(&first.recording.to_string_lossy())),
                first.tick,
                first.tick + 60
            );
        }
        output.print(text, json!({ "missing": missing, "production": seen, "tested": tested }))?;
        Ok(Outcome::of(missing.is_empty()))
    }
}
