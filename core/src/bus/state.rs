//! Everything that a tick can change, and read-only access to it.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::actors::Actors;
use super::assets::Assets;
use super::catalog::Catalog;
use super::cell::{Cell, cast};
use super::entities::Entities;
use super::lending::LentLog;
use super::log::{Named, TickLog};
use super::restore::Rebuilder;
use super::timers::Timers;
use super::waiting::{Address, Waiting};
use super::{Control, Rejected};
use crate::{ActorId, BusError, Rng, Step};

/// The game's state, read-only. A [`Bus`](super::Bus) and a [`Ctx`](super::Ctx) both deref to it.
///
/// A component or actor cannot be seen here while its own handler runs.
pub struct State {
    pub(super) catalog: Arc<Catalog>,
    pub(super) step: Step,
    pub(super) seed: u64,
    pub(super) setup: Rc<dyn Any>,
    pub(super) is_log_only: bool,
    pub(super) storm_limit: usize,

    pub(super) tick: u64,
    pub(super) elapsed_ns: u64,
    /// Where recordings stand, once a restore has parted that from the game's own clock.
    pub(super) timeline: Option<Moment>,
    pub(super) next_seq: u64,
    pub(super) cells: Vec<Cell>,
    pub(super) cell_of: FxHashMap<TypeId, usize>,
    pub(super) actors: Actors,
    pub(super) entities: Entities,
    pub(super) rebuilders: Vec<Rebuilder>,
    pub(super) timers: Timers,
    pub(super) random: BTreeMap<String, Rng>,
    pub(super) assets: Assets,
    pub(super) waiting: Waiting,

    pub(super) running: Running,
    /// For each part of the catalog.
    pub(super) by_field: Vec<super::tracker::SharedFields>,
    pub(super) probe: Option<super::probe::Probe>,
    pub(super) taps: Vec<Box<dyn Tap>>,
    pub(super) coverage: std::cell::RefCell<super::tally::Tally>,
    pub(super) sketchbook: super::sketchbook::Sketchbook,
    pub(super) warned: std::cell::RefCell<std::collections::BTreeSet<String>>,
}

/// A number of ticks, and the simulation time after them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// How many ticks had run.
    pub tick: u64,
    /// The simulation time.
    pub elapsed_ns: u64,
}

/// What gathers during a tick and is settled at its end.
#[derive(Default)]
pub(super) struct Running {
    pub dt_ns: u64,
    /// Whether the game has loaded a saved state since the last tick.
    pub follows_restore: bool,
    pub fault: Option<BusError>,
    pub component_changes: Vec<(usize, Option<Box<dyn Any>>)>,
    /// Who has spawned each entity, and on what message, as far as the game has said.
    pub spawn_addresses: FxHashMap<ActorId, Address>,
    pub controls: Vec<Control>,
    pub rejected_inputs: Vec<Rejected>,
    pub externals: Vec<Named>,
    /// In a replay, the recorded externals that have not been asked for yet.
    pub recorded_externals: Option<Vec<Named>>,
    pub missed_externals: Vec<String>,
}

