//! Makes way for a live recording, which grows in place and so cannot wait beside the one that it replaces.

use std::fs::File;
use std::path::{Path, PathBuf};

use afteraction_format::BlockKind;

use crate::disk::{self, create_private_folder, remove_file};
use crate::error::Result;
use crate::names::{numbered_paths, tail_path};
use crate::output::write_error;
use crate::{Destination, Recording, open_quietly};

/// The files in which earlier runs at a path went on. Others that merely have such a name are not among them.
///
/// A part without the mark cannot be told from a take-over, and counts only if `is_split` says that its name is needed.
fn later_parts(path: &Path, is_split: bool) -> Vec<PathBuf> {
    let end_of = |recording: &Recording| (recording.id(), recording.end());
    let mut end_before = open_quietly(path).ok().as_ref().map(end_of);
    let mut parts = numbered_paths(path, "");
    parts.retain(|path| {
        let Ok(part) = open_quietly(path) else { return false };
        let is_part = part.0.has(BlockKind::LATER_PART)
            || is_split && end_before.is_some() && part.parent() == end_before;
        if is_part {
            end_before = Some(end_of(&part));
        }
        is_part
    });
    parts
}

/// The files of the run at a destination, the last first, and locks that keep other writers from them.
fn lock_run(destination: &Destination, is_split: bool) -> Result<(Vec<PathBuf>, Vec<File>)> {
    destination.check()?;
    let mut locks = Vec::from_iter(destination.lock()?);
    let mut parts = later_parts(destination.path(), is_split);
    parts.reverse();
    for part in parts.iter().map(|part| destination.beside(part)) {
        part.check()?;
        // Only the last can still be growing, and a long run has more parts than a process may open.
        if locks.len() < 2 {
            locks.extend(part.lock()?);
        }
    }
    Ok((parts, locks))
}

/// Fails as replacing the run at a destination would, with its later parts.
pub fn check_run(destination: &Destination) -> Result<()> {
    lock_run(destination, false).map(drop)
}

/// Removes the later parts of the run that a recording replaces, so that two runs' parts never mix.
///
/// # Errors
/// If there are any, and the destination does not allow overwriting.
pub fn remove_later_parts(destination: &Destination, is_split: bool) -> Result<()> {
    let (parts, _locks) = lock_run(destination, is_split)?;
    parts
        .iter()
        .flat_map(|part| [tail_path(part), part.clone()])
        .try_for_each(|file| remove_file(&file).map_err(write_error(&file)))
}

/// The run that a new recording replaces, kept in the folder `NAME.replaced`. Dropping this puts it back.
#[must_use = "the old files come back when this is dropped"]
pub struct SetAside {
    path: PathBuf,
    /// Where each file was, and where it is.
    moved: Vec<(PathBuf, PathBuf)>,
    folder: Option<PathBuf>,
}

fn folders_of(path: &Path) -> [PathBuf; 2] {
    ["replaced", "replaced-again"].map(|ending| path.with_added_extension(ending))
}

impl SetAside {
    /// Moves a destination's file away, with its crash tail and later parts.
    pub fn new(destination: &Destination) -> Result<Self> {
        let (mut files, _locks) = lock_run(destination, false)?;
        let given = destination.path();
        let target = (given.is_symlink() && given.is_file()).then(|| given.canonicalize().ok()).flatten();
        let path = target.unwrap_or_else(|| given.to_owned());
        let mut set_aside = Self { path: path.clone(), moved: Vec::new(), folder: None };
        if !path.is_file() {
            return Ok(set_aside);
        }
        // What a killed run has set aside is the last whole recording. It stays, and that run's stump goes beside it.
        let [first, second] = folders_of(&path);
        let folder = if first.exists() { second } else { first };
        let _ = std::fs::remove_dir_all(&folder);
        create_private_folder(&folder).map_err(write_error(&folder))?;
        set_aside.folder = Some(folder.clone());
        files.push(path);
        for file in files.iter().flat_map(|file| [tail_path(file), file.clone()]).filter(|file| file.exists())
        {
            let aside = folder.join(file.file_name().unwrap_or_default());
            disk::rename(&file, &aside).map_err(write_error(&file))?;
            set_aside.moved.push((file, aside));
        }
        Ok(set_aside)
    }

    /// Where the new recording goes: the file itself, if the destination is a link to it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Deletes the old run, since the new one is whole.
    pub fn discard(mut self) {
        if self.folder.take().is_none() {
            return;
        }
        for folder in folders_of(&self.path).iter().filter(|folder| folder.exists()) {
            if let Err(error) = std::fs::remove_dir_all(folder) {
                tracing::warn!("{folder:?} is no longer needed, but could not be removed: {error}");
            }
        }
    }

    fn put_back(&self) -> Result<()> {
        if self.moved.iter().any(|(file, _)| *file == self.path) {
            let tail = tail_path(&self.path);
            remove_file(&tail).map_err(write_error(&tail))?;
        }
        self.moved.iter().try_for_each(|(file, aside)| disk::rename(aside, file).map_err(write_error(file)))
    }
}

impl Drop for SetAside {
    fn drop(&mut self) {
        let Some(folder) = &self.folder else { return };
        if let Err(error) =
            self.put_back().and_then(|()| std::fs::remove_dir_all(folder).map_err(write_error(folder)))
        {
            tracing::error!("the old recording stays in {folder:?}: {error}");
        }
    }
}
