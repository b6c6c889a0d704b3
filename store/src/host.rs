//! The time and chance that a recording needs from outside. A browser gives WebAssembly neither, unless the game passes them on.

use std::io;
use std::sync::{LazyLock, OnceLock};
use std::time::{Duration, Instant, SystemTime};

/// Whether this build is for a browser, where the standard library has no threads, files, clock or random numbers.
pub const IS_WEB: bool = cfg!(all(target_family = "wasm", target_os = "unknown"));

static WEB_CLOCK: OnceLock<fn() -> f64> = OnceLock::new();

/// Gives a web build the time, as a function that returns the seconds since 1970. Other builds have a clock, and ignore it.
///
/// Without one, recordings are dated 1970, and a seek takes as long as it needs in one frame.
pub fn use_clock(seconds_since_1970: fn() -> f64) {
    let _ = WEB_CLOCK.set(seconds_since_1970);
}

/// The time of day, if there is a clock.
pub fn since_1970() -> Option<Duration> {
    match IS_WEB {
        true => Duration::try_from_secs_f64(WEB_CLOCK.get()?()).ok(),
        false => SystemTime::UNIX_EPOCH.elapsed().ok(),
    }
}

/// Stands still where there is no clock.
fn steady_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    if IS_WEB { since_1970().unwrap_or_default() } else { START.elapsed() }
}

/// A moment of real time. Without a clock, it never passes.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(Duration);

impl Deadline {
    /// So long from now.
    pub fn after(wait: Duration) -> Self {
        Self(steady_time().saturating_add(wait))
    }

    /// Whether it has come.
    pub fn has_passed(self) -> bool {
        steady_time() >= self.0
    }
}

/// Lets real time pass, except in a browser, whose one thread may not wait.
pub fn pause(length: Duration) {
    if !IS_WEB {
        std::thread::sleep(length);
    }
}

/// Bytes that no other call has given.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) fn fresh_bytes(_seed: u64) -> io::Result<[u8; 16]> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(bytes)
}

/// Bytes that differ with the time, and with all the seeds that have been given.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) fn fresh_bytes(seed: u64) -> io::Result<[u8; 16]> {
    static LAST: std::sync::Mutex<u128> = std::sync::Mutex::new(0);
    let mut last = LAST.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    let known = [*last, steady_time().as_nanos()].map(u128::to_le_bytes);
    *last = xxhash_rust::xxh3::xxh3_128_with_seed(known.as_flattened(), seed);
    Ok(last.to_le_bytes())
}

/// A number for a game to start from.
pub fn random_number() -> io::Result<u64> {
    if IS_WEB && since_1970().is_none() {
        return Err(io::Error::other("a web build draws it from the time, so call `use_clock` first"));
    }
    Ok(u128::from_le_bytes(fresh_bytes(0)?) as u64)
}
