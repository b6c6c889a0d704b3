//! The one writer of outputs. It refuses an output that is an input, locks, writes beside the target, and renames.
//!
//! Only what must be readable while it grows, such as a live recording, is written in place.

use std::fs::{File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempPath;

use crate::disk::{self, Change, OutputFile, folder_of};
use crate::error::{ReplayError, Result};
use crate::locks::{is_regular, lock_at, lockable};
use crate::names::tail_path;
use crate::unfinished::Unfinished;
use crate::windows;

#[cfg(unix)]
const OWNER_ONLY: u32 = 0o600;

/// Where an output goes, and what it may replace.
#[derive(Clone, Debug)]
#[must_use]
pub struct Destination {
    path: PathBuf,
    overwrite: bool,
    readers: Readers,
    inputs: Vec<PathBuf>,
}

/// Who may read a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Readers {
    /// Those who could read the file that it replaces, or else whoever the system lets.
    AsBefore,
    Owner,
}

pub(crate) fn write_error(path: &Path) -> impl FnOnce(io::Error) -> ReplayError {
    move |cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => ReplayError::Exists { path: path.to_owned() },
        _ => ReplayError::Write { path: path.to_owned(), cause: Arc::new(cause) },
    }
}

fn check_name(path: &Path) -> Result<()> {
    let flaw = cfg!(windows).then(|| windows::flaw_of_path(path)).flatten();
    flaw.map_or(Ok(()), |flaw| Err(ReplayError::BadName { path: path.to_owned(), flaw }))
}

impl Destination {
    /// A file that must not exist yet.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            path: path.as_ref().to_owned(),
            overwrite: false,
            readers: Readers::AsBefore,
            inputs: Vec::new(),
        }
    }

    /// Replaces a file of the same name, which is otherwise an error.
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// Lets only its owner read it, as befits a recording.
    pub fn private(self) -> Self {
        Self { readers: Readers::Owner, ..self }
    }

    /// Names a file that is being read, which is never replaced, by whatever spelling or link. Nor is its crash tail.
    pub fn apart_from(mut self, input: impl AsRef<Path>) -> Self {
        self.inputs.extend([input.as_ref().to_owned(), tail_path(input.as_ref())]);
        self
    }

    /// Another file, on the same terms.
    pub(crate) fn beside(&self, path: &Path) -> Self {
        Self { path: path.to_owned(), ..self.clone() }
    }

    /// Its path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails as creating it would, before any long work is done for it.
    pub fn check(&self) -> Result<()> {
        if crate::is_remote(&self.path) {
            return Err(ReplayError::RemoteOutput { path: self.path.clone() });
        }
        check_name(&self.path)?;
        let is_input =
            |input: &PathBuf| input.is_file() && same_file::is_same_file(input, &self.path).unwrap_or(false);
        let is_file = self.path.is_file();
        if is_file && self.inputs.iter().any(is_input) {
            return Err(ReplayError::OutputIsInput { path: self.path.clone() });
        }
        if !self.overwrite && self.path.exists() {
            return Err(ReplayError::Exists { path: self.path.clone() });
        }
        Ok(())
    }

    /// Writes a whole file.
    pub fn write(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        let mut file = self.create()?;
        file.write_all(bytes.as_ref()).map_err(write_error(&self.path))?;
        file.keep()
    }

    /// Begins a file beside where it will be. No other writer touches the old one until it is kept or dropped.
    pub fn create(&self) -> Result<NewFile> {
        self.check()?;
        if self.path.exists() && !self.path.is_file() {
            return Err(write_error(&self.path)(io::Error::other("it is not a regular file")));
        }
        // Following a link first replaces the file, not the link.
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let replaced = self.lock()?;
        let create =
            |name: &Path| disk::apply(Change::Create(name), || self.options().create_new(true).open(name));
        let created = tempfile::Builder::new().make_in(folder_of(&path), create);
        // The library's own message names the temporary file, which would only confuse.
        let (file, temporary) =
            created.map_err(|error| write_error(&path)(error.kind().into()))?.into_parts();
        if let Some(replaced) = replaced.as_ref().filter(|_| self.readers == Readers::AsBefore) {
            set_permissions(&file, &path, replaced.metadata().map_err(write_error(&path))?.permissions());
        }
        Ok(NewFile {
            file: OutputFile::new(file, &temporary),
            _unfinished: Unfinished::mark(&temporary),
            temporary,
            path,
            overwrite: self.overwrite,
            replaced,
        })
    }

    fn options(&self) -> OpenOptions {
        let mut options = File::options();
        options.write(true);
        #[cfg(unix)]
        if self.readers == Readers::Owner {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, OWNER_ONLY);
        }
        options
    }

    /// Opens a file that grows under its own name, and keeps other writers out until it is closed.
    pub fn create_in_place(&self) -> Result<OutputFile> {
        self.check()?;
        let path = &self.path;
        let open = || lockable(&mut self.options()).create(true).create_new(!self.overwrite).open(path);
        // It is emptied only once it is known to be nobody else's.
        let file = lock_at(path, || disk::apply(Change::Create(path), open))?;
        if is_regular(&file) && self.overwrite {
            disk::apply(Change::Create(path), || file.set_len(0)).map_err(write_error(path))?;
            #[cfg(unix)]
            if self.readers == Readers::Owner {
                set_permissions(&file, path, std::os::unix::fs::PermissionsExt::from_mode(OWNER_ONLY));
            }
        }
        Ok(OutputFile::new(file, path))
    }

    /// Keeps other writers from the file that is there, if one is.
    pub(crate) fn lock(&self) -> Result<Option<File>> {
        self.path
            .is_file()
            .then(|| lock_at(&self.path, || lockable(File::options().read(true)).open(&self.path)))
            .transpose()
    }
}

