//! The ticks of one window in which a part's hashes differ, kept until that window's digests can be read.

use std::ops::Range;

use afteraction_core::value::{ValueTools, field_difference};
use afteraction_core::{FieldDifference, Value};

use super::digests::{self, Sorted};
use super::part::SharedPart;
use super::search::Witness;
use crate::findings::Findings;
use crate::lining::key_lists;
use crate::terms::Terms;
use crate::types::{TypePair, field_text};
use crate::values::ValueRules;
use crate::{Difference, DifferenceKind, Result, Runs};

pub(super) struct Inquiry {
    /// The ticks that both sides have digests for, if there are such.
    window: Option<Range<u64>>,
    first_tick: u64,
    /// The first tick whose hashes nothing can excuse.
    certain: Option<u64>,
    doubtful: Vec<u64>,
    /// Whether in all of those, equal values would have had equal hashes.
    is_like_for_like: bool,
    lacks_values: [bool; 2],
    /// Of the first tick.
    witness: Option<Witness>,
}

/// The shortest stretch around a tick that is whole windows on both sides.
fn common_window(runs: &mut Runs<'_>, tick: u64) -> Result<Option<Range<u64>>> {
    let mut window = tick..tick + 1;
    loop {
        let before = window.clone();
        for run in runs.iter_mut() {
            let (Some(first), Some(last)) = (run.window(window.start)?, run.window(window.end - 1)?) else {
                return Ok(None);
            };
            window = first.start..last.end;
        }
        if window == before {
            return Ok(Some(window));
        }
    }
}

impl Inquiry {
    pub fn open(runs: &mut Runs<'_>, terms: &Terms, tick: u64, witness: Option<Witness>) -> Result<Self> {
        // A digest depends on the numbers of its ticks.
        let window = if terms.shift == 0 { common_window(runs, tick)? } else { None };
        Ok(Self {
            window,
            first_tick: tick,
            certain: None,
            doubtful: Vec::new(),
            is_like_for_like: true,
            lacks_values: [false; 2],
            witness,
        })
    }

    pub fn add(&mut self, tick: u64, is_certain: bool, is_like_for_like: bool, lacks_values: [bool; 2]) {
        if is_certain {
            self.certain.get_or_insert(tick);
        } else {
            self.doubtful.push(tick);
            self.is_like_for_like &= is_like_for_like;
            self.lacks_values = [0, 1].map(|side| self.lacks_values[side] || lacks_values[side]);
        }
    }

    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    pub fn has_difference(&self) -> bool {
        self.certain.is_some()
    }

    pub fn is_due(&self, reached: u64) -> bool {
        self.window.as_ref().is_none_or(|window| window.end <= reached)
    }

    fn sorted_fields(&self, part: &SharedPart, runs: &mut Runs<'_>, terms: &Terms) -> Result<Option<Sorted>> {
        let Some(window) = self.window.clone() else { return Ok(None) };
        let sums = [
            runs[0].digests(part.indices[0], window.clone())?,
            runs[1].digests(part.indices[1], window.clone())?,
        ];
        let [Some(a), Some(b)] = sums else { return Ok(None) };
        let is_order_free = !part.order_free_hashes(runs, terms, window.end - 1)?.contains(&None);
        Ok(Some(digests::sort(part, terms, [a, b], is_order_free)))
    }

    pub fn close(
        mut self,
        part: &mut SharedPart,
        runs: &mut Runs<'_>,
        terms: &Terms,
        findings: &mut Findings,
    ) -> Result<()> {
        let sorted = self.sorted_fields(part, runs, terms)?;
        if let Some((actor, fields)) = sorted.as_ref().and_then(|sorted| self.work_out(part, terms, sorted)) {
            if self.certain != Some(self.first_tick) {
                findings.count_one(DifferenceKind::Hash, self.first_tick, &part.key.name, "");
            }
            let difference =
                findings.difference(DifferenceKind::State, self.first_tick, &part.key.name, fields);
            findings.keep(Difference { actor, state_tick: Some(self.first_tick + 1), ..difference });
            return Ok(());
        }
        let is_proven = sorted.as_ref().is_some_and(|sorted| !sorted.differing.is_empty());
        if !is_proven && sorted.as_ref().is_none_or(|sorted| !sorted.doubtful.is_empty()) {
            self.leave_open(part);
        }
        let sorted = sorted.unwrap_or_default();
        let (tick, until) = if !is_proven {
            let Some(certain) = self.certain else { return Ok(()) };
            (certain, None)
        } else if self.is_like_for_like && sorted.doubtful.is_empty() && !sorted.has_ignored {
            self.doubtful
                .iter()
                .for_each(|&tick| findings.count_one(DifferenceKind::Hash, tick, &part.key.name, ""));
            (self.first_tick, None)
        } else {
            if self.certain != Some(self.first_tick) {
                findings.count_one(DifferenceKind::Hash, self.first_tick, &part.key.name, "");
            }
            let last = self.certain.or(self.window.as_ref().map(|window| window.end - 1));
            (self.first_tick, last.filter(|&last| last > self.first_tick))
        };
        if part.is_wanted(findings, tick) {
            if until.is_some() {
                self.leave_open(part);
            }
            let mut difference = findings.difference(DifferenceKind::Hash, tick, &part.key.name, Vec::new());
            (difference.until, difference.state_tick) = (until, Some(tick + 1));
            name_fields(terms.types.pair(&part.key), &sorted, &mut difference);
            findings.keep(difference);
        }
        Ok(())
    }

    fn leave_open(&self, part: &mut SharedPart) {
        let (Some(&first), Some(&last)) = (self.doubtful.first(), self.doubtful.last()) else { return };
        let (ticks, lacks_values) = part.unsettled.get_or_insert((first..last + 1, [false; 2]));
        ticks.end = last + 1;
        *lacks_values = [0, 1].map(|side| lacks_values[side] || self.lacks_values[side]);
    }

    /// The fields that differ in the first tick, with their actor, if the missing value can be found.
    fn work_out(
        &mut self,
        part: &SharedPart,
        terms: &Terms,
        sorted: &Sorted,
    ) -> Option<(Option<String>, Vec<FieldDifference>)> {
        let pair = terms.types.pair(&part.key);
        let suspects = [&sorted.differing[..], &sorted.doubtful].concat();
        let [a, b] = self.witness.take()?.values(pair, &suspects)?;
        let rules = ValueRules {
            rules: &part.rules,
            type_name: &part.key.name,
            incomparable: &pair.incomparable,
            is_bitwise: true,
        };
        let fields = |mut values: [Value; 2]| {
            values.iter_mut().for_each(|value| key_lists(&part.rules, &part.key.name, value));
            Some(rules.fields(&values[0], &values[1])).filter(|fields| !fields.is_empty())
        };
        match (a, b) {
            (Value::Map(a), Value::Map(b)) if pair.is_by_actor => std::iter::zip(a, b)
                .find_map(|((id, a), (_, b))| Some((Some(id.as_key().into_owned()), fields([a, b])?))),
            (a, b) => Some((None, fields([a, b])?)),
        }
    }
}

fn name_fields(pair: &TypePair, sorted: &Sorted, difference: &mut Difference) {
    let names =
        digests::outermost(&sorted.differing).into_iter().map(|path| field_text(&path, pair.is_by_actor));
    match &names.collect::<Vec<_>>()[..] {
        [only] if only.is_empty() => {}
        [only] => difference.fields = vec![field_difference(only, None, None)],
        several => difference.candidates = several.to_vec(),
    }
}
