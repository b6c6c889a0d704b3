//! Holds a process's clock, randomness, addresses and threads still, and varies them one at a time. Not for direct
//! use: depend on `afteraction`.
//!
//! A library that is preloaded does the work (see `preload/`). This crate carries it, starts a process with it, and
//! talks to it from within that process. It works on Linux with glibc; elsewhere [`Shim::new`] and [`Held::here`] give nothing.

#[cfg_attr(has_shim, path = "linux.rs")]
#[cfg_attr(not(has_shim), path = "elsewhere.rs")]
mod platform;
#[cfg_attr(not(has_shim), allow(dead_code))]
mod protocol;

use std::sync::LazyLock;
use std::time::Instant;

pub use platform::{Held, Shim};
use serde::{Deserialize, Serialize};

/// `Instant::now`, but real even while `check` holds the clock still or makes it race.
///
/// It is for an adapter's own patience with a load or a task, which would otherwise run out at once. Compare it
/// only with others of its kind, and not by `elapsed`.
pub fn real_now() -> Instant {
    static HELD: LazyLock<Option<Held>> = LazyLock::new(Held::here);
    HELD.iter().copied().for_each(Held::let_read);
    Instant::now()
}

/// Something outside a game that may differ from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[repr(u64)]
pub enum Source {
    /// Every clock.
    Clock = protocol::CLOCK,
    /// What the system gives as random, but for the next.
    Randomness = protocol::RANDOMNESS,
    /// The seeds of the standard library's hash tables.
    HashSeeds = protocol::HASH_SEEDS,
    /// Where each thread's stack lies, from which hashbrown's hasher takes its seeds.
    Stacks = protocol::STACKS,
    /// Where things lie on the heap.
    Addresses = protocol::ADDRESSES,
    /// The order in which threads run, and the number of cores.
    Threads = protocol::THREADS,
}

/// How a run departs from the one in which all is held, which is the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    /// What is varied.
    pub sources: Vec<Source>,
    /// Which of the ways to vary it, from 1. The first 24 give the same run every time.
    pub variant: u64,
    /// The ids of the only sites for which the clock and randomness are varied, unless there are none.
    pub sites: Vec<u64>,
    /// Whether to note the sites, which takes a backtrace at every call.
    pub notes_sites: bool,
}

/// A chain of calls that has read the clock or drawn randomness.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// The same in every process of one program.
    pub id: u64,
    /// What it has called for.
    pub source: Source,
    /// The innermost first.
    pub calls: Vec<Call>,
}

/// One frame of a backtrace.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// The function that makes the call.
    pub function: String,
    /// Its file and line, in a build with debug info.
    pub place: Option<(String, u32)>,
}
