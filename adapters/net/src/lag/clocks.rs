//! Lines up the two sides' clocks, anew every few seconds, since they drift and a stalled side loses time.

use std::collections::{BTreeMap, BTreeSet};

use super::pairing::Pairs;

/// Times are rounded to whole milliseconds.
const ROUNDING_MS: f64 = 2.0;

/// For each window of the client's time that has messages, the client's time less the server's.
pub(super) struct Clocks(BTreeMap<i64, Option<f64>>);

impl Clocks {
    /// A window with traffic only one way keeps the offset of the one before. One in which a message would
    /// have arrived before it was sent has a jump in it, and gets none.
    pub fn new(down: &Pairs, up: &Pairs) -> Self {
        let (down, up) = (down.quickest(), up.quickest());
        let halfway = |window: &i64| Some((down.get(window)? - up.get(window)?) as f64 / 2.0);
        let one_way =
            || down.values().min().copied().or(up.values().min().map(|gap| -gap)).map(|gap| gap as f64);
        let mut latest = down.keys().find_map(halfway).or_else(one_way);
        let line_up = |window: &i64| {
            let is_possible = |offset: &f64| {
                let delays = [
                    down.get(window).map(|&gap| gap as f64 - offset),
                    up.get(window).map(|&gap| gap as f64 + offset),
                ];
                delays.into_iter().flatten().all(|delay| delay >= -ROUNDING_MS)
            };
            latest = halfway(window).or(latest).filter(is_possible);
            (*window, latest)
        };
        Self(BTreeSet::from_iter(down.keys().chain(up.keys())).into_iter().map(line_up).collect())
    }

    pub fn offset_ms(&self, window: i64) -> Option<f64> {
        *self.0.range(..=window).next_back()?.1
    }

    pub fn first_offset_ms(&self) -> Option<f64> {
        self.0.values().find_map(|offset| *offset)
    }
}
