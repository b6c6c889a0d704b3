//! Totals the feature combinations of the recordings in some folders.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use afteraction_store::{Listing, Recording, ReplayError, is_folder, is_remote};
use walkdir::WalkDir;

use crate::Coverage;

const ACCEPTED_RUN: &str = "references/messages.aarec";

/// The recordings of real play and of tests, each once however many ways it is named.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CoverageFiles {
    /// Those of real play.
    pub production: Vec<PathBuf>,
    /// Those of tests.
    pub tests: Vec<PathBuf>,
}

/// The recordings to total could not be found.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum CoverageError {
    #[error("cannot read {path:?}: {cause}; check the path")]
    Folder { path: PathBuf, cause: io::Error },
    #[error(
        "{path:?} has no recording, and no accepted case that checks messages; give the folder that `test --out` writes"
    )]
    NoRecording { path: PathBuf },
    #[error("{path:?} is in both --production and --tests, and would cover itself; keep them apart")]
    OnBothSides { path: PathBuf },
    #[error(transparent)]
    Storage(#[from] ReplayError),
}

fn identity(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}

/// Of a case, only the accepted run is known to be checked.
fn is_checked_recording(path: &Path) -> bool {
    let case = path.ancestors().skip(1).find(|folder| folder.join("case.toml").is_file());
    path.extension().is_some_and(|ending| ending == "aarec")
        && case.is_none_or(|case| path == case.join(ACCEPTED_RUN))
}

fn stored_recordings(place: &Path) -> Result<Vec<PathBuf>, ReplayError> {
    if !is_folder(place)? {
        return Ok(vec![place.to_owned()]);
    }
    let listing = Listing::of(place)?;
    Ok(listing.recordings.iter().map(|found| listing.path_of(&found.name)).collect())
}

fn recordings(places: &[PathBuf]) -> Result<Vec<PathBuf>, CoverageError> {
    let mut files = Vec::new();
    for place in places {
        let before = files.len();
        if is_remote(place) {
            files.extend(stored_recordings(place)?);
            continue;
        }
        for entry in WalkDir::new(place).follow_links(true).sort_by_file_name() {
            let entry =
                entry.map_err(|error| CoverageError::Folder { path: place.clone(), cause: error.into() })?;
            if !entry.file_type().is_dir() && (entry.depth() == 0 || is_checked_recording(entry.path())) {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            return Err(CoverageError::NoRecording { path: place.clone() });
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| seen.insert(identity(file)));
    Ok(files)
}

impl CoverageFiles {
    /// Each place is a recording, or a folder to search.
    pub fn find(production: &[PathBuf], tests: &[PathBuf]) -> Result<Self, CoverageError> {
        let files = Self { production: recordings(production)?, tests: recordings(tests)? };
        let tested: BTreeSet<PathBuf> = files.tests.iter().map(|file| identity(file)).collect();
        match files.production.iter().find(|file| tested.contains(&identity(file))) {
            Some(path) => Err(CoverageError::OnBothSides { path: path.clone() }),
            None => Ok(files),
        }
    }
}

impl Coverage {
    /// The total of some recordings.
    pub fn of_files(files: &[PathBuf]) -> Result<Self, ReplayError> {
        let mut coverage = Self::new();
        files.iter().try_for_each(|file| coverage.add(&Recording::open(file)?))?;
        Ok(coverage)
    }
}
