//! Code of the game's that runs outside its handlers: at the start, after a tick, in a playback and in a report.

use std::any::TypeId;

use serde::Serialize;

use super::{Builder, ComponentBuilder};
use crate::bus::cell::{Cell, cast, cast_mut};
use crate::bus::logic::Follower;
use crate::bus::restore::Rebuilder;
use crate::bus::{Ctx, PartKind, SavedParts, Shown, State};
use crate::value::Hashing;
use crate::{ActorId, BusError, Data};

impl Builder {
    /// Runs once before tick 0, to spawn actors and set timers. A restore does not run it.
    pub fn on_start(&mut self, start: impl FnOnce(&mut Ctx<'_>) + 'static) -> &mut Self {
        self.on_start.push(Box::new(start));
        self
    }

    /// Checks the state at the end of every tick. An `Err` with the evidence ends the tick as a panic
    /// would: it is in the recording, a replay repeats it, and `minimize` shrinks it.
    ///
    /// It is no part of the state, so a shipping build may leave it out.
    pub fn invariant(
        &mut self,
        name: &str,
        check: impl Fn(&State) -> Result<(), String> + 'static,
    ) -> &mut Self {
        self.invariants.push((name.to_owned(), Box::new(check)));
        self
    }

    pub(super) fn slot_of<T: 'static>(&mut self) -> Option<usize> {
        let slot = self.cell_of.get(&TypeId::of::<T>()).copied();
        self.check(slot.map(drop).ok_or_else(|| BusError::unregistered::<T>("shared")));
        slot
    }

    /// In a playback, updates a shared value or component from each stored message of a type, which comes
    /// with the actor that it is about. The value is then right at every tick, and not only at keyframes.
    ///
    /// Register both types first.
    pub fn on_playback<T: 'static, M: Data>(
        &mut self,
        follow: impl Fn(&mut T, &M, Option<ActorId>) + 'static,
    ) -> &mut Self {
        let kind = self.catalog.kind_of::<M>();
        self.check(kind.map(drop).ok_or_else(|| BusError::unregistered::<M>("message")));
        let Some((slot, kind)) = self.slot_of::<T>().zip(kind) else { return self };
        let follower: Follower = Box::new(move |state, log, entry| {
            if let Some((value, message)) = state.cells[slot].value.as_deref_mut().zip(log.get(entry)) {
                follow(cast_mut(value), message, entry.actor());
            }
        });
        self.followers.push((kind, follower));
        self.followed.insert(slot);
        self
    }

    /// Adds lines to the report of a replay that diverged: what the game or its engine knows could cause it.
    pub fn on_divergence(&mut self, suspects: impl Fn(&State) -> Vec<String> + 'static) -> &mut Self {
        self.suspects.push(Box::new(suspects));
        self
    }
}

/// What an adapter for an engine adds to a [`Builder`].
pub trait EngineHooks {
    /// Hashes a registered shared value or component with `hash`, for one that is large and keeps track
    /// of its own changes. Equal values must hash alike in every run, also after being saved and loaded.
    ///
    /// Such a hash cannot follow a rule or a change of type. If the value is also kept up by
    /// [`on_playback`](Builder::on_playback), a comparison then relies on those messages.
    fn hash_with<T: 'static>(&mut self, hash: fn(&T) -> u64) -> &mut Self;

    /// Keeps the engine's own world, which handlers reach as they do a shared value. It is no part of the state:
    /// it is neither hashed nor saved, and a restore leaves it as it is.
    fn outside_state<T: 'static>(&mut self, value: T) -> &mut Self;

    /// Like [`outside_state`](Self::outside_state), under a name that its messages are sent from. What matters of it
    /// is saved by [`inner_part`](Self::inner_part) and [`inner_actors`](Self::inner_actors).
    fn outside_component<C: 'static>(&mut self, name: &str, component: C) -> &mut Self;

    /// Gives handlers to a value that is registered already.
    fn handlers_of<C: 'static>(&mut self) -> ComponentBuilder<'_, C>;

