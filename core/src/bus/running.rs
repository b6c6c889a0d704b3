//! A running game, as the game's own loop sees it.

use std::any::{Any, TypeId};
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use super::cell;
use super::inputs::{Arrival, Input};
use super::inspect::Inspect;
use super::lending::Lender;
use super::log::TickLog;
use super::logic::Logic;
use super::rerun::Rerun;
use super::restore::Restored;
use super::snapshot::Keyframe;
use super::state::Tap;
use crate::time::{nanos, start_of_tick_ns};
use crate::{
    ActorId, Builder, BusError, Control, Ctx, Data, Game, InputSender, Mode, Observer, Polled, Rejected,
    Snapshot, State, Step, Value,
};

/// After a longer stall, [`Bus::advance`] drops time instead of falling further behind.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// A running game. The game's own loop steps it, and it derefs to [`State`] for reading.
///
/// ```
/// use std::time::Duration;
///
/// let game = afteraction::Game::new("till", "1.0", |_: &(), game| {
///     game.input::<u8>("coin").component("total", 0u32).on(|total, coin: &u8, _| *total += u32::from(*coin));
/// });
/// let mut bus = game.start(0)?;
/// bus.input(5u8)?;
/// assert_eq!(bus.advance(Duration::from_millis(50))?, 3);
/// assert_eq!((bus.tick(), *bus.get::<u32>()), (3, 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Bus {
    pub(super) game: Game,
    pub(super) setup: Value,
    pub(super) state: State,
    pub(super) logic: Logic,
    pub(super) log: TickLog,
    pub(super) lender: Lender,
    pub(super) observers: Vec<Box<dyn Observer>>,
    pub(super) sender: InputSender,
    pub(super) arrivals: crossbeam_channel::Receiver<Arrival>,
    pub(super) mode: Mode,
    pub(super) is_poisoned: bool,
    /// Real time not yet simulated, in nanoseconds times the step's denominator, which keeps it exact.
    pub(super) backlog: u128,
}

impl Deref for Bus {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl Bus {
    pub(crate) fn new(game: &Game, setup: Value, seed: u64) -> Result<Self, BusError> {
        let (state, logic) = Self::assemble(game, &setup, seed)?;
        let (channel, arrivals) = crossbeam_channel::unbounded();
        Ok(Self {
            game: game.clone(),
            setup,
            log: TickLog { queues: state.catalog.new_queues(), ..TickLog::default() },
            sender: InputSender {
                channel,
                catalog: state.catalog.clone(),
                is_live: Arc::new(true.into()),
                peer: 0,
            },
            state,
            logic,
            lender: Lender::default(),
            observers: Vec::new(),
            arrivals,
            mode: Mode::Live,
            is_poisoned: false,
            backlog: 0,
        })
    }

    pub(super) fn assemble(game: &Game, setup: &Value, seed: u64) -> Result<(State, Logic), BusError> {
        let mut builder = Builder::new(seed);
        game.build(setup, &mut builder)?;
        builder.finish()
    }

    /// Queues an input, or a [`Control`], for the next tick.
    pub fn input<M: Data>(&self, input: M) -> Result<(), BusError> {
        self.sender.send(input)
    }

    /// Queues an input about an actor for the next tick.
    pub fn input_about<M: Data>(&self, actor: ActorId, input: M) -> Result<(), BusError> {
        self.sender.send_about(actor, input)
    }

    /// A handle through which other threads send inputs.
    pub fn sender(&self) -> InputSender {
        self.sender.clone()
    }

    /// Reports the present value of a polled input. Call it every frame, in a replay too: a take-over
    /// starts from the latest sample.
    pub fn poll<P: Polled>(&mut self, sample: P) -> Result<(), BusError> {
        let slot = self.state.cell_of.get(&TypeId::of::<P>());
        let sampler = self.logic.samplers.iter_mut().find(|sampler| Some(&sampler.slot) == slot);
        let live = &mut sampler.ok_or_else(|| BusError::unregistered::<P>("polled"))?.live;
        let live = cell::cast_mut::<P>(&mut **live.get_or_insert_with(|| Box::new(P::default())));
        live.absorb(sample);
        if self.mode != Mode::Live {
            live.settle();
        }
        Ok(())
    }

