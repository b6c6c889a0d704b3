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
use super::log::{Named, TickLog};
use super::outbox::Outbox;
use super::timers::Timers;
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
    pub(super) next_seq: u64,
    pub(super) cells: Vec<Cell>,
    pub(super) cell_of: FxHashMap<TypeId, usize>,
    pub(super) actors: Actors,
    pub(super) timers: Timers,
    pub(super) random: BTreeMap<String, Rng>,
    pub(super) assets: Assets,
    pub(super) outbox: Outbox,

    pub(super) running: Running,
    pub(super) tap: Option<Box<dyn Tap>>,
    pub(super) coverage: std::cell::RefCell<super::tally::Tally>,
    pub(super) warned: std::cell::RefCell<std::collections::BTreeSet<String>>,
}

/// What gathers during a tick and is settled at its end.
#[derive(Default)]
pub(super) struct Running {
    pub dt_ns: u64,
    pub fault: Option<BusError>,
    pub component_changes: Vec<(usize, Option<Box<dyn Any>>)>,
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
        self.actors.table::<A>(place.table)?.values[place.row as usize].as_ref()
    }

    /// All actors of a type, in the order in which they were spawned.
    pub fn actors<A: 'static>(&self) -> impl Iterator<Item = (ActorId, &A)> {
        let table = self.actors.index_of::<A>().and_then(|index| self.actors.table::<A>(index));
        let rows = table.into_iter().flat_map(|table| table.ids.iter().zip(&table.values));
        rows.filter_map(|(&id, actor)| Some((id, actor.as_ref()?)))
    }

    /// Whether an actor exists and has not been told to despawn.
    pub fn is_alive(&self, id: ActorId) -> bool {
        self.actors.place(id).is_some_and(|place| !place.is_doomed)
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

/// What a bus tells its recorder.
pub trait Tap {
    /// False once it has let go of the bus, so that another may take its place.
    fn is_attached(&self) -> bool;
    /// A request arrived, from a handler or from outside. The state is between two ticks.
    fn control(&mut self, state: &State, control: Control, is_derived: bool);
    /// A tick is about to run. The log holds its inputs.
    fn tick_starting(&mut self, log: &TickLog);
    /// An external is about to return.
    fn external(&mut self, external: &Named);
    /// A tick has run. The log may be swapped for an empty one.
    fn tick_finished(&mut self, state: &State, log: &mut TickLog);
    /// A tick died. The log holds what had been sent until then.
    fn tick_failed(&mut self, log: &mut TickLog, failure: Failure<'_>);
    /// The state is about to be replaced or dropped, so the recording cannot go on. It is not given
    /// if a tick died halfway.
    fn interrupted(&mut self, state: Option<&State>);
}
