//! What a recorder has done, as its two threads share it and as a game reads it.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use afteraction_store::RecordError;

/// What a recorder has done since it was attached.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RecorderStatus {
    /// False while it is idle, and after an error.
    pub is_recording: bool,
    /// How many ticks it has taken.
    pub ticks: u64,
    /// How many bytes it has written, or a ring holds.
    pub bytes: u64,
    /// How often the game had to wait because the worker was behind.
    pub waits: u64,
    /// How long it waited in all.
    pub waited: Duration,
    /// The files that it has begun or dumped, and those that it has made of a killed run's ring.
    pub files: Vec<PathBuf>,
    /// Why the last recording ended early.
    pub error: Option<RecordError>,
}

/// A lock that survives a panic, since a crash is when the recorder matters most.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Shared by all files of one recorder.
#[derive(Default)]
pub(crate) struct SharedStatus(Mutex<RecorderStatus>);

impl SharedStatus {
    pub fn edit(&self) -> MutexGuard<'_, RecorderStatus> {
        lock(&self.0)
    }

    pub fn fail(&self, error: RecordError) {
        tracing::error!("recording stopped: {error}");
        self.edit().error.get_or_insert(error);
    }
}
