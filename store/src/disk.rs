//! Every change that an output makes to a disk. A test can mount a disk of its own on a folder, to make them fail.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

/// One step of writing.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each is the system call of its name")]
pub enum Change<'a> {
    Create(&'a Path),
    Write { path: &'a Path, bytes: usize },
    Sync(&'a Path),
    Rename { from: &'a Path, to: &'a Path },
    Remove(&'a Path),
}

/// Stands between the outputs in a folder and the real disk.
pub trait Disk: Send + Sync {
    /// Fails a change, or has `make` make it. A write is given how many of its bytes to write, and returns how many it did.
    fn apply(
        &self,
        change: Change<'_>,
        make: &mut dyn FnMut(usize) -> io::Result<usize>,
    ) -> io::Result<usize>;
}

static MOUNTS: RwLock<Vec<(PathBuf, Arc<dyn Disk>)>> = RwLock::new(Vec::new());

/// While this lives, changes below a folder pass through a [`Disk`].
pub struct Mount(PathBuf);

impl Mount {
    /// `folder` is absolute, and spelled as the outputs' paths will be.
    pub fn new(folder: &Path, disk: Arc<dyn Disk>) -> Self {
        MOUNTS.write().unwrap_or_else(PoisonError::into_inner).push((folder.to_owned(), disk));
        Self(folder.to_owned())
    }
}

impl Drop for Mount {
    fn drop(&mut self) {
        MOUNTS.write().unwrap_or_else(PoisonError::into_inner).retain(|(folder, _)| *folder != self.0);
    }
}

fn disk_of(path: &Path) -> Option<Arc<dyn Disk>> {
    let mounts = MOUNTS.read().unwrap_or_else(PoisonError::into_inner);
    mounts.iter().find(|(folder, _)| path.starts_with(folder)).map(|(_, disk)| disk.clone())
}

/// Makes a change that is all or nothing.
pub(crate) fn apply<T>(change: Change<'_>, make: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
    let (Change::Create(path)
    | Change::Write { path, .. }
    | Change::Sync(path)
    | Change::Rename { to: path, .. }
    | Change::Remove(path)) = change;
    let Some(disk) = disk_of(path) else { return make() };
    let mut make = Some(make);
    let mut made = None;
    disk.apply(change, &mut |_| {
        made = make.take().map(|make| make()).transpose()?;
        Ok(0)
    })?;
    made.ok_or_else(|| io::Error::other("the disk has not made the change"))
}

/// Removes a file, if it is there.
pub fn remove_file(path: &Path) -> io::Result<()> {
    match apply(Change::Remove(path), || std::fs::remove_file(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    apply(Change::Rename { from, to }, || std::fs::rename(from, to))
}

/// Makes a folder that only its owner can look into.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let builder = &mut std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    apply(Change::Create(path), || builder.create(path))
}

/// Has a file's name outlast a power cut. Many systems cannot sync a folder, and need not.
pub(crate) fn sync_name(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that is open for writing.
pub struct OutputFile {
    file: File,
    path: PathBuf,
    disk: Option<Arc<dyn Disk>>,
    can_sync: bool,
    is_name_synced: bool,
}

impl OutputFile {
    pub(crate) fn new(file: File, path: &Path) -> Self {
        // Devices and pipes cannot be synced, and need not be.
        let can_sync = file.metadata().is_ok_and(|metadata| metadata.is_file());
        Self { file, path: path.to_owned(), disk: disk_of(path), can_sync, is_name_synced: false }
    }

    /// Another handle to it, such as a child process needs.
    pub fn handle(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// Goes on writing at an offset.
    pub fn seek_to(&mut self, offset: u64) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset)).map(drop)
    }

    /// Waits until what was written is on the disk. A file system that cannot do that gets a warning, and no error.
    pub fn sync(&mut self) -> io::Result<()> {
        if !self.can_sync {
            return Ok(());
        }
        match apply(Change::Sync(&self.path), || self.file.sync_data()) {
            Err(error)
                if matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput) =>
            {
                self.can_sync = false;
                let folder = folder_of(&self.path);
                tracing::warn!(
                    "the file system of {folder:?} cannot sync ({error}), so a power cut may lose what is written there"
                );
                Ok(())
            }
            Ok(()) if !std::mem::replace(&mut self.is_name_synced, true) => {
                sync_name(&self.path);
                Ok(())
            }
            synced => synced,
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(disk) = &self.disk else { return self.file.write(bytes) };
        let change = Change::Write { path: &self.path, bytes: bytes.len() };
        disk.apply(change, &mut |count| self.file.write(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
