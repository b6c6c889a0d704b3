//! A ring's copy on the disk: a folder with a file for each segment, which goes when the ring forgets it.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use afteraction_format::{Block, BlockKind, FileWriter, Header, Packer};
use afteraction_store::disk::{OutputFile, create_private_folder, remove_file};
use afteraction_store::{Destination, RecordError, ring_path, ring_tail_path, segment_path, segment_paths};

use super::copy::{RingCopy, warn_of_memory_only};
use crate::error::Result;
use crate::files;
use crate::synced::SyncTimer;

pub(crate) struct RingFolder {
    path: PathBuf,
    /// While it is held, other processes know that the ring is alive.
    lock: File,
    /// The numbers of the whole segments that the folder has.
    numbers: std::ops::Range<u64>,
    /// Those that may not have reached the disk yet. The last is being written.
    unsynced: VecDeque<FileWriter<OutputFile>>,
    timer: SyncTimer,
    has_failed: bool,
}

/// Bounds the open files of a ring whose segments are far shorter than the interval of syncs.
const MAX_UNSYNCED: usize = 16;

fn lock_path(folder: &Path) -> PathBuf {
    folder.join("lock")
}

/// There is no lock if a ring is running in the folder.
pub(super) fn lock(folder: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).create(true).truncate(false).open(lock_path(folder))?;
    // On a file system without locks, one game at a time is the likely case.
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// The newest goes first. What a kill leaves is then the start of a ring, and no stump of its end.
pub(super) fn remove(folder: &Path, lock: File) -> io::Result<()> {
    remove_file(&ring_tail_path(folder))?;
    segment_paths(folder).iter().rev().try_for_each(|segment| remove_file(segment))?;
    drop(lock);
    remove_file(&lock_path(folder))?;
    std::fs::remove_dir(folder)
}

impl RingFolder {
    /// Makes the folder of a ring, under a numbered name if another game's is there.
    pub fn create(ring: &Path, timer: SyncTimer) -> Result<Self> {
        let make = |name: &Path| {
            // The game may change its working directory later.
            let path = std::path::absolute(ring_path(name))?;
            match create_private_folder(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    Err(RecordError::Exists { path })
                }
                Err(cause) => Err(RecordError::Create { path, cause: cause.into() }),
                Ok(()) => Ok(path),
            }
        };
        let (path, _) = files::under_next_name(ring, 1, make)?;
        let lock = lock(&path)?.ok_or_else(|| RecordError::Busy { path: path.clone() })?;
        Ok(Self { path, lock, numbers: 0..0, unsynced: VecDeque::new(), timer, has_failed: false })
    }

    pub fn tail_path(&self) -> PathBuf {
        ring_tail_path(&self.path)
    }

    /// After a failure, what is there stays as it is.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if !self.has_failed
            && let Err(error) = work(self)
        {
            self.has_failed = true;
            warn_of_memory_only(&error);
        }
    }

    fn begin_segment(&mut self, header: Header) -> Result<()> {
        let file = files::create(&segment_path(&self.path, self.numbers.end))?;
        self.numbers.end += 1;
        self.unsynced.push_back(FileWriter::new(file, header, &mut Packer::default())?);
        Ok(())
    }

    /// Closes the oldest whole segment, and gives its file.
    fn release_oldest(&mut self) -> Option<PathBuf> {
        let oldest = self.numbers.next()?;
        let kept = (self.numbers.end - self.numbers.start) as usize;
        self.unsynced.drain(..self.unsynced.len().saturating_sub(kept));
        Some(segment_path(&self.path, oldest))
    }
}

impl RingCopy for RingFolder {
    fn append(&mut self, block: &Block, header: &Header) {
        self.attempt(|folder| {
            if block.frame.kind == BlockKind::KEYFRAME {
                folder.begin_segment(Header { start: block.frame.span, ..header.clone() })?;
            }
            folder.unsynced.back_mut().map_or(Ok(()), |segment| segment.append(block))?;
            if folder.timer.rings() || folder.unsynced.len() > MAX_UNSYNCED {
                folder.unsynced.iter_mut().try_for_each(|segment| segment.sink().sync())?;
                folder.unsynced.drain(..folder.unsynced.len().saturating_sub(1));
            }
            Ok(())
        });
    }

    fn forget_oldest(&mut self) {
        self.attempt(|folder| folder.release_oldest().map_or(Ok(()), |path| Ok(remove_file(&path)?)));
    }

    /// It is one rename, so a kill leaves either.
    fn thin_oldest(&mut self, header: Header, blocks: &[Block]) {
        self.attempt(|folder| {
            let Some(path) = folder.release_oldest() else { return Ok(()) };
            let mut thin = FileWriter::new(Vec::new(), header, &mut Packer::default())?;
            blocks.iter().try_for_each(|block| thin.append(block))?;
            Destination::new(&path)
                .overwrite(true)
                .private()
                .write(thin.sink())
                .map_err(files::refusal(&path))
        });
    }

    fn remove(self: Box<Self>) {
        drop(self.unsynced);
        if let Err(error) = remove(&self.path, self.lock) {
            tracing::warn!("{:?} is no longer needed, but could not be removed: {error}", self.path);
        }
    }
}
