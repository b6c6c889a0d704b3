//! Code of the game's that runs outside its handlers: at the start, after a tick, in a playback and in a report.

use std::any::TypeId;

use super::Builder;
use crate::bus::cell::{Cell, cast, cast_mut};
use crate::bus::logic::Follower;
use crate::bus::{Ctx, State};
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

    fn slot_of<T: 'static>(&mut self) -> Option<usize> {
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
        let cell = Cell { is_component: false, ..Cell::projected(value, |_| ()) };
        self.add_cell_without_part::<T>("aa.engine", cell);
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
