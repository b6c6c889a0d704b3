//! Writes what the game chose to log into the tick, at the end of each frame.
//!
//! Invariant: what is sent, and in which order, depends neither on `Entity` values nor on tables. Both differ
//! between an app with a window and one without.

mod actor_map;
mod change_log;
mod channel;
mod codec;
mod column;
mod components;
mod digest;
mod messages;
mod reflected;
mod remap;
mod resources;
mod restore;
mod shuffled;
#[cfg(feature = "render")]
mod stand_ins;
mod states;
mod sweep;
mod unlogged;
mod wrappers;

use actor_map::EntityActor;
pub(crate) use actor_map::Repeats;
use afteraction::{Builder, Ctx, State};
use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, GetTypeRegistration, TypePath};
use bevy_state::state::FreelyMutableState;
use channel::{Channel, Entry, Frame, Logs, Removed};
use codec::BySerde;
use components::ComponentLog;
use messages::MessageLog;
use reflected::ByReflect;
pub(crate) use remap::remap;
use resources::ResourceLog;
use serde::Serialize;
use serde::de::DeserializeOwned;
use states::StateLog;
pub use unlogged::Unlogged;

use crate::edition::Edition;

/// Chooses what a recording holds of a Bevy app. A replay is verified against exactly this.
///
/// The name is what recordings and tools call the type, so keep it when you rename the type. Each `Entity`
/// inside a value is stored as a reference to that entity's actor.
pub trait LogApp: sealed::Sealed {
    /// Logs a component of every entity, whenever it has changed.
    fn log_component<C: Component + Clone + Serialize + DeserializeOwned>(&mut self, name: &str)
    -> &mut Self;

    /// Logs a resource whenever it has changed.
    fn log_resource<R: Resource + Clone + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self;

    /// Logs every message of a type.
    fn log_message<M: Message + Clone + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self;

    /// Logs one of the app's `States`, as `current` and `next`, whenever either has changed.
    fn log_state<S: FreelyMutableState + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self;

    /// Marks logged data that a copy made for others leaves out, by a path such as `chat` or `profile.email`.
    fn mark_private(&mut self, path: &str) -> &mut Self;

    /// Like [`log_component`](Self::log_component), through `Reflect`. It is slower, and stores an asset's handle as its path.
    fn log_reflected_component<C: Component + FromReflect + TypePath + GetTypeRegistration>(
        &mut self,
        name: &str,
    ) -> &mut Self;

    /// Like [`log_resource`](Self::log_resource), through `Reflect`.
    fn log_reflected_resource<R: Resource + FromReflect + TypePath + GetTypeRegistration>(
        &mut self,
        name: &str,
    ) -> &mut Self;

    /// Like [`log_message`](Self::log_message), through `Reflect`.
    fn log_reflected_message<M: Message + FromReflect + TypePath + GetTypeRegistration>(
        &mut self,
        name: &str,
    ) -> &mut Self;
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy_app::App {}
}

fn add<'a, C: Channel + 'static>(app: &'a mut App, name: &str, new: fn(&mut World) -> C) -> &'a mut App {
    let entry = Entry { name: name.to_owned(), channel: Box::new(new(app.world_mut())), failure: None };
    app.world_mut().get_resource_or_init::<Logs>().entries.push(entry);
    app
}

impl LogApp for App {
    fn log_component<C: Component + Clone + Serialize + DeserializeOwned>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        add(self, name, ComponentLog::<BySerde<C>>::new)
    }

    fn log_resource<R: Resource + Clone + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self {
        add(self, name, ResourceLog::<BySerde<R>>::new)
    }

    fn log_message<M: Message + Clone + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self {
        add(self, name, MessageLog::<BySerde<M>>::new)
    }

    fn log_state<S: FreelyMutableState + Serialize + DeserializeOwned>(&mut self, name: &str) -> &mut Self {
        add(self, name, StateLog::<S>::new)
    }

    fn mark_private(&mut self, path: &str) -> &mut Self {
        self.world_mut().get_resource_or_init::<Logs>().private.push(path.to_owned());
        self
    }

    fn log_reflected_component<C: Component + FromReflect + TypePath + GetTypeRegistration>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        ByReflect::<C>::register();
        add(self, name, ComponentLog::<ByReflect<C>>::new)
    }

    fn log_reflected_resource<R: Resource + FromReflect + TypePath + GetTypeRegistration>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        ByReflect::<R>::register();
        add(self, name, ResourceLog::<ByReflect<R>>::new)
    }

    fn log_reflected_message<M: Message + FromReflect + TypePath + GetTypeRegistration>(
        &mut self,
        name: &str,
    ) -> &mut Self {
        ByReflect::<M>::register();
        add(self, name, MessageLog::<ByReflect<M>>::new)
    }
}

