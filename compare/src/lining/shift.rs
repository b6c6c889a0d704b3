//! Finds how much later one run is than another. Each value votes, by the tick in which it first occurs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use afteraction_format::Header;
use afteraction_store::{self as store, Blocks};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::leaves::{feature, for_each_message};
use crate::terms::Terms;
use crate::values::for_each_leaf;
use crate::{DiffReport, Result, Rules, Run, Runs, Shift};

const MAX_FEATURES: usize = 1 << 18;

/// The first ticks of a sample of features. The sample goes by hash, so both sides draw the same one.
struct FirstTicks {
    ticks: FxHashMap<u64, u64>,
    highest: u64,
}

impl FirstTicks {
    fn add(&mut self, feature: u64, tick: u64) {
        if feature <= self.highest {
            self.ticks.entry(feature).or_insert(tick);
        }
        if self.ticks.len() > MAX_FEATURES {
            self.highest /= 2;
            self.ticks.retain(|&feature, _| feature <= self.highest);
        }
    }

    fn of(run: &mut dyn Run, side: usize, terms: &Terms) -> Result<Self> {
        let mut firsts = Self { ticks: FxHashMap::default(), highest: u64::MAX };
        for_each_message(
            run,
            side,
            terms,
            |_, _| true,
            |_, mut message| {
                for_each_leaf(&mut message.type_name.to_owned(), &mut message.value, &mut |path, leaf| {
                    if !terms.rules.ignores(path) {
                        firsts.add(feature(path, leaf), message.tick);
                    }
                });
            },
        )?;
        let Some(recording) = run.recording() else { return Ok(firsts) };
        let names: Vec<&str> = run.header().parts.iter().map(|name| terms.rules.type_name(name)).collect();
        let mut cursor = store::TickCursor::new(recording);
        for tick in recording.tick_entries().iter().flat_map(|entry| entry.span.range()) {
            for (name, &hash) in names.iter().zip(cursor.block(tick)?.hashes(tick).unwrap_or_default()) {
                firsts.add(xxh3_64_with_seed(name.as_bytes(), hash.into()), tick);
            }
        }
        Ok(firsts)
    }
}

/// How many ticks later B is by most votes, unless the runs have no value in common. Of equals, the least.
pub(crate) fn best_shift(runs: &mut Runs<'_>, terms: &Terms) -> Result<Option<i64>> {
    let a = FirstTicks::of(runs[0], 0, terms)?;
    let b = FirstTicks::of(runs[1], 1, terms)?;
    let mut votes: BTreeMap<i64, usize> = BTreeMap::new();
    for (feature, &tick) in &a.ticks {
        if let Some(shift) = b.ticks.get(feature).and_then(|other| other.checked_signed_diff(tick)) {
            *votes.entry(shift).or_default() += 1;
        }
    }
    Ok(votes
        .into_iter()
        .max_by_key(|&(shift, count)| (count, Reverse(shift.unsigned_abs())))
        .map(|(shift, _)| shift))
}

/// An imported log keeps the field that its ticks came from. A shift says that this differs, in every message.
pub(crate) fn leave_out_times(rules: &mut Rules, headers: [&Header; 2], report: &mut DiffReport) {
    if rules.shift == Shift::default() || headers.iter().any(|header| !header.types.is_empty()) {
        return;
    }
    let paths: BTreeSet<&str> = headers.iter().flat_map(|header| header.time_fields()).collect();
    for path in paths {
        report.notes.push(format!("the shift leaves out {path}, which is the log's own time"));
        rules.withheld.push(path.to_owned());
    }
}
