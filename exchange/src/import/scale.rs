//! Which tick a log's frame or time falls in.

use std::ops::RangeInclusive;

use super::clock::Timeline;

/// A tick's length as seconds over ticks, and the longer ones for a log of days or years.
const STEPS: [(u32, u32); 3] = [(1, 60), (1, 1), (60, 1)];
/// Empty ticks are stored and compared too, so a sparse log gets at most about this many.
const SPARSE_TICKS: i128 = 20_000_000;
const TICKS_PER_ROW: i128 = 1000;
/// A larger count is rather a time, and would put the recording's own time past what it can hold.
const MAX_FIRST_FRAME: i128 = 1 << 38;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Scale {
    pub timeline: Timeline,
    pub step: (u32, u32),
    /// The moment of tick 0, if that is not 0.
    pub origin: Option<i128>,
}

impl Scale {
    /// A tick cannot be negative, and nobody wants one that counts from 1970.
    pub fn new(
        timeline: Timeline,
        moments: RangeInclusive<i128>,
        rows: u64,
        step: Option<(u32, u32)>,
    ) -> Self {
        let (first, last) = moments.into_inner();
        let is_far =
            timeline == Timeline::Calendar || timeline == Timeline::Frames && first > MAX_FIRST_FRAME;
        let scale = |step| Self { timeline, step, origin: (first < 0 || is_far).then_some(first) };
        let fits = |&step: &(u32, u32)| {
            let ticks = scale(step).tick(last) - scale(step).tick(first);
            timeline.is_counted() || ticks <= SPARSE_TICKS + TICKS_PER_ROW * i128::from(rows)
        };
        scale(step.or(STEPS.into_iter().find(fits)).unwrap_or(STEPS[2]))
    }

    /// A time goes to the nearest tick, since one that was printed as 0.016 stands for 1/60.
    #[inline]
    pub fn tick(&self, moment: i128) -> i128 {
        let since = moment - self.origin.unwrap_or(0);
        if self.timeline.is_counted() {
            return since;
        }
        let (seconds, ticks) = (i128::from(self.step.0) * 1_000_000_000, i128::from(self.step.1));
        (since.saturating_mul(ticks).saturating_add(seconds / 2)).div_euclid(seconds)
    }

    /// Whether a tick is exactly what the log's column says, which then needs no field.
    pub fn is_exact(&self) -> bool {
        self.timeline.is_counted() && self.origin.is_none()
    }
}