pub(crate) fn register(world: &World, builder: &mut Builder) {
    builder.message::<Removed>("removed").actor::<EntityActor>("entity");
    let Some(logs) = world.get_resource::<Logs>() else { return };
    logs.entries.iter().for_each(|entry| entry.channel.register(&entry.name, builder));
    logs.private.iter().for_each(|path| _ = builder.private(path));
}

pub(crate) fn write_frame(world: &mut World, edition: Edition, ctx: &mut Ctx<'_>) {
    world.try_resource_scope(|world, mut logs: Mut<'_, Logs>| {
        let Logs { entries, actor_map, left_out, .. } = &mut *logs;
        left_out.update(world, edition.leaves_out_children());
        actor_map.begin_frame(
            world,
            entries.iter().flat_map(|entry| entry.channel.newcomers()).collect(),
            ctx,
        );
        let sweep_tick = edition.sweeps().then(|| ctx.tick());
        let mut frame = Frame { world, actor_map, left_out, sweep_tick, ctx };
        for entry in entries {
            let written = entry.channel.write(&entry.name, &mut frame);
            entry.report(written);
        }
    });
}

/// The values that could not be logged, and so were not compared.
pub(crate) fn failures(world: &World) -> impl Iterator<Item = String> {
    world
        .get_resource::<Logs>()
        .into_iter()
        .flat_map(|logs| &logs.entries)
        .filter_map(|entry| entry.failure.clone())
}

pub(crate) fn repeats(world: &World) -> Repeats {
    world.get_resource::<Logs>().map(|logs| logs.actor_map.repeats.clone()).unwrap_or_default()
}

#[cfg(all(feature = "render", feature = "cli"))]
pub(crate) fn actor_of(world: &World, entity: Entity) -> Option<afteraction::ActorId> {
    world.get_resource::<Logs>()?.actor_map.known(entity)
}

/// Has the game itself move towards a restored state in its next frame.
pub(crate) fn prepare_restore(world: &mut World, state: &State) {
    world.try_resource_scope(|world, mut logs: Mut<'_, Logs>| {
        for entry in &mut logs.entries {
            let prepared = entry.channel.prepare_restore(world, state);
            entry.report(prepared);
        }
    });
}

/// Gives the world the values of a restored state. `made` collects the entities that had to be spawned for that.
pub(crate) fn restore(world: &mut World, state: &State, repeats: &Repeats, made: &mut EntityHashSet) {
    world.try_resource_scope(|world, mut logs: Mut<'_, Logs>| {
        logs.pair_actors(world, state, made);
        let Logs { entries, actor_map, .. } = &mut *logs;
        actor_map.repeats.clone_from(repeats);
        for entry in entries {
            let restored = entry.channel.restore(world, actor_map, state);
            entry.report(restored);
        }
    });
}

/// `state` is that of a playback.
#[cfg(feature = "render")]
pub(crate) fn show(world: &mut World, state: &State) {
    world.try_resource_scope(|world, mut logs: Mut<'_, Logs>| {
        let known = world.remove_resource::<stand_ins::StandIns>();
        let mut stand_ins = known.unwrap_or_else(|| stand_ins::StandIns::new(&logs.actor_map));
        for entry in &mut logs.entries {
            let shown = entry.channel.show(world, &mut stand_ins, state);
            entry.report(shown);
        }
        stand_ins.clear_the_rest(world);
        world.insert_resource(stand_ins);
    });
}
