//! Where finished blocks go: a file, any writer, or a ring.

use std::io::{self, Write};
use std::path::PathBuf;

use afteraction_format::{Block, FileWriter, Packer};
use afteraction_store::disk::remove_file;

use crate::ring::Ring;
use crate::synced::SyncedFile;

pub(crate) enum Output {
    /// With the path of its crash tail, which a device or pipe does not have.
    File(FileWriter<SyncedFile>, Option<PathBuf>),
    Writer(FileWriter<Box<dyn Write + Send>>),
    Ring(Ring),
}

impl Output {
    pub fn append(&mut self, block: Block) -> io::Result<()> {
        match self {
            Self::File(writer, _) => writer.append(&block).and_then(|()| writer.sink().flush()),
            Self::Writer(writer) => writer.append(&block).and_then(|()| writer.sink().flush()),
            Self::Ring(ring) => {
                ring.append(block);
                Ok(())
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        match self {
            Self::File(writer, _) => writer.bytes(),
            Self::Writer(writer) => writer.bytes(),
            Self::Ring(ring) => ring.bytes(),
        }
    }

    /// Returns the final length. The crash tail goes only once the file is on the disk.
    pub fn finish(self, packer: &mut Packer) -> io::Result<u64> {
        match self {
            Self::File(writer, tail_path) => {
                let (mut sink, bytes) = writer.finish(packer)?;
                sink.file.sync()?;
                if let Some(Err(error)) = tail_path.as_deref().map(remove_file) {
                    tracing::warn!("the crash tail is no longer needed, but could not be removed: {error}");
                }
                Ok(bytes)
            }
            Self::Writer(writer) => writer.finish(packer).map(|(_, bytes)| bytes),
            Self::Ring(ring) => {
                ring.finish();
                Ok(0)
            }
        }
    }
}
