//! Compresses and writes blocks on a second thread, while the next is being read.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use afteraction_format::{Packer, TickBlock};
use afteraction_store::{NewRecording, ReplayError};

pub(super) struct Packing {
    blocks: Option<SyncSender<Box<TickBlock>>>,
    worker: Option<JoinHandle<Result<NewRecording, ReplayError>>>,
}

impl Packing {
    pub fn start(mut file: NewRecording) -> Self {
        let (blocks, queue) = sync_channel::<Box<TickBlock>>(2);
        let worker = std::thread::spawn(move || {
            let mut thorough = Packer::thorough();
            for block in queue {
                file.pack(|_| thorough.pack_ticks(&block))?;
            }
            Ok(file)
        });
        Self { blocks: Some(blocks), worker: Some(worker) }
    }

    /// Fails with the error of an earlier block, if there was one.
    pub fn add(&mut self, block: TickBlock) -> Result<(), ReplayError> {
        let is_taken = self.blocks.as_ref().is_some_and(|blocks| blocks.send(Box::new(block)).is_ok());
        if is_taken { Ok(()) } else { self.stop().map(drop) }
    }

    fn stop(&mut self) -> Result<Option<NewRecording>, ReplayError> {
        self.blocks = None;
        let joined = self.worker.take().map(JoinHandle::join);
        joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).transpose()
    }

    pub fn finish(mut self) -> Result<(), ReplayError> {
        self.stop()?.map_or(Ok(()), |file| file.finish().map(drop))
    }
}

/// The unfinished file is gone before the caller goes on.
impl Drop for Packing {
    fn drop(&mut self) {
        self.blocks = None;
        let _ = self.worker.take().map(JoinHandle::join);
    }
}
