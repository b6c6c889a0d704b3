//! A case's references, and which of them a run has used.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::case::Case;
use crate::poses::POSES_ENDING;

pub(crate) const MESSAGES: &str = "messages.aarec";

pub(crate) struct References {
    folder: PathBuf,
    used: BTreeSet<PathBuf>,
    takes_pictures: bool,
}

impl References {
    pub fn of(case: &Case) -> Self {
        let takes_pictures = case.captures.iter().any(|capture| capture.kind() == "screenshot");
        Self { folder: case.references(), used: case.own_files().collect(), takes_pictures }
    }

    /// The path of a reference, which now counts as in use.
    pub fn path(&mut self, relative: impl AsRef<Path>) -> PathBuf {
        self.used.insert(self.folder.join(&relative));
        self.folder.join(relative)
    }

    /// References that nothing was compared with. Those of other renderers count only if no picture is taken at all.
    pub fn unused(&self, renderer: Option<&str>) -> Vec<PathBuf> {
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
            name == MESSAGES
                || name.ends_with(&format!(".{POSES_ENDING}"))
                || matches!(name.rsplit_once('.'), Some((stem, "png" | "json")) if stem.contains('.'))
        };
        let mut unused: Vec<_> =
            files.into_iter().filter(|path| is_ours(path) && !self.used.contains(path)).collect();
        unused.sort();
        unused
    }

    /// Its path among the references, with `/` on every platform.
    pub fn label(&self, path: &Path) -> String {
        let steps = path.strip_prefix(&self.folder).unwrap_or(path).iter();
        steps.map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
    }
}
