//! A case: a folder with a `case.toml`, what it plays, and its references.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use afteraction_exchange::{TextEncoding, parse_toml, read_text};
use serde::Deserialize;
use walkdir::WalkDir;

use crate::assertion::Assertion;
use crate::capture_spec::CaptureSpec;
use crate::digest::{digest_of, file_digest};
use crate::discovery::REFERENCES;
use crate::error::{CaseError, Result};
use crate::moment::At;

/// A case, as its `case.toml` describes it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Its folder's path below the folder of all cases.
    #[serde(skip)]
    pub name: String,
    /// Where it is.
    #[serde(skip)]
    pub folder: PathBuf,
    #[serde(skip)]
    file: PathBuf,
    /// What it is about.
    #[serde(default)]
    pub description: String,
    pub(crate) inputs: Option<PathBuf>,
    /// Of the script and the rules, and of this file if it is not UTF-8.
    #[serde(default)]
    pub(crate) encoding: TextEncoding,
    pub(crate) recording: Option<PathBuf>,
    pub(crate) ticks: Option<At>,
    pub(crate) seed: Option<u64>,
    #[serde(default)]
    pub(crate) set: toml::Table,
    #[serde(default = "default_size")]
    pub(crate) size: [u32; 2],
    #[serde(default = "default_timeout_s")]
    pub(crate) timeout_s: u32,
    #[serde(default = "yes")]
    pub(crate) messages: bool,
    pub(crate) rules: Option<PathBuf>,
    #[serde(default, rename = "capture")]
    pub(crate) captures: Vec<CaptureSpec>,
    #[serde(default, rename = "assert")]
    pub(crate) assertions: Vec<Assertion>,
}

pub(crate) const CHECKS_NOTHING: &str = "it checks nothing; add a capture or an assertion";

fn default_size() -> [u32; 2] {
    [640, 400]
}

fn default_timeout_s() -> u32 {
    300
}

fn yes() -> bool {
    true
}

/// The key is plain ASCII, so it can be read whatever the rest of the file is in. Any fault shows when that is read.
fn declared_encoding(path: &Path) -> TextEncoding {
    #[derive(Deserialize)]
    struct Declaration {
        encoding: TextEncoding,
    }
    let bytes = std::fs::read(path).unwrap_or_default();
    let is_utf8 = str::from_utf8(&bytes).is_ok();
    let declared = toml::from_str::<Declaration>(&String::from_utf8_lossy(&bytes)).ok().filter(|_| !is_utf8);
    declared.map(|declaration| declaration.encoding).unwrap_or_default()
}

impl Case {
    pub(crate) fn load(file: &Path, name: String) -> Result<Self> {
        let text = read_text(file, declared_encoding(file))?;
        let case: Self = parse_toml(&text, file)?;
        case.check().map_err(|problem| CaseError::Invalid { path: file.to_owned(), problem })?;
        let folder = file.parent().unwrap_or(Path::new(".")).to_owned();
        Ok(Self { name, folder, file: file.to_owned(), ..case })
    }

    pub(crate) fn references(&self) -> PathBuf {
        self.folder.join(REFERENCES)
    }

    /// The files that say what it plays and checks.
    pub(crate) fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        let named = [&self.recording, &self.inputs, &self.rules].into_iter().flatten();
        named.map(|file| self.folder.join(file)).chain([self.file.clone()])
    }

    pub(crate) fn digest(&self) -> Result<String> {
        Ok(digest_of(&self.own_files().map(|file| file_digest(&file)).collect::<Result<Vec<_>>>()?))
    }

    pub(crate) fn digest_of_references(&self) -> Result<String> {
        // Finding the cases has walked this folder, so its only fault can be that it does not exist.
        let entries =
            WalkDir::new(self.references()).follow_links(true).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        Ok(digest_of(&files.map(|file| file_digest(file.path())).collect::<Result<Vec<_>>>()?))
    }

    /// That is a check only for a recording in which the game died.
    pub(crate) fn checks_only_survival(&self) -> bool {
        !self.messages && self.captures.is_empty() && self.assertions.is_empty()
    }

    fn check(&self) -> std::result::Result<(), String> {
        if self.size.iter().any(|side| !(1..=8192).contains(side)) {
            return Err("keep each side of `size` from 1 to 8192".to_owned());
        }
        let mut names = BTreeSet::new();
        for capture in &self.captures {
            let checked = if names.insert(capture.name.to_lowercase()) {
                capture.check(self.size)
            } else {
                Err("another has the same name".to_owned())
            };
            checked.map_err(|problem| format!("the capture {:?}: {problem}", capture.name))?;
        }
        for assertion in &self.assertions {
            assertion
                .check()
                .map_err(|problem| format!("the assertion on {:?}: {problem}", assertion.path))?;
        }
        let problem = match &self.recording {
            Some(_) if self.inputs.is_some() || self.ticks.is_some() || self.seed.is_some() => {
                "a `recording` brings its own inputs, ticks and seed; remove those keys"
            }
            None if self.inputs.is_none() && self.ticks.is_none() => {
                "give it a `recording`, `inputs` or `ticks` to run"
            }
            None if self.checks_only_survival() => CHECKS_NOTHING,
            _ => return Ok(()),
        };
        Err(problem.to_owned())
    }
}
