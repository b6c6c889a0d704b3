//! What the timeline draws of a range of ticks, in bins of about a pixel.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Viewer;
use crate::bins::Bins;
use crate::pacing::lock;
use crate::source::Source;

const MAX_LANES: usize = 64;

#[derive(Deserialize)]
pub(crate) struct TimelineQuery {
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
pub(crate) struct Timeline {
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
    let blocks = &overview.blocks
        [overview.blocks.partition_point(|block| on_page(block.ticks.end) <= bins.ticks().start)..];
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

pub(crate) fn bins(viewer: &Viewer, query: TimelineQuery) -> Result<Timeline> {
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
