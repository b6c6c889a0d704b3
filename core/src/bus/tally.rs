//! Counts each tick's feature combinations, beside the state and never in it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::combination::{fnv, system_label};
use crate::limits::MAX_NAME_BYTES;
use crate::{Combination, TestedCombinations};

/// Past this many, combinations are described anew, so that endless variety takes no endless memory.
const REMEMBERED: usize = 1 << 16;

/// A combination as a recording stores it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Described {
    /// The system that was evaluated.
    pub system: String,
    /// The hash of its tags, before any were cut off.
    pub id: u64,
    /// Its tags.
    pub tags: String,
    /// Its words.
    pub words: String,
}

/// How often a combination occurred in a tick.
#[derive(Clone, Debug)]
pub struct Covered {
    /// The tick.
    pub tick: u64,
    /// The combination.
    pub combination: Arc<Described>,
    /// At least 1.
    pub count: u32,
}

#[derive(Default)]
pub(super) struct Tally {
    /// Each with its place in `pending`, if it is there.
    pub known: FxHashMap<u64, (Arc<Described>, usize)>,
    pending: Vec<Covered>,
    pub tested: Option<TestedCombinations>,
    pub first_seen: Option<Vec<Covered>>,
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_NAME_BYTES {
        text.truncate(text.floor_char_boundary(MAX_NAME_BYTES - '…'.len_utf8()));
        text.push('…');
    }
    text
}

impl Tally {
    pub fn add(&mut self, tick: u64, system: &str, combination: &Combination) {
        let id = combination.id();
        if self.known.len() >= REMEMBERED {
            self.known.clear();
        }
        let (described, place) = self.known.entry(fnv(id, system)).or_insert_with(|| {
            let [system, tags, words] =
                [system.to_owned(), combination.to_string(), combination.words()].map(shortened);
            if self.tested.as_mut().is_some_and(|tested| tested.0.insert((system_label(&system), id))) {
                tracing::warn!("no test covers this {system}, at tick {tick}: {words} [{tags}]");
            }
            let described = Arc::new(Described { system, id, tags, words });
            if let Some(first_seen) = &mut self.first_seen {
                first_seen.push(Covered { tick, combination: described.clone(), count: 1 });
            }
            (described, usize::MAX)
        });
        match self.pending.get_mut(*place).filter(|covered| Arc::ptr_eq(&covered.combination, described)) {
            Some(covered) => covered.count = covered.count.saturating_add(1),
            None => {
                *place = self.pending.len();
                self.pending.push(Covered { tick, combination: described.clone(), count: 1 });
            }
        }
    }

    /// Gives a tick that has run all that was counted since the one before.
    pub fn end_tick(&mut self, tick: u64, log: &mut Vec<Covered>) {
        log.extend(self.pending.drain(..).map(|covered| Covered { tick, ..covered }));
    }
}
