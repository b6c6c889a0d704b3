//! The bytes of a recording, on disk or in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use afteraction_core::limits::MAX_BLOCK_BYTES;
use afteraction_format::{Block, BlockEntry, FRAME_BYTES, FormatError, Span};

use crate::error::{ReplayError, Result};

enum Bytes {
    File(Mutex<File>),
    Memory(Vec<u8>),
}

pub(crate) struct Source {
    pub path: PathBuf,
    /// Fixed when it is opened, so a file that is still growing reads as one consistent prefix.
    pub length: u64,
    bytes: Bytes,
}

fn read_error(path: &Path) -> impl FnOnce(io::Error) -> ReplayError {
    move |cause| ReplayError::Read { path: path.to_owned(), cause: Arc::new(cause) }
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        // Checked before opening, which for a pipe would block.
        if !path.metadata().map_err(read_error(path))?.is_file() {
            return Err(read_error(path)(io::Error::other("it is not a regular file")));
        }
        let file = File::open(path).map_err(read_error(path))?;
        let length = file.metadata().map_err(read_error(path))?.len();
        Ok(Self { path: path.to_owned(), length, bytes: Bytes::File(Mutex::new(file)) })
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { path: "the recording".into(), length: bytes.len() as u64, bytes: Bytes::Memory(bytes) }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.bytes, Bytes::File(_))
    }

    /// Fewer bytes than asked for at the end.
    pub fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let length = length.min(self.length.saturating_sub(offset)) as usize;
        match &self.bytes {
            Bytes::Memory(bytes) => Ok(bytes[offset.min(self.length) as usize..][..length].to_vec()),
            Bytes::File(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut bytes = vec![0; length];
                let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
                read.map(|()| bytes).map_err(read_error(&self.path))
            }
        }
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
