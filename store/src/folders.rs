//! Finds the recordings in a folder, on a disk or in object storage.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{ReplayError, Result};
use crate::remote::{self, is_remote};
use crate::ring::{ring_tail_path, segment_paths};
use crate::source::read_error;
use crate::tail_path;

/// A folder with a file of this name is a triage's report. Its examples are copies, and nobody's recordings.
pub const TRIAGE_LEDGER: &str = "triage-ledger.jsonl";

const LONE_TAIL: &str = "it is the crash tail of a recording that is missing; get that file too";
const REMOTE_RING: &str =
    "a ring's folder is not read in object storage; `recover` it to a file, and store that";

/// What a folder holds of one recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FoundRecording {
    /// Its path below the folder.
    pub name: PathBuf,
    /// Changes whenever the recording or its crash tail does.
    pub stamp: u64,
    /// Why it cannot be read, if that shows without opening it.
    pub problem: Option<String>,
}

/// The recordings in a folder and the folders below it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Listing {
    /// The folder, as it was given.
    pub folder: PathBuf,
    /// By name.
    pub recordings: Vec<FoundRecording>,
    /// How many files are neither a recording nor a crash tail, by their names.
    pub other_files: u64,
}

fn ends_with(name: &Path, ending: &str) -> bool {
    name.to_string_lossy().to_lowercase().ends_with(ending)
}

fn is_ring(path: &Path) -> bool {
    path.is_dir() && !segment_paths(path).is_empty()
}

/// Whether a path stands for many recordings. A ring buffer's folder is one recording.
pub fn is_folder(path: &Path) -> Result<bool> {
    if !is_remote(path) {
        return Ok(path.is_dir() && !is_ring(path));
    }
    let is_bucket = !path.to_string_lossy()["s3://".len()..].contains('/');
    Ok(is_bucket
        || ends_with(path, "/")
        || !ends_with(path, ".aarec") && remote::open_if_there(path)?.is_none())
}

fn stamp(files: &[PathBuf]) -> u64 {
    let facts = files.iter().map(|file| file.metadata().ok().map(|file| (file.len(), file.modified().ok())));
    xxh3_64(format!("{:?}", facts.collect::<Vec<_>>()).as_bytes())
}

impl Listing {
    /// # Errors
    /// If there is no recording, since nothing that is then said of them all would mean anything.
    pub fn of(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let mut listing = Self { folder: folder.to_owned(), recordings: Vec::new(), other_files: 0 };
        if is_remote(folder) { listing.add_objects() } else { listing.add_files() }?;
        listing.recordings.sort_by(|a, b| a.name.cmp(&b.name));
        match listing.recordings.is_empty() {
            true => Err(ReplayError::NoRecordings { path: folder.to_owned() }),
            false => Ok(listing),
        }
    }

    /// What a recording is opened by.
    pub fn path_of(&self, name: &Path) -> PathBuf {
        if !is_remote(&self.folder) {
            return self.folder.join(name);
        }
        format!("{}/{}", self.folder.to_string_lossy().trim_end_matches('/'), name.display()).into()
    }

    /// Something that tells of a crash, and so must not pass for just another file.
    fn add_unreadable(&mut self, name: PathBuf, problem: &str) {
        if self.recordings.last().is_none_or(|last| last.name != name) {
            self.recordings.push(FoundRecording { name, stamp: 0, problem: Some(problem.to_owned()) });
        }
    }

    fn add_objects(&mut self) -> Result<()> {
        let objects = remote::list(&self.folder)?.into_iter();
        let versions: BTreeMap<String, String> =
            objects.map(|object| (object.name, object.version)).collect();
        let reports: Vec<&str> =
            versions.keys().filter_map(|name| name.strip_suffix(TRIAGE_LEDGER)).collect();
        for (name, version) in &versions {
            if reports.iter().any(|report| !report.is_empty() && name.starts_with(report)) {
                continue;
            }
            if ends_with(name.as_ref(), ".aarec") {
                let tail = versions.get(&format!("{name}.tail"));
                let stamp = xxh3_64(format!("{version} {tail:?}").as_bytes());
                self.recordings.push(FoundRecording { name: name.into(), stamp, problem: None });
            } else if let Some((ring, _)) = name.split_once(".aarec.ring/") {
                self.add_unreadable(format!("{ring}.aarec.ring").into(), REMOTE_RING);
            } else if !ends_with(name.as_ref(), ".aarec.tail") {
                self.other_files += 1;
            } else if !versions.contains_key(&name[..name.len() - ".tail".len()]) {
                self.add_unreadable(name.into(), LONE_TAIL);
            }
        }
        Ok(())
    }

    fn add_files(&mut self) -> Result<()> {
        let folder = self.folder.clone();
        folder.read_dir().map_err(read_error(&folder))?;
        let name_of = |path: &Path| path.strip_prefix(&folder).unwrap_or(path).to_owned();
        let is_report =
            |entry: &DirEntry| entry.file_type().is_dir() && entry.path().join(TRIAGE_LEDGER).exists();
        let mut walk = WalkDir::new(&folder).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                // A link back to a folder above hides nothing.
                Err(error) if error.loop_ancestor().is_some() => continue,
                Err(error) => {
                    let name = name_of(error.path().unwrap_or(&folder));
                    let problem = error.io_error().map(ToString::to_string);
                    self.recordings.push(FoundRecording { name, stamp: 0, problem });
                    continue;
                }
            };
            let path = entry.path();
            let files = if !entry.file_type().is_dir() && ends_with(path, ".aarec") {
                vec![path.to_owned(), tail_path(path)]
            } else if is_ring(path) {
                walk.skip_current_dir();
                [segment_paths(path), vec![ring_tail_path(path)]].concat()
            } else {
                if is_report(&entry) {
                    walk.skip_current_dir();
                }
                if ends_with(path, ".aarec.tail") && !path.with_extension("").exists() {
                    self.add_unreadable(name_of(path), LONE_TAIL);
                }
                self.other_files += u64::from(!entry.file_type().is_dir() && !ends_with(path, ".aarec.tail"));
                continue;
            };
            self.recordings.push(FoundRecording { name: name_of(path), stamp: stamp(&files), problem: None });
        }
        Ok(())
    }
}
