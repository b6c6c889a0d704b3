//! Questions about one run: when something held, how a value went, and who wrote it.

mod find;
mod lens;
mod shapes;
mod trace;
mod walk;
mod watch;
mod why;

use std::ops::{Bound, RangeBounds, RangeInclusive};

use afteraction_store::Recording;
pub use find::{Found, Match};
pub use lens::Branch;
pub use trace::Stamp;
pub use walk::Caveats;
pub use watch::{Reading, sample};
pub use why::{Change, Handler, History};

/// The ticks of the states in a range that a recording has. The last is the state after its last tick.
fn states_in(recording: &Recording, ticks: impl RangeBounds<u64>) -> crate::Result<RangeInclusive<u64>> {
    let first = match ticks.start_bound() {
        Bound::Included(&first) => first,
        Bound::Excluded(&before) => before.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let last = match ticks.end_bound() {
        Bound::Included(&last) => Some(last),
        Bound::Excluded(&end) => end.checked_sub(1),
        Bound::Unbounded => Some(u64::MAX),
    };
    let states = last.map(|last| first.max(recording.start())..=last.min(recording.end()));
    let nothing =
        afteraction_store::ReplayError::Unsupported("the recording has none of these ticks; see `info`");
    states.filter(|states| !states.is_empty()).ok_or(nothing)
}
