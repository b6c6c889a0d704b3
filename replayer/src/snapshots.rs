//! A bounded cache of states that a player has passed, which makes stepping backwards quick.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use afteraction_core::saved::Keyframe;

const MAX_COUNT: usize = 64;
const MAX_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(crate) struct Snapshots {
    by_tick: BTreeMap<u64, Keyframe>,
    bytes: usize,
}

fn size(keyframe: &Keyframe) -> usize {
    keyframe.parts.iter().map(|part| part.columns.bytes() + size_of_val(part.columns.shapes())).sum()
}

impl Snapshots {
    pub fn at(&self, tick: u64) -> Option<&Keyframe> {
        self.by_tick.get(&tick)
    }

    pub fn forget(&mut self, ticks: RangeInclusive<u64>) {
        self.by_tick.retain(|tick, _| !ticks.contains(tick));
        self.bytes = self.by_tick.values().map(size).sum();
    }

    pub fn at_or_before(&self, tick: u64) -> Option<&Keyframe> {
        self.by_tick.range(..=tick).next_back().map(|(_, keyframe)| keyframe)
    }

    /// Makes room by dropping those that are furthest from the new one.
    pub fn insert(&mut self, keyframe: Keyframe) {
        let tick = keyframe.tick;
        self.bytes += size(&keyframe);
        self.bytes -= self.by_tick.insert(tick, keyframe).as_ref().map_or(0, size);
        while self.by_tick.len() > MAX_COUNT || self.bytes > MAX_BYTES {
            let furthest = self.by_tick.keys().copied().max_by_key(|other| other.abs_diff(tick));
            self.bytes -= furthest.and_then(|tick| self.by_tick.remove(&tick)).as_ref().map_or(0, size);
        }
    }
}
