//! A clock that all but stands still, and one that races.
//!
//! Only the sites that are varied see the racing one. If it were everybody's, a read that is only logged would end
//! another place's cooldown, and get the blame. For a like reason, what a read or a wait adds to the still one is
//! the thread's own, and lasts only for the tick.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::protocol::CLOCK;
use crate::sys::{self, Locked, SECOND, Timespec, mix};
use crate::{settings, sites};

/// Every clock starts in 2020.
const START: u64 = 1_600_000_000 * SECOND;
const HOUR: u64 = 3600 * SECOND;
/// More than a tick's first hundred reads add, so that the still clock seldom goes back.
const STILL_TICK: u64 = 4000;
/// More than a frame, so that any time budget is spent by its second read.
const RACING_READ: u64 = SECOND / 25;
const DATE: c_int = 0;

static TICKS: AtomicU64 = AtomicU64::new(0);
/// How far the racing clock is ahead.
static LEAD: Locked<u64> = Locked::new(0);

/// What a thread has done in a tick.
#[derive(Clone, Copy)]
struct Spent {
    tick: u64,
    reads: u64,
    nanos: u64,
}

thread_local! {
    static SPENT: Cell<Spent> = const { Cell::new(Spent { tick: 0, reads: 0, nanos: 0 }) };
    static LAST_READ: Cell<u64> = const { Cell::new(START) };
    static LAST_DATE: Cell<u64> = const { Cell::new(0) };
    static WANTS_REAL_TIME: Cell<bool> = const { Cell::new(false) };
}

fn spent() -> Spent {
    let tick = TICKS.load(Relaxed);
    if SPENT.get().tick == tick { SPENT.get() } else { Spent { tick, reads: 0, nanos: 0 } }
}

/// A loop that waits for the clock must end, so each read of a tick takes longer, from 1 ns to an hour.
fn read_still() -> u64 {
    let Spent { tick, reads, nanos } = spent();
    let doublings = (reads / 16).min(14) + reads / 2048;
    let nanos = nanos.saturating_add(1 << doublings.min(42));
    SPENT.set(Spent { tick, reads: reads + 1, nanos });
    (START + tick * STILL_TICK).saturating_add(nanos)
}

/// By an uneven amount, for a game that takes the time modulo something. Returns the lead.
fn race(variant: u64, least: u64) -> u64 {
    LEAD.with(|lead| {
        let least = if *lead == 0 { 100 * HOUR } else { least };
        *lead = lead.saturating_add(least + mix(variant, *lead) % least);
        *lead
    })
}

pub fn begin_tick() {
    TICKS.fetch_add(1, Relaxed);
    if let Some(variant) = settings::variant_of(CLOCK) {
        race(variant, variant * HOUR);
    }
}

/// Lets the time pass that this thread has waited in vain.
pub fn pass(nanos: u64) {
    SPENT.set(Spent { nanos: spent().nanos.saturating_add(nanos), ..spent() });
}

/// How far off a deadline is, by the clock that this thread last saw.
pub fn until(deadline: u64) -> u64 {
    deadline.saturating_sub(LAST_READ.get())
}

pub fn make_next_read_real() {
    WANTS_REAL_TIME.set(true);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int {
    if WANTS_REAL_TIME.take() {
        *time = Timespec::of(sys::real_nanos());
        return 0;
    }
    let mut still = read_still();
    // An `Instant` bears going back, but a `SystemTime` makes an error of it.
    if clock == DATE {
        still = still.max(LAST_DATE.get());
        LAST_DATE.set(still);
    }
    let lead = sites::variant_here(CLOCK).map_or(0, |variant| race(variant, RACING_READ));
    LAST_READ.set(still.saturating_add(lead));
    *time = Timespec::of(LAST_READ.get());
    0
}
