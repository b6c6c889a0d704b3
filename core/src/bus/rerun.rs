//! The replayer's interface to a bus.

use std::sync::atomic::Ordering;

use super::catalog::Catalog;
use super::feed::Feed;
use super::inputs::Input;
use super::log::{Boxed, Named};
use super::logic::Logic;
use super::restore::Restored;
use super::snapshot::Keyframe;
use super::waiting::{Address, Waiting};
use super::{Bus, Envelope, Mode, State};
use crate::{BusError, Observer};

/// A stored message on its way to observers.
pub struct Played {
    /// The index of its type.
    pub kind: u16,
    /// Its envelope.
    pub envelope: Envelope,
    /// Its value.
    pub message: Boxed,
}

/// Drives a bus from a recording, in place of live play.
pub trait Rerun {
    /// Switches between live play and replay. Live inputs that are still waiting are dropped.
    fn set_mode(&mut self, mode: Mode);
    /// Runs a tick on recorded inputs and externals.
    fn replay_tick(&mut self, dt_ns: u64, inputs: Vec<Input>, externals: Vec<Named>) -> Result<(), BusError>;
    /// Shows observers a stored tick, and the keyframe after it if there is one. No handler runs.
    fn play_tick(
        &mut self,
        dt_ns: u64,
        messages: Vec<Played>,
        after: Option<&Keyframe>,
    ) -> Result<(), BusError>;
    /// Restores a keyframe without telling observers. For playback, `keeps_unsaved` leaves alone what has no saved form.
    fn restore_keyframe(&mut self, keyframe: &Keyframe, keeps_unsaved: bool) -> Result<Restored, BusError>;
    /// Loads a state where the recorded game did. A recording of the replay goes on through it.
    fn replay_restore(&mut self, keyframe: &Keyframe) -> Result<Restored, BusError>;
    /// Replaces one part by what saving and loading makes of it.
    fn reload_in_place(&mut self, name: &str) -> Result<(), BusError>;
    /// Builds the game afresh at tick 0, keeping observers, senders and polled devices.
    fn rebuild(&mut self) -> Result<(), BusError>;
    /// Exchanges a bus's observers for others, such as none for ticks that nobody is meant to see.
    fn swap_observers(&mut self, others: &mut Vec<Box<dyn Observer>>);
    /// Has a probe look at the state around every handler, or ends that.
    fn set_probe(&mut self, probe: Option<super::probe::Probe>);
    /// Tells observers that the state has jumped.
    fn reset_observers(&mut self);
}

impl Rerun for Bus {
    fn set_mode(&mut self, mode: Mode) {
        if (self.mode == Mode::Live) != (mode == Mode::Live) {
            self.sender.is_live.store(mode == Mode::Live, Ordering::Relaxed);
            self.drop_inputs();
            self.state.running.recorded_externals = None;
            self.backlog = 0;
        }
        if self.mode != Mode::Live && mode == Mode::Live {
            self.follow_devices();
        }
        self.mode = mode;
    }

    fn replay_tick(&mut self, dt_ns: u64, inputs: Vec<Input>, externals: Vec<Named>) -> Result<(), BusError> {
        self.state.running.recorded_externals = Some(externals);
        self.run_tick(dt_ns, inputs)
    }

    fn play_tick(
        &mut self,
        dt_ns: u64,
        messages: Vec<Played>,
        after: Option<&Keyframe>,
    ) -> Result<(), BusError> {
        self.state.waiting = Waiting::new(&self.state.catalog);
        self.state.running.follows_restore = false;
        self.begin_log(dt_ns);
        self.draw_state();
        let seqs: Vec<u64> = messages.iter().map(|played| played.envelope.seq).collect();
        self.log.first_seq = seqs.first().copied().unwrap_or(self.log.first_seq);
        for (index, Played { kind, envelope, message }) in messages.into_iter().enumerate() {
            let cause = envelope.cause.and_then(|cause| seqs[..index].binary_search(&cause).ok());
            let origin = self.state.catalog.origin(&envelope.sender);
            let address = Address { origin, actor: envelope.actor, cause: cause.map(|cause| cause as u32) };
            self.state.waiting.push_boxed(kind, address, message);
        }
        self.close_log();
        for entry in &self.log.entries {
            let followers = self.logic.followers.iter().filter(|(kind, _)| *kind == entry.kind);
            followers.for_each(|(_, follow)| follow(&mut self.state, &self.log, entry));
        }
        self.state.adopt_entities();
        self.advance_clock();
        if let Some(keyframe) = after {
            self.state.restore(keyframe, true)?;
        }
        self.notify_observers();
        Ok(())
    }

    fn restore_keyframe(&mut self, keyframe: &Keyframe, keeps_unsaved: bool) -> Result<Restored, BusError> {
        self.interrupt_recording();
        self.replace_lost_owners()?;
        let restored = self.state.restore(keyframe, keeps_unsaved)?;
        self.is_poisoned = false;
        Ok(restored)
    }

    fn replay_restore(&mut self, keyframe: &Keyframe) -> Result<Restored, BusError> {
        self.load(keyframe, true)
    }

    fn reload_in_place(&mut self, name: &str) -> Result<(), BusError> {
        let part = self.catalog.parts.iter().find(|part| *part.name == *name).cloned();
        part.map_or(Ok(()), |part| self.state.reload(&part))
    }

    fn rebuild(&mut self) -> Result<(), BusError> {
        let mut fresh = Run::fresh(self)?;
        fresh.swap_with(self);
        Ok(())
    }

    fn swap_observers(&mut self, others: &mut Vec<Box<dyn Observer>>) {
        std::mem::swap(&mut self.observers, others);
    }

    fn set_probe(&mut self, probe: Option<super::probe::Probe>) {
        self.state.probe = probe;
    }

    fn reset_observers(&mut self) {
        self.observers.iter_mut().for_each(|observer| observer.on_reset(&self.state));
    }
}

/// A game's state and code apart from its bus, which is how a run is set aside without saving it.
pub struct Run {
    state: State,
    logic: Logic,
    is_poisoned: bool,
}

impl Run {
    /// A bus's game at tick 0.
    pub fn fresh(bus: &Bus) -> Result<Self, BusError> {
        let (state, logic) = Bus::assemble(&bus.game, &bus.setup, bus.state.seed)?;
        let names = |catalog: &Catalog| {
            catalog.messages.iter().map(|message| message.name.clone()).collect::<Vec<_>>()
        };
        if names(&state.catalog) != names(&bus.state.catalog) {
            let reason =
                "it registers other messages each time; make that depend on the setup alone".to_owned();
            return Err(BusError::Build { reason });
        }
        Ok(Self { state, logic, is_poisoned: false })
    }

    /// How many ticks of its recording it has run.
    pub fn tick(&self) -> u64 {
        self.state.recorded_tick()
    }

    /// Takes the place of the bus's run, which becomes this one. Observers, senders and polled devices stay.
    pub fn swap_with(&mut self, bus: &mut Bus) {
        bus.interrupt_recording();
        for (ours, theirs) in self.logic.samplers.iter_mut().zip(&mut bus.logic.samplers) {
            ours.live = theirs.live.take();
        }
        self.state.taps = std::mem::take(&mut bus.state.taps);
        self.state.warned.swap(&bus.state.warned);
        self.state.coverage.swap(&bus.state.coverage);
        std::mem::swap(&mut self.state.sketchbook, &mut bus.state.sketchbook);
        std::mem::swap(&mut self.state, &mut bus.state);
        std::mem::swap(&mut self.logic, &mut bus.logic);
        std::mem::swap(&mut self.is_poisoned, &mut bus.is_poisoned);
    }
}
