//! The course of the differing numeric fields in both recordings, reduced to what a plot can show.

use std::ops::Range;

use afteraction_compare::{DiffReport, FileComparison, Tally, courses, whole_range};
use afteraction_store::ReplayError;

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
    fn add(&mut self, side: usize, ticks: &Range<u64>, tick: u64, number: f64) {
        if !number.is_finite() || !(ticks.start..=ticks.end).contains(&tick) {
            return;
        }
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

pub(super) fn gather<'r>(
    files: &FileComparison,
    report: &'r DiffReport,
) -> Result<Vec<Plot<'r>>, ReplayError> {
    let numeric = report.summary.iter().filter(|tally| tally.largest.is_some() && !tally.field.contains('*'));
    let tallies: Vec<&Tally> = numeric.take(MAX_PLOTS).collect();
    let empty = || vec![None; BINS as usize];
    let mut plots: Vec<Plot<'_>> =
        tallies.iter().map(|tally| Plot { tally, bins: [empty(), empty()] }).collect();
    if !plots.is_empty() {
        let ticks = whole_range(report);
        courses(files, &tallies, |plot, side, tick, number| plots[plot].add(side, &ticks, tick, number))?;
    }
    Ok(plots)
}
