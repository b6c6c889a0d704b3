//! A case's references, and the accepting of new ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use afteraction_store::{Destination, create_folder_of};

use crate::case::Case;
use crate::error::{Result, at};
use crate::files::read;
use crate::poses::POSES_ENDING;

/// Which references a run replaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Accept {
    /// None: this is a test.
    Nothing,
    /// All that differ or are missing. Those no longer captured are removed.
    Everything,
    /// Only the capture or view with this name.
    Only(String),
}

pub(crate) struct References {
    folder: PathBuf,
    accept: Accept,
    used: BTreeSet<PathBuf>,
    takes_pictures: bool,
    /// Written only once the whole run has got to its end.
    replacements: Vec<(PathBuf, PathBuf)>,
}

impl References {
    pub fn of(case: &Case, accept: Accept) -> Self {
        let own_files = [&case.recording, &case.inputs, &case.rules].into_iter().flatten();
        let used = own_files.map(|file| case.folder.join(file)).collect();
        let takes_pictures = case.captures.iter().any(|capture| capture.kind() == "screenshot");
        Self {
            folder: case.folder.join("references"),
            accept,
            used,
            takes_pictures,
            replacements: Vec::new(),
        }
    }

    /// The path of a reference, which now counts as in use.
    pub fn path(&mut self, relative: impl AsRef<Path>) -> PathBuf {
        self.used.insert(self.folder.join(&relative));
        self.folder.join(relative)
    }

    pub fn accepts(&self, name: &str) -> bool {
        match &self.accept {
            Accept::Nothing => false,
            Accept::Everything => true,
            Accept::Only(wanted) => name
                .strip_prefix(wanted.trim_end_matches(".png"))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
        }
    }

    pub fn is_test(&self) -> bool {
        self.accept == Accept::Nothing
    }

    pub fn replace(&mut self, reference: PathBuf, actual: PathBuf) {
        self.replacements.push((reference, actual));
    }

    /// References that nothing was compared with. Those of other renderers count only if no picture is taken at all.
    pub fn stale(&self, renderer: Option<&str>) -> Vec<PathBuf> {
        let inside = |folder: &Path| {
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect::<Vec<_>>()
        };
        let mut files = inside(&self.folder);
        let is_judged = |folder: &&PathBuf| {
            !self.takes_pictures || renderer.is_some_and(|renderer| folder.ends_with(renderer))
        };
        files.extend(files.iter().filter(is_judged).flat_map(|folder| inside(folder)).collect::<Vec<_>>());
        // Ours are `messages.aarec`, poses, and CAPTURE.MOMENT with an ending.
        let is_ours = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name == "messages.aarec"
                || name.ends_with(&format!(".{POSES_ENDING}"))
                || matches!(name.rsplit_once('.'), Some((stem, "png" | "json")) if stem.contains('.'))
        };
        let mut stale: Vec<_> =
            files.into_iter().filter(|path| is_ours(path) && !self.used.contains(path)).collect();
        stale.sort();
        stale
    }

    pub fn label(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).display().to_string()
    }

    /// Returns a line for each change.
    pub fn commit(&self, renderer: Option<&str>) -> Result<Vec<String>> {
        let mut changes = Vec::new();
        for (reference, actual) in &self.replacements {
            create_folder_of(reference)?;
            let destination = Destination::new(reference).overwrite(true);
            let is_recording = reference.extension().is_some_and(|ending| ending == "aarec");
            if is_recording { destination.private() } else { destination }.write(read(actual)?)?;
            changes.push(format!("wrote {}", self.label(reference)));
        }
        for stale in self.stale(renderer).iter().filter(|_| self.accept == Accept::Everything) {
            std::fs::remove_file(stale).map_err(at(stale))?;
            changes.push(format!("removed {}", self.label(stale)));
        }
        Ok(changes)
    }
}
