//! Divides the ticks that are in sight among the pixels of a timeline.

use std::num::NonZeroU64;
use std::ops::Range;

use serde::Deserialize;

const MAX_BINS: usize = 8192;

/// Equal stretches of ticks, end to end.
#[derive(Clone, Copy, Deserialize)]
pub(crate) struct Bins {
    start: u64,
    step: NonZeroU64,
    count: usize,
}

impl Bins {
    pub fn count(&self) -> usize {
        self.count.min(MAX_BINS)
    }

    pub fn ticks(&self) -> Range<u64> {
        self.start..self.start.saturating_add(self.step.get().saturating_mul(self.count() as u64))
    }

    pub fn index(&self, tick: u64) -> Option<usize> {
        self.ticks().contains(&tick).then(|| ((tick - self.start) / self.step) as usize)
    }

    /// Each bin that some ticks touch, with how many of them it has.
    pub fn shares(self, ticks: Range<u64>) -> impl Iterator<Item = (usize, u64)> {
        let ticks = ticks.start.max(self.start)..ticks.end.min(self.ticks().end);
        let bins = self
            .index(ticks.start)
            .zip(self.index(ticks.end.saturating_sub(1)))
            .filter(|_| !ticks.is_empty());
        bins.into_iter().flat_map(|(first, last)| first..=last).map(move |bin| {
            let start = self.start + bin as u64 * self.step.get();
            (bin, ticks.end.min(start.saturating_add(self.step.get())) - ticks.start.max(start))
        })
    }
}
