//! Runs ticks so that a game that dies in one gives an error.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use afteraction_core::events::panic_message;
use afteraction_core::{Bus, BusError, Step, time};
use afteraction_format::crash;
use afteraction_recorder::{forget_earlier_panics, panic_crash};
use afteraction_store::ReplayError;

use crate::Result;

/// Runs a tick in some way. A game that dies in it is `Crashed`, and leaves the bus poisoned.
pub fn guarded(bus: &mut Bus, run: impl FnOnce(&mut Bus) -> std::result::Result<(), BusError>) -> Result<()> {
    let tick = bus.recorded_tick();
    forget_earlier_panics();
    match catch_unwind(AssertUnwindSafe(|| run(bus))) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(error @ (BusError::Unreadable { .. } | BusError::Poisoned { .. }))) => Err(error.into()),
        Ok(Err(error)) => Err(ReplayError::Crashed(crash(tick, true, &error.to_string(), None))),
        Err(panic) => Err(ReplayError::Crashed(panic_crash(tick, panic_message(&*panic)))),
    }
}

/// Runs a live tick without a window.
pub fn step_headless(bus: &mut Bus) -> Result<()> {
    guarded(bus, |bus| match bus.step_length() {
        step @ Step::Variable => {
            let (seconds, ticks) = time::headless_rate(step);
            bus.step_by(
                Duration::from_nanos(time::start_of_tick_ns(seconds, ticks, bus.tick() + 1))
                    .saturating_sub(bus.time()),
            )
        }
        _ => bus.step(),
    })
}
