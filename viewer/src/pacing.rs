//! How requests and background work share time and data.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long one request reads before it answers with what it has.
pub(crate) const TIME_SLICE: Duration = Duration::from_millis(30);
/// How often background work looks whether a file has grown.
pub(crate) const POLL_EVERY: Duration = Duration::from_millis(200);

/// A panic while a lock was held leaves data that is still fit to be looked at.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
