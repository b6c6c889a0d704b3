//! Clocks and statistics.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::{Context, Result};
use cpu_time::{ProcessTime, ThreadTime};

/// A frame at 60 Hz.
pub const FRAME_MS: f64 = 1000.0 / 60.0;

/// Figures by name.
pub type Figures = BTreeMap<String, f64>;

pub fn figures<const N: usize>(pairs: [(&str, f64); N]) -> Figures {
    pairs.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect()
}

/// Seconds on each clock.
#[derive(Clone, Copy)]
pub struct Cost {
    pub thread: f64,
    pub process: f64,
    pub wall: f64,
}

/// The least that each contestant has cost in any round. Interleaving rounds spreads noise over all.
#[derive(Default)]
pub struct Minima(BTreeMap<String, Cost>);

impl Minima {
    pub fn time<T>(&mut self, name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (thread, process, wall) = (ThreadTime::now(), ProcessTime::now(), Instant::now());
        let result = work()?;
        let [thread, process, wall] =
            [thread.elapsed(), process.elapsed(), wall.elapsed()].map(|time| time.as_secs_f64());
        let least = self.0.entry(name.to_owned()).or_insert(Cost { thread, process, wall });
        *least = Cost {
            thread: least.thread.min(thread),
            process: least.process.min(process),
            wall: least.wall.min(wall),
        };
        Ok(result)
    }

    pub fn of(&self, name: &str) -> Cost {
        self.0[name]
    }
}

pub fn milliseconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work().map(|_| start.elapsed().as_secs_f64() * 1e3)
}

pub fn percentile(mut samples: Vec<f64>, percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

pub fn peak_memory_kb(process: u32) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))
        .context("peak memory is read from Linux's /proc")?;
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no peak memory is reported")?;
    Ok(peak.trim_end_matches("kB").trim().parse()?)
}