impl State {
    /// How many ticks have run, which in a handler is the number of the running tick.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The simulation time at the start of [`tick`](Self::tick).
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.elapsed_ns)
    }

    /// How many ticks its recording has when it gets here.
    ///
    /// That is [`tick`](Self::tick), until a [restore](super::Bus::restore) sets the game's clock back while a
    /// recording goes on counting. Game logic must not depend on it.
    pub fn recorded_tick(&self) -> u64 {
        self.recorded_moment().tick
    }

    /// The time in its recording at the start of [`recorded_tick`](Self::recorded_tick).
    pub fn recorded_time(&self) -> Duration {
        Duration::from_nanos(self.recorded_moment().elapsed_ns)
    }

    pub(super) fn own_moment(&self) -> Moment {
        Moment { tick: self.tick, elapsed_ns: self.elapsed_ns }
    }

    pub(super) fn recorded_moment(&self) -> Moment {
        self.timeline.unwrap_or(self.own_moment())
    }

    /// How long a tick lasts.
    pub fn step_length(&self) -> Step {
        self.step
    }

    /// The seed of every random stream.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The setup that the game was built from.
    ///
    /// # Panics
    /// If `S` is not the game's setup type.
    #[track_caller]
    pub fn setup<S: 'static>(&self) -> &S {
        match self.setup.downcast_ref() {
            Some(setup) => setup,
            None => panic!("`{}` is not this game's setup type", std::any::type_name::<S>()),
        }
    }

    /// A component, shared value or polled input.
    ///
    /// # Panics
    /// Where [`try_get`](Self::try_get) returns nothing.
    #[track_caller]
    pub fn get<T: 'static>(&self) -> &T {
        match self.try_get() {
            Some(value) => value,
            None => unavailable::<T>(),
        }
    }

    /// A component, shared value or polled input, unless it is unregistered, dormant or on loan.
    pub fn try_get<T: 'static>(&self) -> Option<&T> {
        self.cells[*self.cell_of.get(&TypeId::of::<T>())?].value.as_deref().map(cast)
    }

    /// An actor, if it exists and has this type.
    pub fn actor<A: 'static>(&self, id: ActorId) -> Option<&A> {
        let place = self.actors.place(id)?;
        self.actors.table::<A>(place.table)?.get(place.row as usize)
    }

    /// All actors of a type, in the order in which they were spawned.
    pub fn actors<A: 'static>(&self) -> impl Iterator<Item = (ActorId, &A)> {
        let table = self.actors.index_of::<A>().and_then(|index| self.actors.table::<A>(index));
        table.into_iter().flat_map(|table| table.iter())
    }

    /// Whether an actor exists and has not been told to despawn. An entity is as it was when the last tick ended.
    pub fn is_alive(&self, id: ActorId) -> bool {
        self.actors.place(id).map_or_else(|| self.entities.contains(id), |place| !place.is_doomed)
    }

    /// The actor with this stable name.
    pub fn find(&self, name: &str) -> Option<ActorId> {
        self.actors.named(name)
    }

    /// An actor's stable name.
    pub fn name_of(&self, id: ActorId) -> Option<&str> {
        self.actors.roster().names.get(&id).map(String::as_str)
    }

    /// An asset, if it has been loaded and has this type.
    pub fn asset<A: Send + Sync + 'static>(&self, name: &str) -> Option<Arc<A>> {
        self.assets.loaded.get(name)?.value.clone().downcast().ok()
    }

    /// How long until a timer is due, if it is set. `actor` is the one that it is tied to.
    pub fn timer(&self, name: &str, actor: Option<ActorId>) -> Option<Duration> {
        Some(Duration::from_nanos(self.timers.due_ns(name, actor)?.saturating_sub(self.elapsed_ns)))
    }

    /// Keeps the first fault of a tick, which ends the tick with an error.
    #[cold]
    pub(super) fn fail(&mut self, error: BusError) {
        self.running.fault.get_or_insert(error);
    }
}

#[cold]
#[track_caller]
pub(super) fn unavailable<T>() -> ! {
    panic!(
        "`{}` is not registered, is dormant, or is the value being handled; register it with the `Builder`",
        std::any::type_name::<T>()
    )
}

/// Why a tick did not finish.
#[derive(Clone, Copy, Debug)]
pub enum Failure<'a> {
    /// A handler panicked with this message.
    Panic(&'a str),
    /// The bus stopped it.
    Error(&'a crate::BusError),
}

/// What a recorder is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It has let go of the bus.
    Detached,
    /// It waits to be started.
    Idle,
    /// It takes every tick.
    Recording,
}

/// Whether a request is meant for a recorder. Of several, those with the strongest claim get it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It is not.
    None,
    /// It is, unless it suits another better.
    Weak,
    /// It is.
    Strong,
}

/// What a bus tells each of its recorders.
pub trait Tap {
    /// What it is doing.
    fn activity(&self) -> Activity;
    /// Whether it stores the shapes that the next tick draws.
    fn keeps_shapes(&self) -> bool;
    /// Whether a request is meant for it.
    fn claim(&self, control: &Control) -> Claim;
    /// A request arrived, from a handler or from outside. The state is between two ticks.
    fn control(&mut self, state: &State, control: &Control, is_derived: bool);
    /// The game is about to load a saved state in place of this one.
    fn restoring(&mut self, state: &State);
    /// The next tick starts from a loaded state. `is_recorded` says that recordings have gone on through the restore.
    fn restored(&mut self, state: &State, is_recorded: bool);
    /// A tick is about to run. The log holds its inputs, and what was sent since the last one.
    fn tick_starting(&mut self, log: &TickLog);
    /// An external is about to return.
    fn external(&mut self, external: &Named);
    /// A tick has run, and its log is about to be lent.
    fn tick_ran(&mut self, log: &TickLog);
    /// A tick has run.
    fn tick_finished(&mut self, state: &State, log: &LentLog);
    /// A tick died. The log holds what had been sent until then.
    fn tick_failed(&mut self, log: &LentLog, failure: Failure<'_>);
    /// The state is about to be dropped, or to jump in a replay, so the recording cannot go on. It is not given
    /// if a tick died halfway.
    fn interrupted(&mut self, state: Option<&State>);
}
