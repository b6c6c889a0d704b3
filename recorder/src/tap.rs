//! Passes what a bus says on to a recorder's controller.

use std::sync::{Arc, Mutex};

use afteraction_core::access::{Activity, Claim, Failure, Tap};
use afteraction_core::events::{LentLog, Named, TickLog};
use afteraction_core::{Control, State};
use afteraction_format::crash;

use crate::controller::Controller;
use crate::panics;
use crate::status::lock;

pub(crate) struct BusTap(pub Arc<Mutex<Controller>>);

impl Tap for BusTap {
    fn activity(&self) -> Activity {
        lock(&self.0).activity()
    }

    fn keeps_shapes(&self) -> bool {
        lock(&self.0).keeps_shapes()
    }

    fn claim(&self, control: &Control) -> Claim {
        lock(&self.0).claim(control)
    }

    fn control(&mut self, state: &State, control: &Control, is_derived: bool) {
        if let Err(error) = lock(&self.0).obey(state, control, is_derived) {
            tracing::warn!("the recorder could not follow a request: {error}");
        }
    }

    fn restoring(&mut self, state: &State) {
        lock(&self.0).before_restore(state);
    }

    fn restored(&mut self, state: &State, is_recorded: bool) {
        lock(&self.0).after_restore(state, is_recorded);
    }

    fn tick_starting(&mut self, log: &TickLog) {
        // A tick is also opened for the last words of a game that is unwinding.
        if !std::thread::panicking() {
            panics::install_panic_hook();
            panics::forget_earlier_panics();
        }
        lock(&self.0).attempt(|open| open.tick_starting(log));
    }

    fn external(&mut self, external: &Named) {
        lock(&self.0).attempt(|open| open.external(external));
    }

    fn tick_ran(&mut self, log: &TickLog) {
        lock(&self.0).attempt(|open| open.tick_ran(log));
    }

    fn tick_finished(&mut self, state: &State, log: &LentLog) {
        lock(&self.0).after_tick(state, log);
    }

    fn tick_failed(&mut self, log: &LentLog, failure: Failure<'_>) {
        let crash = match failure {
            Failure::Panic(message) => panics::panic_crash(log.tick, message),
            Failure::Error(error) => crash(log.tick, true, &error.to_string(), None),
        };
        lock(&self.0).after_failed_tick(log, crash);
    }

    fn interrupted(&mut self, state: Option<&State>) {
        let mut controller = lock(&self.0);
        let state = state.filter(|_| controller.is_between_ticks());
        match std::thread::panicking() {
            true => controller.seal(panics::unwinding_panic(), state),
            false => _ = controller.stop(state),
        }
    }
}
