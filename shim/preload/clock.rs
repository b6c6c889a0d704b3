//! A clock that all but stands still, and one that races.
//!
//! Only the sites that are varied see the racing one. If it were everybody's, a read that is only logged would end
//! another place's cooldown, and get the blame.

use std::cell::Cell;
use std::ffi::c_int;

use crate::protocol::CLOCK;
use crate::sys::{Locked, SECOND, Timespec, mix};
use crate::{settings, sites};

/// Every clock starts in 2020.
const START: u64 = 1_600_000_000 * SECOND;
const HOUR: u64 = 3600 * SECOND;
/// More than a frame, so that any time budget is spent by its second read.
const RACING_READ: u64 = SECOND / 25;

struct Clock {
    elapsed: u64,
    reads_in_tick: u64,
    /// How far the racing clock is ahead.
    lead: u64,
}

static TIME: Locked<Clock> = Locked::new(Clock { elapsed: 0, reads_in_tick: 0, lead: 0 });

thread_local! {
    static LAST_READ: Cell<u64> = const { Cell::new(START) };
}

impl Clock {
    /// A loop that waits for the clock must end, so each read of a tick takes longer, from 1 ns to an hour.
    fn step(&self) -> u64 {
        let doublings = (self.reads_in_tick / 16).min(14) + self.reads_in_tick / 2048;
        1 << doublings.min(42)
    }

    /// By an uneven amount, for a game that takes the time modulo something.
    fn race(&mut self, variant: u64, least: u64) {
        self.lead = self.lead.saturating_add(least + mix(variant, self.lead) % least);
    }
}

pub fn begin_tick() {
    TIME.with(|clock| {
        clock.reads_in_tick = 0;
        settings::variant_of(CLOCK).into_iter().for_each(|variant| clock.race(variant, variant * HOUR));
    });
}

/// Lets the time pass that a thread has waited in vain.
pub fn pass(nanos: u64) {
    TIME.with(|clock| clock.elapsed = clock.elapsed.saturating_add(nanos));
}

/// How far off a deadline is, by the clock that this thread last saw.
pub fn until(deadline: u64) -> u64 {
    deadline.saturating_sub(LAST_READ.get())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(_clock: c_int, time: *mut Timespec) -> c_int {
    let variant = sites::variant_here(CLOCK);
    let now = TIME.with(|clock| {
        clock.elapsed = clock.elapsed.saturating_add(clock.step());
        clock.reads_in_tick += 1;
        let lead = variant.map_or(0, |variant| {
            clock.race(variant, if clock.lead == 0 { 100 * HOUR } else { RACING_READ });
            clock.lead
        });
        START.saturating_add(clock.elapsed).saturating_add(lead)
    });
    LAST_READ.set(now);
    *time = Timespec::of(now);
    0
}
