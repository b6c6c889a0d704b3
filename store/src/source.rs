//! The bytes of a recording, wherever they lie. They are read a range at a time, and never all at once.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use afteraction_core::limits::MAX_BLOCK_BYTES;
use afteraction_format::{Block, BlockEntry, FRAME_BYTES, FormatError, Span};

use crate::error::{ReplayError, Result};

/// Somewhere that a recording can be read from in ranges, such as an archive or a server.
///
/// Opening one reads its first and last blocks and its tags. A seek reads a keyframe and the ticks after it.
pub trait RangedSource: Send + Sync + 'static {
    /// How many bytes it has. This is asked once.
    fn length(&self) -> io::Result<u64>;

    /// Fills `buffer` from `offset` on. The range lies within its length.
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl RangedSource for Vec<u8> {
    fn length(&self) -> io::Result<u64> {
        Ok(self.len() as u64)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.get(offset as usize..).unwrap_or_default().read_exact(buffer)
    }
}

struct OpenFile(Mutex<File>);

impl RangedSource for OpenFile {
    fn length(&self) -> io::Result<u64> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).metadata()?.len())
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    }
}

pub(crate) struct Source {
    /// What messages call it.
    pub path: PathBuf,
    /// Whether a command could open it by that path.
    pub is_file: bool,
    /// Fixed when it is opened, so a file that is still growing reads as one consistent prefix.
    pub length: u64,
    bytes: Box<dyn RangedSource>,
}

pub(crate) fn read_error(path: &Path) -> impl FnOnce(io::Error) -> ReplayError {
    move |cause| ReplayError::Read { path: path.to_owned(), cause: Arc::new(cause) }
}

impl Source {
    pub fn new(name: &Path, bytes: impl RangedSource) -> Result<Self> {
        let length = bytes.length().map_err(read_error(name))?;
        Ok(Self { path: name.to_owned(), is_file: false, length, bytes: Box::new(bytes) })
    }

    pub fn open(path: &Path) -> Result<Self> {
        // Checked before opening, which for a pipe would block.
        if !path.metadata().map_err(read_error(path))?.is_file() {
            return Err(read_error(path)(io::Error::other("it is not a regular file")));
        }
        let file = File::open(path).map_err(read_error(path))?;
        Ok(Self::new(path, OpenFile(Mutex::new(file)))?.at_path())
    }

    /// Says that a command can open it by its name.
    pub fn at_path(self) -> Self {
        Self { is_file: true, ..self }
    }

    /// Fewer bytes than asked for at the end.
    pub fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length.min(self.length.saturating_sub(offset)) as usize];
        if !bytes.is_empty() {
            self.bytes.read_at(offset, &mut bytes).map_err(read_error(&self.path))?;
        }
        Ok(bytes)
    }

    pub fn block(&self, entry: &BlockEntry) -> Result<Block> {
        let bytes = self.read(entry.offset, entry.bytes.min((FRAME_BYTES + MAX_BLOCK_BYTES) as u64))?;
        let block = Block::parse(bytes).map_err(self.damaged(entry.span))?;
        if (block.frame.kind, block.frame.span) != (entry.kind, entry.span) {
            return Err(self.damaged(entry.span)(FormatError::Malformed(
                "the block is not what the index says",
            )));
        }
        Ok(block)
    }

    /// What a newer build wrote is not damage.
    pub fn damaged(&self, span: Span) -> impl FnOnce(FormatError) -> ReplayError {
        move |cause| match cause {
            FormatError::Unsupported { .. } | FormatError::NewerVersion { .. } => self.unreadable(cause),
            _ => ReplayError::Damaged { path: self.path.clone(), ticks: span.range(), cause },
        }
    }

    pub fn unreadable(&self, cause: FormatError) -> ReplayError {
        ReplayError::Unreadable { path: self.path.clone(), cause }
    }
}
