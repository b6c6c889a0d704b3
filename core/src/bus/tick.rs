//! Runs one tick: inputs, due timers, the tick message, the drain, despawns, and then observers.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::inputs::Input;
use super::inspect::Inspect;
use super::lending::LentLog;
use super::log::{Entry, Named, Origin, RESTORE};
use super::state::{Claim, Failure};
use super::waiting::Address;
use super::{Bus, Control, Despawned, Mode, Observed, State, Tick, Timer};
use crate::{BusError, Step, Value};

/// The text of a caught panic.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<&str>().copied();
    text.or_else(|| payload.downcast_ref::<String>().map(String::as_str))
        .unwrap_or("a panic without a message")
}

impl Bus {
    pub(super) fn run_tick(
        &mut self,
        dt_ns: u64,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Result<(), BusError> {
        self.check_unpoisoned()?;
        self.open_tick(dt_ns, inputs);
        self.is_poisoned = true;
        let outcome = catch_unwind(AssertUnwindSafe(|| self.run_handlers()));
        self.close_log();
        match outcome {
            Ok(Ok(())) => {
                self.is_poisoned = false;
                self.finish_tick();
                Ok(())
            }
            Ok(Err(error)) => {
                self.report_failure(Failure::Error(&error));
                Err(error)
            }
            Err(panic) => {
                self.report_failure(Failure::Panic(panic_message(&*panic)));
                resume_unwind(panic)
            }
        }
    }

    /// Admits the inputs, and shows the recorders what the tick will run on.
    pub(super) fn open_tick(&mut self, dt_ns: u64, inputs: impl IntoIterator<Item = Input>) {
        self.begin_log(dt_ns);
        if std::mem::take(&mut self.state.running.follows_restore) {
            self.announce_restore();
        }
        self.state.running.rejected_inputs.clear();
        self.state.running.missed_externals.clear();
        inputs.into_iter().for_each(|input| self.admit(input));
        self.state.waiting.release(&mut self.log.queues);
        std::mem::swap(&mut self.log.entries, &mut self.state.waiting.entries);
        self.state.taps.iter_mut().for_each(|tap| tap.tick_starting(&self.log));
        std::mem::swap(&mut self.log.entries, &mut self.state.waiting.entries);
    }

    /// Only now is it known which of several restores the tick starts from.
    fn announce_restore(&mut self) {
        let is_recorded = self.state.timeline.is_some();
        self.with_taps(|tap, bus| tap.restored(&bus.state, is_recorded));
        if is_recorded {
            let value = Value::Struct(vec![("tick".into(), Value::U64(self.state.tick))]);
            self.log.externals.push(Named { name: RESTORE.to_owned(), value });
        }
    }

    pub(super) fn check_unpoisoned(&self) -> Result<(), BusError> {
        if self.is_poisoned { Err(BusError::Poisoned { tick: self.state.tick }) } else { Ok(()) }
    }

    pub(super) fn begin_log(&mut self, dt_ns: u64) {
        self.state.waiting.retire(&mut self.log);
        self.log.tick = self.state.recorded_tick();
        self.log.own_tick = self.state.tick;
        self.log.first_seq = self.state.next_seq;
        // Fixed ticks differ by a nanosecond, and each clock has its own turn of them.
        self.log.dt_ns = self.fixed_length_of(self.log.tick).unwrap_or(dt_ns);
        self.state.running.dt_ns = self.fixed_dt_ns().unwrap_or(dt_ns);
    }

    pub(super) fn close_log(&mut self) {
        self.state.waiting.release(&mut self.log.queues);
        self.state.waiting.end_tick(&mut self.log.entries);
        self.log.externals.append(&mut self.state.running.externals);
    }

    fn admit(&mut self, input: Input) {
        if let Some(sampler) = self.logic.samplers.iter().find(|sampler| sampler.kind == input.kind) {
            self.state.cells[sampler.slot].value = Some((sampler.copy)(&*input.message));
        }
        let address = Address::uncaused(Origin::input(input.peer), input.actor);
        self.state.waiting.push_boxed(input.kind, address, input.message);
    }

    fn run_handlers(&mut self) -> Result<(), BusError> {
        self.draw_state();
        let state = &mut self.state;
        while state.waiting.entries.len() <= state.storm_limit
            && let Some(timer) = state.timers.pop_due(state.elapsed_ns)
        {
            let address = Address::uncaused(Origin::BUS, timer.actor);
            state.waiting.push(&state.catalog, address, Timer { name: timer.name });
        }
        let dt = match state.step {
            Step::Fixed { seconds, ticks } => f64::from(seconds) / f64::from(ticks),
            Step::Variable => state.running.dt_ns as f64 / 1e9,
        };
        state.waiting.push(&state.catalog, Address::uncaused(Origin::BUS, None), Tick { dt: dt as f32 });

        let mut delivered = 0;
        while delivered < self.state.waiting.entries.len() {
            delivered = self.drain(delivered)?;
            delivered = self.despawn_doomed(delivered)?;
            self.state.apply_component_changes();
            self.state.announce_entities()?;
        }
        self.state.running.spawn_addresses.clear();
        self.logic.invariants.iter().try_for_each(|(name, check)| {
            check(&self.state).map_err(|evidence| BusError::Invariant { name: name.clone(), evidence })
        })
    }

    /// Announces and removes the doomed actors. Returns how many messages have been delivered by then.
    fn despawn_doomed(&mut self, mut delivered: usize) -> Result<usize, BusError> {
        let mut announced = 0;
        while announced < self.state.actors.doomed.len() {
            let state = &mut self.state;
            for &(id, cause) in &state.actors.doomed[announced..] {
                state.waiting.push(
                    &state.catalog,
                    Address { origin: Origin::BUS, actor: Some(id), cause },
                    Despawned,
                );
            }
            announced = state.actors.doomed.len();
            delivered = self.drain(delivered)?;
        }
        if announced > 0 {
            let State { actors, timers, .. } = &mut self.state;
            actors.remove_doomed();
            timers.retain_actors(|id| actors.may_exist(id));
        }
        Ok(delivered)
    }

    /// Delivers every message from `index` on, and all that they cause. Returns how many there now are.
    fn drain(&mut self, mut index: usize) -> Result<usize, BusError> {
        let state = &mut self.state;
        while index < state.waiting.entries.len() {
            state.waiting.release(&mut self.log.queues);
            let wave_end = state.waiting.entries.len();
            while index < wave_end {
                if state.waiting.entries.len() > state.storm_limit {
                    return Err(state.storm());
                }
                let kind = usize::from(state.waiting.entries[index].kind);
                index = self.logic.routes[kind].deliver(&*self.log.queues[kind], index, wave_end, state);
            }
            state.running.fault.take().map_or(Ok(()), Err)?;
        }
        Ok(index)
    }

    fn finish_tick(&mut self) {
        for sampler in &mut self.logic.samplers {
            let held = self.state.cells[sampler.slot].value.as_deref_mut();
            held.into_iter().chain(sampler.live.as_deref_mut()).for_each(sampler.settle);
        }
        self.advance_clock();
        self.notify_observers();
        if self.is_recorded() {
            self.with_taps(|tap, bus| tap.tick_ran(&bus.log));
            let log = self.lend_log();
            self.with_taps(|tap, bus| tap.tick_finished(&bus.state, &log));
        }
        self.forward_controls(true);
    }

    /// The log that takes its place still has the messages of an earlier tick.
    pub(super) fn lend_log(&mut self) -> LentLog {
        let lent = self.lender.lend(&mut self.log);
        self.state.waiting.retire(&mut self.log);
        lent
    }

    pub(super) fn advance_clock(&mut self) {
        self.state.tick = self.state.tick.saturating_add(1);
        self.state.elapsed_ns = self.state.elapsed_ns.saturating_add(self.state.running.dt_ns);
        if let Some(timeline) = &mut self.state.timeline {
            timeline.tick = timeline.tick.saturating_add(1);
            timeline.elapsed_ns = timeline.elapsed_ns.saturating_add(self.log.dt_ns);
        }
        self.state.next_seq = self.state.next_seq.saturating_add(self.log.entries.len() as u64);
    }

    pub(super) fn notify_observers(&mut self) {
        let mut notes = std::mem::take(&mut self.log.notes);
        let mut tick = Observed { state: &self.state, log: &self.log, mode: self.mode, notes: &mut notes };
        for observer in &mut self.observers {
            if self.mode != Mode::Seeking || observer.runs_during_seek() {
                observer.on_tick(&mut tick);
            }
        }
        self.log.notes = notes;
        self.close_remarks();
    }

    /// A replay that is being recorded gets the game's tags, but is not started or stopped by it.
    pub(super) fn forward_controls(&mut self, is_derived: bool) {
        let mut controls: Vec<Control> = std::mem::take(&mut self.state.running.controls);
        controls.retain(|control| self.mode == Mode::Live || matches!(control, Control::Tag { .. }));
        for control in &controls {
            let claims = self.state.taps.iter().map(|tap| tap.claim(control));
            let strongest = claims.fold(Claim::Weak, Claim::max);
            self.with_taps(|tap, bus| {
                if tap.claim(control) == strongest {
                    tap.control(&bus.state, control, is_derived);
                }
            });
        }
    }

    /// Settles what a tick has said of itself beside its messages.
    fn close_remarks(&mut self) {
        self.close_sheet(self.log.tick);
        self.state.coverage.get_mut().end_tick(self.log.tick, &mut self.log.covered);
    }

    fn report_failure(&mut self, failure: Failure<'_>) {
        self.close_remarks();
        if self.is_recorded() {
            let log = self.lend_log();
            self.with_taps(|tap, _| tap.tick_failed(&log, failure));
        }
    }
}

impl State {
    pub(super) fn apply_component_changes(&mut self) {
        for (slot, value) in self.running.component_changes.drain(..) {
            self.cells[slot].value = value;
        }
    }

    /// Follows the last message's causes until a type comes round again.
    #[cold]
    fn storm(&self) -> BusError {
        let entries = &self.waiting.entries;
        let cause = |&index: &usize| {
            let distance = entries[index].cause_distance as usize;
            index.checked_sub(distance).filter(|_| distance != 0)
        };
        let mut chain: Vec<&Entry> = Vec::new();
        for entry in std::iter::successors(entries.len().checked_sub(1), cause).map(|index| &entries[index]) {
            let repeated = chain.iter().position(|later| later.kind == entry.kind);
            chain.push(entry);
            if let Some(start) = repeated {
                chain.drain(..start);
                break;
            }
        }
        let names: Vec<&str> = chain.iter().rev().map(|entry| &**self.catalog.name_of(entry.kind)).collect();
        BusError::Storm { tick: self.tick, limit: self.storm_limit, cycle: names.join(" -> ") }
    }
}