    /// Runs one tick of a fixed step.
    ///
    /// # Errors
    /// A message storm or a handler's mistake stops the tick halfway. The bus then refuses to go on
    /// until a snapshot is restored.
    pub fn step(&mut self) -> Result<(), BusError> {
        let wrong =
            BusError::WrongStep("this game has a variable step; call `step_by` with the tick's length");
        self.step_live(self.fixed_dt_ns().ok_or(wrong)?)
    }

    /// Runs one tick of a variable step. Its length, which may be zero, is recorded.
    pub fn step_by(&mut self, dt: Duration) -> Result<(), BusError> {
        match self.state.step {
            Step::Variable => self.step_live(nanos(dt)),
            _ => Err(BusError::WrongStep("this game has a fixed step; call `step` or `advance`")),
        }
    }

    /// Runs the ticks that are due after `elapsed` real time, and returns how many.
    ///
    /// A fixed step carries the remainder over, and catches up on a quarter of a second at most. A
    /// variable step runs one tick of that length.
    pub fn advance(&mut self, elapsed: Duration) -> Result<u32, BusError> {
        let Step::Fixed { seconds, ticks } = self.state.step else {
            return self.step_by(elapsed).map(|()| 1);
        };
        let tick_length = Duration::from_secs(seconds.into()).as_nanos();
        self.backlog += elapsed.min(MAX_CATCH_UP).as_nanos() * u128::from(ticks);
        let due = (self.backlog / tick_length) as u32;
        self.backlog %= tick_length;
        (0..due).try_for_each(|_| self.step()).map(|()| due)
    }

    /// How far real time is into the next tick, from 0 to 1, for interpolating between states.
    pub fn overstep(&self) -> f32 {
        match self.state.step {
            Step::Fixed { seconds, .. } => (self.backlog as f64 / (f64::from(seconds) * 1e9)) as f32,
            Step::Variable => 0.0,
        }
    }

    pub(super) fn fixed_dt_ns(&self) -> Option<u64> {
        self.fixed_length_of(self.state.tick)
    }

    pub(super) fn fixed_length_of(&self, tick: u64) -> Option<u64> {
        let Step::Fixed { seconds, ticks } = self.state.step else { return None };
        let start = |tick| start_of_tick_ns(seconds, ticks, tick);
        Some(start(tick.saturating_add(1)) - start(tick))
    }

    fn step_live(&mut self, dt_ns: u64) -> Result<(), BusError> {
        if self.mode != Mode::Live {
            return Err(BusError::Replaying);
        }
        self.check_unpoisoned()?;
        let mut inputs = Vec::new();
        for sampler in &self.logic.samplers {
            let values = sampler.live.as_deref().zip(self.state.cells[sampler.slot].value.as_deref());
            let changed = values.and_then(|(live, held)| (sampler.changed)(live, held));
            inputs.extend(changed.map(|message| Input { kind: sampler.kind, actor: None, peer: 0, message }));
        }
        // Counting first keeps a busy thread from holding up the tick.
        for arrival in self.arrivals.try_iter().take(self.arrivals.len()) {
            match arrival {
                Arrival::Input(input) => inputs.push(input),
                Arrival::Control(control) => self.state.running.controls.push(control),
            }
        }
        self.forward_controls(false);
        self.run_tick(dt_ns, inputs)
    }

    /// The inputs that handlers rejected in the last tick.
    pub fn rejected_inputs(&self) -> &[Rejected] {
        &self.state.running.rejected_inputs
    }

    /// In a [log-only](Builder::log_only) game, adds a message to the next tick.
    pub fn publish<M: Data>(&mut self, message: M) -> Result<(), BusError> {
        self.edit(|ctx| ctx.send(message))
    }

