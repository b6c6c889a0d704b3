//! What a handler can do.

use std::any::{Any, TypeId};
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use super::cell::cast_mut;
use super::log::{Named, Origin};
use super::state::unavailable;
use super::timers::SetTimer;
use super::waiting::Address;
use super::{AssetLoaded, Control, Envelope, Rejected, Spawned, State};
use crate::time::nanos;
use crate::{ActorId, BusError, Data, Rng, Saved, Value};

/// A handler's access to the game. It derefs to [`State`] for reading.
///
/// A mistake here, such as sending an unregistered type, ends the tick with an error from
/// [`Bus::step`](super::Bus::step).
///
/// ```
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Hit(u32);
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Orc { health: u32 }
/// let game = afteraction::Game::new("orcs", "1.0", |_: &(), game| {
///     game.message::<Hit>("hit").actor::<Orc>("orc").on(|orc, hit: &Hit, _| orc.health -= hit.0);
///     game.on_start(|ctx| {
///         let grunt = ctx.spawn_named("grunt", Orc { health: 10 });
///         ctx.send_about(grunt, Hit(3));
///     });
/// });
/// let mut bus = game.start(0)?;
/// bus.step()?;
/// assert_eq!(bus.find("grunt").and_then(|id| bus.actor::<Orc>(id)).map(|orc| orc.health), Some(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Ctx<'a> {
    pub(super) state: &'a mut State,
    /// The index of the message being handled.
    pub(super) handling: Option<u32>,
    pub(super) origin: Origin,
    pub(super) is_consumed: bool,
}

impl Deref for Ctx<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        self.state
    }
}

impl<'a> Ctx<'a> {
    pub(super) fn outside_handlers(state: &'a mut State) -> Self {
        Self { state, handling: None, origin: Origin::GAME, is_consumed: false }
    }

    /// The envelope of the message being handled. There is none during set-up.
    pub fn envelope(&self) -> Option<Envelope> {
        let index = self.handling?;
        let entry = &self.state.waiting.entries[index as usize];
        Some(Envelope::of(&self.catalog, self.tick, self.next_seq + u64::from(index), entry))
    }

    /// The actor that the message being handled is about.
    #[inline]
    pub fn about(&self) -> Option<ActorId> {
        self.state.waiting.entries[self.handling? as usize].actor()
    }

    /// The actor whose handler is running.
    #[inline]
    pub fn me(&self) -> Option<ActorId> {
        self.origin.as_actor()
    }

    /// The length of the running tick, to the nanosecond.
    pub fn dt(&self) -> Duration {
        Duration::from_nanos(self.running.dt_ns)
    }

    /// Sends a message, to be delivered later in this tick. In an actor's handler it is about that actor.
    #[inline]
    pub fn send<M: Data>(&mut self, message: M) {
        self.post(self.me(), message);
    }

    /// Sends a message about an actor, which reaches that actor and its watchers too.
    #[inline]
    pub fn send_about<M: Data>(&mut self, actor: ActorId, message: M) {
        self.post(Some(actor), message);
    }

    #[inline(always)]
    pub(super) fn post<M: Data>(&mut self, actor: Option<ActorId>, message: M) {
        let state = &mut *self.state;
        let address = Address { origin: self.origin, actor, cause: self.handling };
        if let Some(control) = (&message as &dyn Any).downcast_ref::<Control>() {
            state.running.controls.push(control.clone());
        } else if !state.waiting.push(&state.catalog, address, message) {
            state.fail(BusError::unregistered::<M>("message"));
        }
    }

    /// Keeps the message being handled from all later handlers. Observers still see it.
    pub fn consume(&mut self) {
        self.is_consumed = true;
    }

    /// Consumes the message being handled, and sends its sender a [`Rejected`].
    pub fn reject(&mut self, reason: impl Into<String>) {
        let Some(index) = self.handling else { return };
        let entry = self.state.waiting.entries[index as usize];
        let rejected =
            Rejected { message: self.catalog.name_of(entry.kind).to_string(), reason: reason.into() };
        if entry.origin.peer().is_some() {
            self.state.running.rejected_inputs.push(rejected.clone());
        }
        self.post(entry.origin.as_actor(), rejected);
        self.consume();
    }

