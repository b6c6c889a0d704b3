//! What the timeline draws of a range of ticks, in bins of about a pixel.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::source::Source;
use super::{Viewer, lock};
use crate::output::Result;

const MAX_BINS: usize = 8192;
const MAX_LANES: usize = 64;

/// Equal stretches of ticks, end to end.
#[derive(Clone, Copy, Deserialize)]
pub(super) struct Bins {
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

#[derive(Deserialize)]
pub(super) struct TimelineQuery {
    bins: Bins,
    /// The types to have lanes.
    types: Vec<String>,
}

#[derive(Serialize)]
struct Side {
    /// For each type that was asked for, the messages in each bin.
    lanes: Vec<Vec<f32>>,
    /// The first in each bin.
    keyframes: Vec<u64>,
}

#[derive(Serialize)]
pub(super) struct Timeline {
    sides: Vec<Side>,
    /// For each bin: 2 if messages differ, 1 if only the state does, and else 0.
    differences: Vec<u8>,
}

/// Bins and answer are in the page's ticks, from which the source's own are `shift` on.
fn side(source: &Source, shift: i64, TimelineQuery { bins, types }: &TimelineQuery) -> Side {
    let on_page = |tick: u64| tick.saturating_sub_signed(shift);
    let mut keyframes: Vec<u64> = source
        .recording()
        .keyframes()
        .filter_map(|tick| tick.checked_sub_signed(shift))
        .filter(|tick| bins.ticks().contains(tick))
        .collect();
    keyframes.dedup_by_key(|tick| bins.index(*tick));
    let (overview, mut lanes) =
        (lock(&source.overview), vec![vec![0.0; bins.count()]; types.len().min(MAX_LANES)]);
    let ids = types
        .iter()
        .take(MAX_LANES)
        .enumerate()
        .filter_map(|(lane, name)| Some((*overview.type_ids.get(&**name)?, lane)));
    let lane_of: BTreeMap<u16, usize> = ids.collect();
    let blocks =
        &overview.blocks[overview.blocks.partition_point(|block| on_page(block.ticks.end) <= bins.start)..];
    for block in blocks.iter().take_while(|block| on_page(block.ticks.start) < bins.ticks().end) {
        for count in &block.counts {
            let Some(&lane) = lane_of.get(&count.type_id) else { continue };
            let start = block.ticks.start + u64::from(count.offset);
            let end = (start + block.stretch).min(block.ticks.end);
            for (bin, ticks) in bins.shares(on_page(start)..on_page(end)) {
                lanes[lane][bin] += count.messages as f32 * ticks as f32 / (end - start) as f32;
            }
        }
    }
    Side { lanes, keyframes }
}

pub(super) fn bins(viewer: &Viewer, query: TimelineQuery) -> Result<Timeline> {
    let differences =
        viewer.comparison.as_ref().map(|comparison| comparison.in_bins(query.bins)).unwrap_or_default();
    Ok(Timeline {
        sides: viewer
            .sources
            .iter()
            .enumerate()
            .map(|(index, source)| side(source, viewer.shift_of(index), &query))
            .collect(),
        differences,
    })
}