    /// In a [log-only](Builder::log_only) game, changes the state and sends messages as a handler would.
    pub fn edit<R>(&mut self, work: impl FnOnce(&mut Ctx<'_>) -> R) -> Result<R, BusError> {
        match (self.state.is_log_only, self.mode) {
            (false, _) => Err(BusError::NotLogOnly),
            (true, Mode::Live) => {
                let result = work(&mut Ctx::outside_handlers(&mut self.state));
                self.state.running.fault.take().map_or(Ok(result), Err)
            }
            (true, _) => Err(BusError::Replaying),
        }
    }

    /// Adds an observer.
    pub fn observe(&mut self, observer: impl Observer) {
        self.observers.push(Box::new(observer));
    }

    /// The first observer of this type.
    pub fn observer<O: Observer>(&self) -> Option<&O> {
        self.observers.iter().find_map(|observer| (&**observer as &dyn Any).downcast_ref())
    }

    /// The first observer of this type.
    pub fn observer_mut<O: Observer>(&mut self) -> Option<&mut O> {
        self.observers.iter_mut().find_map(|observer| (&mut **observer as &mut dyn Any).downcast_mut())
    }

    /// Whether this is live play, a replay or a seek.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Continues from a snapshot of the same game, as a quick-load does. No handler runs.
    ///
    /// The game's clock goes back to the snapshot's. A recording goes on: it stores the loaded state, and
    /// [keeps counting](State::recorded_tick). A polled button that is not as it was in the snapshot is pressed or released in the next tick.
    ///
    /// # Errors
    /// If a part cannot be read, or a recording would have to store one that is saved by `Clone`. The state is then as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), BusError> {
        if let Some(clone) = snapshot.0.clones.first().filter(|_| self.is_recorded()) {
            return Err(BusError::OnlyCloned { part: clone.name.to_string() });
        }
        if self.mode != Mode::Live {
            self.interrupt_recording();
        }
        let restored = self.load(&snapshot.0, false)?;
        if !restored.ignored.is_empty() {
            tracing::warn!("this build has no place for the saved {:?}", restored.ignored);
        }
        self.follow_devices();
        self.reset_observers();
        Ok(())
    }

    /// Replaces the state as the game's own doing. `is_replayed` says that a recording has it here.
    pub(super) fn load(&mut self, keyframe: &Keyframe, is_replayed: bool) -> Result<Restored, BusError> {
        if !self.is_poisoned {
            self.with_taps(|tap, bus| tap.restoring(&bus.state));
        }
        let timeline = (is_replayed || self.is_recorded()).then(|| self.state.recorded_moment());
        self.replace_lost_owners()?;
        let restored = self.state.restore(keyframe, false)?;
        self.state.timeline = timeline;
        self.state.running.follows_restore = true;
        self.is_poisoned = false;
        Ok(restored)
    }

    /// A panic loses the component that its handler had on loan. One that is restored in place, such as an ECS's
    /// world, then has to come from a fresh build.
    pub(super) fn replace_lost_owners(&mut self) -> Result<(), BusError> {
        if self.is_poisoned && self.state.lacks_an_owner() { self.rebuild() } else { Ok(()) }
    }

    /// The hand may hold other buttons than the state does, and the game must see them change.
    pub(super) fn follow_devices(&mut self) {
        for sampler in &mut self.logic.samplers {
            let values = sampler.live.as_deref_mut().zip(self.state.cells[sampler.slot].value.as_deref());
            values.into_iter().for_each(|(live, held)| (sampler.follow)(live, held));
        }
    }

    pub(super) fn with_taps(&mut self, mut work: impl FnMut(&mut dyn Tap, &Self)) {
        let mut taps = std::mem::take(&mut self.state.taps);
        taps.iter_mut().for_each(|tap| work(&mut **tap, self));
        self.state.taps = taps;
    }

    pub(super) fn interrupt_recording(&mut self) {
        self.with_taps(|tap, bus| tap.interrupted((!bus.is_poisoned).then_some(&bus.state)));
    }
}

impl Drop for Bus {
    fn drop(&mut self) {
        let has_last_words = self.state.is_log_only && !self.state.waiting.entries.is_empty();
        if has_last_words && std::thread::panicking() && !self.is_poisoned {
            // What was published just before the panic becomes the tick that died.
            self.with_taps(|tap, bus| tap.control(&bus.state, &Control::Keyframe, false));
            self.open_tick(self.fixed_dt_ns().unwrap_or(0), []);
        }
        self.interrupt_recording();
    }
}

impl fmt::Debug for Bus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bus").field("game", &self.game).field("tick", &self.tick).finish_non_exhaustive()
    }
}
