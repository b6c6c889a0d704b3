//! A case's references, and the accepting of new ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Result, at};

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
    /// Written only once the whole run has got to its end.
    replacements: Vec<(PathBuf, PathBuf)>,
}

impl References {
    pub fn of(case_folder: &Path, accept: Accept) -> Self {
        Self {
            folder: case_folder.join("references"),
            accept,
            used: BTreeSet::new(),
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

    /// References of this run's renderer, or of none, that nothing was compared with.
    pub fn stale(&self, renderer: Option<&str>) -> Vec<PathBuf> {
        let folders =
            [self.folder.clone()].into_iter().chain(renderer.map(|renderer| self.folder.join(renderer)));
        let files =
            folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten().map(|entry| entry.path());
        let is_ours = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ["png", "json", "aarec"].iter().any(|ours| ending == *ours))
        };
        let mut stale: Vec<_> = files.filter(|path| is_ours(path) && !self.used.contains(path)).collect();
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
            let partial = reference.with_added_extension("partial");
            let copied = reference
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| std::fs::copy(actual, &partial));
            copied.and_then(|_| std::fs::rename(&partial, reference)).map_err(at(reference))?;
            changes.push(format!("wrote {}", self.label(reference)));
        }
        for stale in self.stale(renderer).iter().filter(|_| self.accept == Accept::Everything) {
            std::fs::remove_file(stale).map_err(at(stale))?;
            changes.push(format!("removed {}", self.label(stale)));
        }
        Ok(changes)
    }
}
