//! Totals the feature combinations of recordings, and finds those that tests lack.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use afteraction_core::events::{Covered, tested_line};
use afteraction_format::BlockKind;
use afteraction_store::{Blocks, Recording, ReplayError};
use serde::{Serialize, Serializer};

/// The feature combinations in some recordings.
///
/// It displays as the text that [`TestedCombinations`](afteraction_core::TestedCombinations) is parsed from.
#[derive(Clone, Debug, Default)]
pub struct Coverage(BTreeMap<(String, u64), SeenCombination>);

/// A feature combination, and where it occurs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SeenCombination {
    /// The system that was evaluated.
    pub system: String,
    /// The hash of its tags; 16 hexadecimal digits in JSON.
    #[serde(serialize_with = "hexadecimal")]
    pub id: u64,
    /// Such as `F 2 F s(h)`.
    pub tags: String,
    /// The same in words.
    pub words: String,
    /// How many evaluations gave it, in all the recordings.
    pub count: u64,
    /// The first recording that has it.
    #[serde(serialize_with = "lossy")]
    pub recording: PathBuf,
    /// Its first tick there.
    pub tick: u64,
}

fn hexadecimal<S: Serializer>(id: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{id:016x}"))
}

fn lossy<S: Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl Coverage {
    /// Of no recording.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts a recording's combinations too.
    pub fn add(&mut self, recording: &Recording) -> Result<(), ReplayError> {
        for entry in recording.entries().iter().filter(|entry| entry.kind == BlockKind::COVERAGE) {
            let block = recording.coverage_in(entry)?;
            for run in block.chunk_by(|a, b| std::sync::Arc::ptr_eq(&a.combination, &b.combination)) {
                let Covered { tick, combination, .. } = &run[0];
                let first = || SeenCombination {
                    system: combination.system.clone(),
                    id: combination.id,
                    tags: combination.tags.clone(),
                    words: combination.words.clone(),
                    count: 0,
                    recording: recording.path().to_owned(),
                    tick: *tick,
                };
                let seen = self.0.entry((combination.system.clone(), combination.id)).or_insert_with(first);
                seen.count =
                    run.iter().fold(seen.count, |sum, covered| sum.saturating_add(covered.count.into()));
            }
        }
        Ok(())
    }

    /// Each combination once, the most frequent first.
    pub fn combinations(&self) -> Vec<&SeenCombination> {
        self.missing_from(&Self::new())
    }

    /// Those that `tests` lacks, the most frequent first.
    pub fn missing_from(&self, tests: &Self) -> Vec<&SeenCombination> {
        let mut missing: Vec<_> =
            self.0.iter().filter(|(key, _)| !tests.0.contains_key(key)).map(|(_, seen)| seen).collect();
        missing.sort_by_key(|seen| (std::cmp::Reverse(seen.count), &seen.system, &seen.tags));
        missing
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut all = self.combinations();
        all.sort_by_key(|seen| (&seen.system, &seen.tags));
        all.iter().try_for_each(|seen| f.write_str(&tested_line(&seen.system, seen.id, &seen.tags)))
    }
}
