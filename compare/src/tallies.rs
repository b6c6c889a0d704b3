//! Counts differences by type and field, in memory that does not grow with their number.

use std::ops::Range;

use afteraction_core::steps::steps;
use rustc_hash::FxHashMap;

use crate::{DifferenceKind, Tally};

const TIMELINE_BINS: u64 = 240;
const MAX_TALLIES: usize = 4096;
/// Enough for the components of a vector or quaternion.
const ITEMS_APART: usize = 4;

pub(crate) struct Tallies {
    indices: FxHashMap<(DifferenceKind, String, String), usize>,
    tallies: Vec<Tally>,
    ticks: Range<u64>,
    pub timeline: Vec<u64>,
}

impl Tallies {
    pub fn new(ticks: Range<u64>) -> Self {
        let timeline = vec![0; (ticks.end - ticks.start).clamp(1, TIMELINE_BINS) as usize];
        Self { indices: FxHashMap::default(), tallies: Vec::new(), ticks, timeline }
    }

    pub fn index(&mut self, kind: DifferenceKind, type_name: &str, field: &str) -> usize {
        let steps = steps(field)
            .map(|step| if step.parse().is_ok_and(|index: usize| index >= ITEMS_APART) { "*" } else { step });
        let mut key = (kind, type_name.to_owned(), steps.collect::<Vec<_>>().join("."));
        if self.tallies.len() >= MAX_TALLIES && !self.indices.contains_key(&key) {
            key = (kind, "*".to_owned(), String::new());
        }
        *self.indices.entry(key).or_insert_with_key(|(_, type_name, field)| {
            let (type_name, field) = (type_name.clone(), field.clone());
            self.tallies.push(Tally {
                kind,
                type_name,
                field,
                count: 0,
                first_tick: 0,
                first_actor: None,
                largest: None,
            });
            self.tallies.len() - 1
        })
    }

    #[inline]
    pub fn count(
        &mut self,
        index: usize,
        tick: u64,
        distance: Option<f64>,
        actor: impl FnOnce() -> Option<String>,
    ) {
        self.count_many(index, tick, 1, distance, actor);
    }

    #[inline]
    pub fn count_many(
        &mut self,
        index: usize,
        tick: u64,
        count: u64,
        distance: Option<f64>,
        actor: impl FnOnce() -> Option<String>,
    ) {
        let tally = &mut self.tallies[index];
        if tally.count == 0 || tick < tally.first_tick {
            (tally.first_tick, tally.first_actor) = (tick, actor());
        }
        tally.count += count;
        if let Some(distance) = distance {
            tally.largest = Some(tally.largest.map_or(distance, |largest| largest.max(distance)));
        }
    }

    pub fn mark(&mut self, tick: u64, differences: u64) {
        let (bins, length) = (self.timeline.len(), (self.ticks.end - self.ticks.start).max(1));
        let bin = u128::from(tick.saturating_sub(self.ticks.start)) * bins as u128 / u128::from(length);
        self.timeline[(bin as usize).min(bins - 1)] += differences;
    }

    pub fn finish(mut self) -> (Vec<Tally>, Vec<u64>) {
        self.tallies.retain(|tally| tally.count > 0);
        self.tallies.sort_by_key(|tally| (tally.first_tick, tally.kind));
        (self.tallies, self.timeline)
    }
}