/// A file system without permissions, such as FAT, is still written to.
fn set_permissions(file: &File, path: &Path, permissions: Permissions) {
    if let Err(error) = file.set_permissions(permissions) {
        tracing::warn!("who may read {path:?} could not be set: {error}");
    }
}

/// A file that appears under its name only when it is whole.
pub struct NewFile {
    file: OutputFile,
    temporary: TempPath,
    path: PathBuf,
    overwrite: bool,
    /// Holds the lock.
    replaced: Option<File>,
    _unfinished: Unfinished,
}

impl NewFile {
    pub(crate) fn has_locked_the_old_one(&self) -> bool {
        self.replaced.is_some()
    }

    /// Another handle that writes to it, for a writer that must own one.
    pub fn handle(&self) -> Result<File> {
        self.file.handle().map_err(write_error(&self.path))
    }

    /// Gives it its name, once it is on the disk.
    pub fn keep(mut self) -> Result<()> {
        self.file.sync().map_err(write_error(&self.path))?;
        let path = self.path.clone();
        self.rename()?;
        disk::sync_name(&path);
        Ok(())
    }

    fn rename(self) -> Result<()> {
        let from = self.temporary.to_path_buf();
        drop(self.file);
        let rename = || match (self.overwrite, cfg!(windows)) {
            (true, true) => windows::replace(&from, &self.path),
            (true, false) => std::fs::rename(&from, &self.path),
            (false, _) => rename_to_free_name(self.temporary, &self.path),
        };
        disk::apply(Change::Rename { from: &from, to: &self.path }, rename).map_err(write_error(&self.path))
    }
}

fn rename_to_free_name(mut temporary: TempPath, to: &Path) -> io::Result<()> {
    if !cfg!(windows) {
        return temporary.persist_noclobber(to).map_err(|error| error.error);
    }
    let long = TempPath::try_from_path(windows::verbatim(&temporary)?)?;
    temporary.disable_cleanup(true);
    long.persist_noclobber(windows::verbatim(to)?).map_err(|error| error.error)
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Makes the folder that a file is to be in.
pub fn create_folder_of(path: &Path) -> Result<()> {
    if crate::is_remote(path) {
        return Err(ReplayError::RemoteOutput { path: path.to_owned() });
    }
    check_name(path)?;
    let Some(folder) = path.parent() else { return Ok(()) };
    let unwritable = |cause| ReplayError::Write { path: folder.to_owned(), cause: Arc::new(cause) };
    std::fs::create_dir_all(folder).map_err(unwritable)
}

/// Writes one of a report's many files, with its folder. The next run makes it again, so it does not wait for the disk.
pub fn write_report_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    create_folder_of(path)?;
    let mut file = Destination::new(path).overwrite(true).create()?;
    file.write_all(bytes.as_ref()).map_err(write_error(path))?;
    file.rename()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with_old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        std::fs::write(&path, "old").unwrap();
        (folder, path)
    }

    #[test]
    fn a_file_that_is_not_kept_leaves_the_old_one_and_nothing_else() {
        let (folder, path) = folder_with_old_file();
        Destination::new(&path).overwrite(true).create().unwrap().write_all(b"half").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_file_is_replaced_only_when_that_is_asked_for() {
        let (_folder, path) = folder_with_old_file();
        assert!(matches!(Destination::new(&path).write("new"), Err(ReplayError::Exists { .. })));
        Destination::new(&path).overwrite(true).write("new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn a_file_that_is_being_read_is_replaced_and_its_reader_keeps_the_old_one() {
        let (_folder, path) = folder_with_old_file();
        let reader = File::open(&path).unwrap();
        Destination::new(&path).overwrite(true).write("new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
        assert_eq!(io::read_to_string(reader).unwrap(), "old");
    }

    #[test]
    fn a_path_may_be_longer_than_260_characters() {
        let folder = tempfile::tempdir().unwrap();
        let path = (0..4).fold(folder.path().to_owned(), |path, _| path.join("long".repeat(20)));
        create_folder_of(&path).unwrap();
        Destination::new(&path).write("old").unwrap();
        Destination::new(&path).overwrite(true).write("new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
    }

    #[test]
    fn an_input_is_not_replaced_under_another_name() {
        let (folder, path) = folder_with_old_file();
        let link = folder.path().join("link");
        std::fs::hard_link(&path, &link).unwrap();
        let destination = Destination::new(link).overwrite(true).apart_from(&path);
        assert!(matches!(destination.create_in_place(), Err(ReplayError::OutputIsInput { .. })));
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
    }

    #[test]
    fn a_file_that_is_growing_refuses_a_second_writer() {
        let (_folder, path) = folder_with_old_file();
        let destination = Destination::new(&path).overwrite(true);
        let mut live = destination.create_in_place().unwrap();
        live.write_all(b"live").unwrap();
        assert!(matches!(destination.create_in_place(), Err(ReplayError::Busy { .. })));
        assert_eq!(std::fs::read(&path).unwrap(), b"live");
    }
}