    /// A shared value, or another component.
    ///
    /// # Panics
    /// Where [`State::try_get`] returns nothing.
    #[track_caller]
    pub fn get_mut<T: 'static>(&mut self) -> &mut T {
        let slot = self.cell_of.get(&TypeId::of::<T>()).copied();
        match slot.and_then(|slot| self.state.cells[slot].value.as_deref_mut()) {
            Some(value) => cast_mut(value),
            None => unavailable::<T>(),
        }
    }

    /// Borrows a shared value while still sending, spawning and reading the rest.
    ///
    /// # Panics
    /// Where [`State::try_get`] returns nothing.
    #[track_caller]
    pub fn with<T: 'static, R>(&mut self, work: impl FnOnce(&mut T, &mut Self) -> R) -> R {
        let Some(&slot) = self.cell_of.get(&TypeId::of::<T>()) else { unavailable::<T>() };
        let Some(mut value) = self.state.cells[slot].value.take() else { unavailable::<T>() };
        let result = work(cast_mut(&mut *value), self);
        self.state.cells[slot].value = Some(value);
        result
    }

    /// Wakes or replaces a component at the end of this tick.
    pub fn add_component<C: 'static>(&mut self, component: C) {
        self.change_component::<C>(Some(Box::new(component)));
    }

    /// Makes a component dormant at the end of this tick, dropping its state.
    pub fn remove_component<C: 'static>(&mut self) {
        self.change_component::<C>(None);
    }

    fn change_component<C: 'static>(&mut self, value: Option<Box<dyn Any>>) {
        match self.cell_of.get(&TypeId::of::<C>()).copied().filter(|&slot| self.cells[slot].is_component) {
            Some(slot) => self.state.running.component_changes.push((slot, value)),
            None => self.state.fail(BusError::unregistered::<C>("dormant_component")),
        }
    }

    /// Creates an actor at once, and sends [`Spawned`] about it.
    pub fn spawn<A: Saved>(&mut self, actor: A) -> ActorId {
        self.spawn_as(None, actor)
    }

    /// Creates an actor with a stable name, by which tools show it and pair it across versions.
    pub fn spawn_named<A: Saved>(&mut self, name: &str, actor: A) -> ActorId {
        self.spawn_as(Some(name), actor)
    }

    fn spawn_as<A: Saved>(&mut self, name: Option<&str>, actor: A) -> ActorId {
        match self.state.actors.spawn(actor, name) {
            Ok(id) => {
                let kind = self.kind_of(id).map(|kind| kind.to_string()).unwrap_or_default();
                self.send_about(id, Spawned { kind, name: name.map(str::to_owned) });
                id
            }
            Err(error) => {
                self.state.fail(error);
                ActorId::from_bits(0)
            }
        }
    }

    /// Says that the message being handled has made a [shown](super::Builder::show_actors) entity. That message is then the
    /// cause of its [`Spawned`], which otherwise has none.
    pub fn note_spawn(&mut self, entity: ActorId) {
        let address = Address { origin: self.origin, actor: Some(entity), cause: self.handling };
        self.state.running.spawn_addresses.insert(entity, address);
    }

    fn kind_of(&self, id: ActorId) -> Option<&Arc<str>> {
        self.state.actors.table_names.get(usize::from(self.state.actors.place(id)?.table))
    }

    /// Removes an actor, with its timers and watches, at the end of this tick.
    pub fn despawn(&mut self, id: ActorId) {
        if id.is_entity() {
            self.state.fail(BusError::NotOwned { id });
        }
        self.state.actors.doom(id, self.handling);
    }

    /// An actor, if it exists and has this type.
    pub fn actor_mut<A: 'static>(&mut self, id: ActorId) -> Option<&mut A> {
        let place = self.state.actors.place(id)?;
        self.state.actors.table_mut::<A>(place.table)?.slot_mut(place.row as usize).as_mut()
    }

    /// All actors of a type, in the order in which they were spawned.
    pub fn actors_mut<A: 'static>(&mut self) -> impl Iterator<Item = (ActorId, &mut A)> {
        let table =
            self.state.actors.index_of::<A>().and_then(|index| self.state.actors.table_mut::<A>(index));
        table.into_iter().flat_map(|table| table.iter_mut())
    }

    /// Borrows each actor of a type in turn while still sending, spawning and reading the rest.
    /// Actors spawned meanwhile are left out.
    pub fn for_each_actor<A: 'static>(&mut self, mut work: impl FnMut(ActorId, &mut A, &mut Self)) {
        let Some(table) = self.state.actors.index_of::<A>() else { return };
        for row in 0..self.state.actors.tables[usize::from(table)].ids().len() {
            self.lend_actor(table, row, &mut work);
        }
    }

    #[inline]
    pub(super) fn lend_actor<A: 'static>(
        &mut self,
        table: u16,
        row: usize,
        work: impl FnOnce(ActorId, &mut A, &mut Self),
    ) {
        let Some(rows) = self.state.actors.table_mut::<A>(table) else { return };
        let (id, Some(mut actor)) = (rows.ids[row], rows.slot_mut(row).take()) else { return };
        work(id, &mut actor, self);
        if let Some(rows) = self.state.actors.table_mut::<A>(table) {
            *rows.slot_mut(row) = Some(actor);
        }
    }

    /// Gives `watcher` the messages about `target`, through its `on_watched` handlers.
    pub fn watch(&mut self, watcher: ActorId, target: ActorId) {
        self.state.actors.set_watching(watcher, target, true);
    }

    /// Ends a watch.
    pub fn unwatch(&mut self, watcher: ActorId, target: ActorId) {
        self.state.actors.set_watching(watcher, target, false);
    }

    /// Sends a [`Timer`](super::Timer) in the first later tick that starts `delay` or more after this one.
    ///
    /// A timer tied to an actor is about that actor and ends with it. Setting the same name for the
    /// same actor again replaces the timer.
    pub fn set_timer(&mut self, name: &str, actor: Option<ActorId>, delay: Duration) {
        self.start_timer(name, actor, delay, None);
    }

    /// Like [`set_timer`](Self::set_timer), once for every `period` that passes.
    pub fn set_repeating_timer(&mut self, name: &str, actor: Option<ActorId>, period: Duration) {
        self.start_timer(name, actor, period, Some(nanos(period)));
    }

    fn start_timer(&mut self, name: &str, actor: Option<ActorId>, delay: Duration, period_ns: Option<u64>) {
        if actor.is_none_or(|id| self.state.actors.may_exist(id)) {
            let due_ns = self.elapsed_ns.saturating_add(nanos(delay));
            self.state.timers.set(SetTimer { name: name.to_owned(), actor, due_ns, period_ns });
        }
    }

    /// Stops a timer, if it is set.
    pub fn cancel_timer(&mut self, name: &str, actor: Option<ActorId>) {
        self.state.timers.cancel(name, actor);
    }

    /// The random stream of this component or actor type. Drawing from it disturbs no other.
    pub fn rng(&mut self) -> &mut Rng {
        let component = self.origin.as_component().map(|slot| &self.catalog.cell_names[slot]);
        let name = component.or_else(|| self.kind_of(self.me()?)).cloned();
        self.rng_named(name.as_deref().unwrap_or("aa.game"))
    }

    /// The random stream of this name.
    pub fn rng_named(&mut self, name: &str) -> &mut Rng {
        let State { random, seed, .. } = &mut *self.state;
        if !random.contains_key(name) {
            random.insert(name.to_owned(), Rng::new(*seed, name));
        }
        random.get_mut(name).expect("it was just inserted")
    }

    /// Reads the outside world: a clock, a file, a service.
    ///
    /// Live, it runs `read` and records the result. A replay returns the recorded result of the same
    /// tick, name and call number, and runs `read` only if there is none.
    pub fn external<T: Saved>(&mut self, name: &str, read: impl FnOnce() -> T) -> T {
        if self.handling.is_none() && !self.is_log_only {
            let reason = format!("the external {name:?} is read during set-up; put its value in the setup");
            self.state.fail(BusError::Build { reason });
        }
        let result = self.recorded_external(name).unwrap_or_else(read);
        self.store_external(name, &result);
        result
    }

    pub(super) fn store_external<T: Saved>(&mut self, name: &str, result: &T) {
        match Value::of(result) {
            Ok(value) => {
                let external = Named { name: name.to_owned(), value };
                self.state.taps.iter_mut().for_each(|tap| tap.external(&external));
                self.state.running.externals.push(external);
            }
            Err(error) => self.state.fail(BusError::unwritable("the external", name)(error)),
        }
    }

    fn recorded_external<T: Saved>(&mut self, name: &str) -> Option<T> {
        let running = &mut self.state.running;
        let recorded = running.recorded_externals.as_mut()?;
        let Some(index) = recorded.iter().position(|external| external.name == name) else {
            running.missed_externals.push(name.to_owned());
            return None;
        };
        self.take_external(index)
    }

    pub(super) fn take_external<T: Saved>(&mut self, index: usize) -> Option<T> {
        let Named { name, value } = self.state.running.recorded_externals.as_mut()?.remove(index);
        let unreadable = BusError::unreadable("the external", &name);
        value.decode().map_err(|error| self.state.fail(unreadable(error))).ok()
    }

    /// Loads an asset through its type's loader, unless it is loaded, and sends [`AssetLoaded`].
    pub fn load_asset<A: Send + Sync + 'static>(&mut self, name: &str) -> Result<Arc<A>, BusError> {
        if !self.assets.loaded.contains_key(name) {
            let loader = self.assets.loaders.iter().position(|loader| loader.asset_type == TypeId::of::<A>());
            let loader = loader.ok_or_else(|| BusError::unregistered::<A>("asset_loader"))?;
            let asset = self.state.assets.fetch(loader, name)?;
            self.post(None, AssetLoaded { name: name.to_owned(), fingerprint: asset.info.fingerprint });
            self.state.assets.loaded.insert(name.to_owned(), asset);
        }
        let reason = "an asset of another type has this name".to_owned();
        self.asset(name).ok_or_else(|| BusError::Asset { name: name.to_owned(), reason })
    }
}
