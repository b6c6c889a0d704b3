//! The course of the differing numeric fields in both recordings, reduced to what a plot can show.

use std::ops::Range;

use afteraction_core::Value;
use afteraction_store::{self as store, Recording, ReplayError};

use super::side::{Side, TypeTable};
use super::{DiffReport, DifferenceKind, Rules, Tally, state};

const MAX_PLOTS: usize = 8;
const BINS: u64 = 400;

/// A tick and a value.
type Point = (u64, f64);

/// One field of the actor in which it first differed.
pub(super) struct Plot<'r> {
    pub tally: &'r Tally,
    /// For A and B, the lowest and highest point of each bin.
    bins: [Vec<Option<[Point; 2]>>; 2],
}

impl Plot<'_> {
    fn add(&mut self, side: usize, ticks: &Range<u64>, tick: u64, value: &Value) {
        let Some(number) =
            value.get(&self.tally.field).and_then(Value::as_f64).filter(|number| number.is_finite())
        else {
            return;
        };
        let bin = u128::from(tick - ticks.start) * u128::from(BINS) / u128::from(ticks.end - ticks.start + 1);
        let [low, high] = self.bins[side][bin as usize].get_or_insert([(tick, number); 2]);
        if number < low.1 {
            *low = (tick, number);
        } else if number >= high.1 {
            *high = (tick, number);
        }
    }

    pub fn points(&self, side: usize) -> Vec<Point> {
        let in_order = |&[low, high]: &[Point; 2]| if low.0 <= high.0 { [low, high] } else { [high, low] };
        let mut points: Vec<_> = self.bins[side].iter().flatten().flat_map(in_order).collect();
        points.dedup();
        points
    }
}

pub(super) fn whole_range(DiffReport { ticks: [a, b], .. }: &DiffReport) -> Range<u64> {
    a.start.min(b.start)..a.end.max(b.end)
}

pub(super) fn gather<'r>(
    recordings: &[Recording; 2],
    rules: &Rules,
    report: &'r DiffReport,
) -> Result<Vec<Plot<'r>>, ReplayError> {
    let numeric = report.summary.iter().filter(|tally| tally.largest.is_some() && !tally.field.contains('*'));
    let empty = || vec![None; BINS as usize];
    let mut plots: Vec<Plot<'_>> =
        numeric.take(MAX_PLOTS).map(|tally| Plot { tally, bins: [empty(), empty()] }).collect();
    let tallies: Vec<&Tally> = plots.iter().map(|plot| plot.tally).collect();
    let is_plotted =
        |kind, name: &str| tallies.iter().any(|tally| tally.kind == kind && tally.type_name == name);
    let ticks = whole_range(report);
    for (index, recording) in recordings.iter().enumerate().filter(|_| !tallies.is_empty()) {
        let (mut side, mut types) = (Side::new(recording, false), TypeTable::default());
        for tick in store::tick_entries(recording).iter().flat_map(|entry| entry.span.range()) {
            side.enter(tick, rules, &mut types, |name| !is_plotted(DifferenceKind::Changed, name))?;
            side.gather(false, &[]);
            for item in std::mem::take(&mut side.items) {
                let actor = side.actor(item.slot);
                let is_of_item = |tally: &Tally| {
                    tally.kind == DifferenceKind::Changed
                        && tally.first_actor == actor
                        && *tally.type_name == *types.names[item.type_id as usize]
                };
                if tallies.iter().any(|tally| is_of_item(tally)) {
                    let value = side.cursor.value(tick, item.slot)?;
                    plots
                        .iter_mut()
                        .filter(|plot| is_of_item(plot.tally))
                        .for_each(|plot| plot.add(index, &ticks, tick, &value));
                }
            }
        }
        for tick in recording.keyframes() {
            let Some(keyframe) = store::keyframe_at(recording, tick)? else { continue };
            let values = state::values(keyframe, rules, |part| is_plotted(DifferenceKind::State, part))?;
            for plot in plots.iter_mut().filter(|plot| plot.tally.kind == DifferenceKind::State) {
                if let Some(value) =
                    values.get(&(plot.tally.type_name.clone(), plot.tally.first_actor.clone()))
                {
                    plot.add(index, &ticks, tick, value);
                }
            }
        }
    }
    Ok(plots)
}
