//! A file that reaches the disk at an interval of real time, which bounds what a power cut loses.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use afteraction_store::disk::OutputFile;

#[derive(Clone, Copy)]
pub(crate) struct SyncTimer {
    interval: Duration,
    synced: Instant,
}

impl SyncTimer {
    pub fn new(interval: Duration) -> Self {
        Self { interval, synced: Instant::now() }
    }

    /// Whether it is time to sync. If so, the next interval begins.
    pub fn rings(&mut self) -> bool {
        let is_due = self.synced.elapsed() >= self.interval;
        if is_due {
            self.synced = Instant::now();
        }
        is_due
    }
}

/// It is synced, if that is due, when it is flushed.
pub(crate) struct SyncedFile {
    pub file: OutputFile,
    pub timer: SyncTimer,
}

impl Write for SyncedFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.timer.rings() { self.file.sync() } else { Ok(()) }
    }
}
