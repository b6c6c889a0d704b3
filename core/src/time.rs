//! The length of a tick, and exact conversion between ticks and time.

use std::time::Duration;

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// How long a tick lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Always `seconds / ticks`, exactly.
    Fixed {
        /// The numerator.
        seconds: u32,
        /// The denominator.
        ticks: u32,
    },
    /// Whatever the game passes to each step.
    Variable,
}

/// When a tick of a fixed step starts, rounded up so that the time lies within the tick.
pub fn start_of_tick_ns(seconds: u32, ticks: u32, tick: u64) -> u64 {
    let scaled = (u128::from(tick) * u128::from(seconds)).saturating_mul(NANOS_PER_SECOND);
    scaled.div_ceil(u128::from(ticks.max(1))).try_into().unwrap_or(u64::MAX)
}

/// The tick of a fixed step that contains a time.
pub fn tick_containing(seconds: u32, ticks: u32, time: Duration) -> u64 {
    let tick = time.as_nanos() * u128::from(ticks) / (u128::from(seconds.max(1)) * NANOS_PER_SECOND);
    tick.try_into().unwrap_or(u64::MAX)
}

/// Whole nanoseconds, saturating after 584 years.
pub fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// The fraction of a second that a tick lasts without a window. A variable step runs at 60 Hz.
pub fn headless_rate(step: Step) -> (u32, u32) {
    if let Step::Fixed { seconds, ticks } = step { (seconds, ticks) } else { (1, 60) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_contains_its_own_start_and_not_the_nanosecond_before() {
        for (seconds, ticks) in [(1, 60), (1001, 30_000), (3, 1)] {
            for tick in [1, 2, 59, 61, 216_001] {
                let start = start_of_tick_ns(seconds, ticks, tick);
                assert_eq!(tick_containing(seconds, ticks, Duration::from_nanos(start)), tick);
                assert_eq!(tick_containing(seconds, ticks, Duration::from_nanos(start - 1)), tick - 1);
            }
        }
    }
}
