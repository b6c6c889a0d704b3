//! What accepting would do to a case's references.

use std::path::{Component, Path};

use afteraction_store::{Destination, create_folder_of};
use serde::{Deserialize, Serialize};

use crate::digest::{digest_of, file_digest};
use crate::error::{Result, at};

/// Something of a run that is not as its reference, and can be accepted alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Change {
    /// That of its capture or view, or `messages`.
    pub name: String,
    /// Where it shows.
    pub tick: Option<u64>,
    /// How it differs.
    pub lines: Vec<String>,
    /// The label and file of each picture that shows it, among the case's results.
    pub pictures: Vec<(String, String)>,
    /// The middle of a picture's worst region, as shares of its width and height.
    pub focus: Option<[f64; 2]>,
    pub(crate) files: Vec<Replacement>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Replacement {
    /// Its path among the references.
    pub reference: String,
    /// The file among the results that takes its place. Without one, it is removed.
    pub actual: Option<String>,
    /// The digests of the two, at the time of the run.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Results may come from another machine, so a path in them must not lead out of its folder.
fn stays_inside(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|step| matches!(step, Component::Normal(_)))
}

impl Change {
    /// Whether `--image` means it. A rig's name stands for all its views.
    pub(crate) fn is_named(&self, wanted: &str) -> bool {
        let rest = self.name.strip_prefix(wanted.trim_end_matches(".png"));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Binds a decision to just this content, in any run. No two recordings have the same bytes, so how one differs stands for it.
    pub(crate) fn key(&self) -> String {
        let content = |file: &Replacement| match file.reference.ends_with(".aarec") {
            true => digest_of(&(&file.before, &self.lines)),
            false => digest_of(file),
        };
        format!("{} {}", self.name, digest_of(&self.files.iter().map(content).collect::<Vec<_>>()))
    }

    pub(crate) fn has_safe_paths(&self) -> bool {
        let files = self.files.iter().flat_map(|file| file.actual.iter().chain([&file.reference]));
        files.chain(self.pictures.iter().map(|(_, file)| file)).all(|path| stays_inside(path))
    }

    /// Whether the references are all as they were before it was accepted.
    pub(crate) fn is_undone(&self, references: &Path) -> Result<bool> {
        for file in &self.files {
            if file_digest(&references.join(&file.reference))? != file.before {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Why it can no longer be taken as it was shown.
    pub(crate) fn staleness(&self, references: &Path, results: &Path) -> Result<Option<String>> {
        for Replacement { reference, actual, before, after } in &self.files {
            let present = file_digest(&references.join(reference))?;
            if present != *before && present != *after {
                return Ok(Some(format!("its reference {reference:?} has changed since")));
            }
            if let Some(actual) = actual
                && (after.is_none() || file_digest(&results.join(actual))? != *after)
            {
                return Ok(Some(format!("their file {actual:?} has been changed or removed")));
            }
        }
        Ok(None)
    }
}

/// Replaces a reference, or removes it.
pub(crate) fn put_reference(path: &Path, bytes: Option<&[u8]>) -> Result<()> {
    let Some(bytes) = bytes else {
        return if path.exists() { std::fs::remove_file(path).map_err(at(path)) } else { Ok(()) };
    };
    create_folder_of(path)?;
    let destination = Destination::new(path).overwrite(true);
    let is_recording = path.extension().is_some_and(|ending| ending == "aarec");
    Ok(if is_recording { destination.private() } else { destination }.write(bytes)?)
}