    /// Adds a part whose value `save` takes from a registered `T`, which does not save that itself.
    fn inner_part<T: 'static, P: Serialize>(
        &mut self,
        name: &str,
        save: impl Fn(&T) -> P + Clone + 'static,
    ) -> &mut Self;

    /// Like [`inner_part`](Self::inner_part), where what is saved is too little to restore from. A seek then starts from tick 0.
    fn inner_projection<T: 'static, P: Serialize>(
        &mut self,
        name: &str,
        project: impl Fn(&T) -> P + Clone + 'static,
    ) -> &mut Self;

    /// Like [`show_actors`](Builder::show_actors), for entities that `T` does not save itself.
    fn inner_actors<T: 'static>(
        &mut self,
        name: &str,
        show: impl for<'w> Fn(&'w T, &mut Shown<'w>) + 'static,
    ) -> &mut Self;

    /// Restores what the inner parts of `T` hold. `read` runs first, and `put` once all other parts have been read and replaced.
    fn on_restore<T: 'static, W: 'static>(
        &mut self,
        read: impl Fn(&mut SavedParts<'_>) -> Result<W, BusError> + 'static,
        put: impl Fn(&mut T, W) + 'static,
    ) -> &mut Self;

    /// Runs after set-up and after each tick's messages, recorded or not, to bring a world to rest. An `Err` says
    /// why it cannot be saved, and ends the tick.
    fn settle_with<T: 'static>(
        &mut self,
        settle: impl Fn(&mut T) -> Result<(), String> + 'static,
    ) -> &mut Self;

    /// Declares that a path, such as `note.NAME`, repeats data of a part. It is [private](Builder::private) if anything there is.
    fn repeats(&mut self, path: &str, part: &str) -> &mut Self;

    /// Adds lines to every verdict, on how the replay's surroundings differ from the recorded ones.
    fn on_verdict(&mut self, remarks: impl Fn(&State) -> Vec<String> + 'static) -> &mut Self;

    /// Lets `check` find out whether the game depends on when its background tasks finish.
    ///
    /// `delay` is called before the first tick, with 0 or 1. From then on, a task that starts in a tick with
    /// that remainder by 2 must finish one tick late, and any other before the next tick.
    fn delay_tasks_with(&mut self, delay: fn(&State, u64)) -> &mut Self;
}

impl EngineHooks for Builder {
    fn outside_state<T: 'static>(&mut self, value: T) -> &mut Self {
        self.outside_component("aa.engine", value)
    }

    fn outside_component<C: 'static>(&mut self, name: &str, component: C) -> &mut Self {
        let cell = Cell { is_component: false, ..Cell::projected(component, |_| ()) };
        self.add_cell_without_part::<C>(name, cell);
        self
    }

    fn handlers_of<C: 'static>(&mut self) -> ComponentBuilder<'_, C> {
        // Without it the game will not start, and until then its handlers need some slot.
        let slot = self
            .slot_of::<C>()
            .unwrap_or_else(|| self.add_cell_without_part::<C>("", Cell::view(|_: &C| ())));
        ComponentBuilder::new(self, slot)
    }

    fn inner_part<T: 'static, P: Serialize>(
        &mut self,
        name: &str,
        save: impl Fn(&T) -> P + Clone + 'static,
    ) -> &mut Self {
        if let Some(owner) = self.slot_of::<T>() {
            self.add_view(name, PartKind::Shared, Cell::view(save), owner);
        }
        self
    }

    fn inner_projection<T: 'static, P: Serialize>(
        &mut self,
        name: &str,
        project: impl Fn(&T) -> P + Clone + 'static,
    ) -> &mut Self {
        if let Some(owner) = self.slot_of::<T>() {
            self.add_view(name, PartKind::Projection, Cell::view(project), owner);
        }
        self
    }

    fn inner_actors<T: 'static>(
        &mut self,
        name: &str,
        show: impl for<'w> Fn(&'w T, &mut Shown<'w>) + 'static,
    ) -> &mut Self {
        self.add_entities(name, show)
    }

    fn on_restore<T: 'static, W: 'static>(
        &mut self,
        read: impl Fn(&mut SavedParts<'_>) -> Result<W, BusError> + 'static,
        put: impl Fn(&mut T, W) + 'static,
    ) -> &mut Self {
        let owner = self.slot_of::<T>();
        self.rebuilders.extend(owner.map(|owner| Rebuilder::new(owner, read, put)));
        self
    }

    fn settle_with<T: 'static>(
        &mut self,
        settle: impl Fn(&mut T) -> Result<(), String> + 'static,
    ) -> &mut Self {
        if let Some(slot) = self.slot_of::<T>() {
            self.entities.settlers.push((slot, Box::new(move |value| settle(cast_mut(value)))));
        }
        self
    }

    fn repeats(&mut self, path: &str, part: &str) -> &mut Self {
        self.catalog.copies.push((path.to_owned(), part.to_owned()));
        self
    }

    fn on_verdict(&mut self, remarks: impl Fn(&State) -> Vec<String> + 'static) -> &mut Self {
        self.remarks.push(Box::new(remarks));
        self
    }

    fn delay_tasks_with(&mut self, delay: fn(&State, u64)) -> &mut Self {
        self.delay_tasks = Some(delay);
        self
    }

    fn hash_with<T: 'static>(&mut self, hash: fn(&T) -> u64) -> &mut Self {
        if let Some(slot) = self.slot_of::<T>() {
            self.cells[slot].hash = Box::new(move |value| Ok(hash(cast(value))));
            let name = &self.catalog.cell_names[slot];
            let part = self.catalog.parts.iter_mut().find(|part| part.name == *name);
            part.into_iter().for_each(|part| part.hashing = Hashing::Own);
        }
        self
    }
}
