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
#[cfg(feature = "render")]
mod stand_ins;

use actor_map::EntityActor;
use afteraction::{Builder, Ctx};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, GetTypeRegistration, TypePath};
pub use channel::Unlogged;
use channel::{Channel, Entry, Logs, Removed};
use codec::BySerde;
use components::ComponentLog;
use messages::MessageLog;
use reflected::ByReflect;
pub(crate) use remap::remap;
use resources::ResourceLog;
use serde::Serialize;
use serde::de::DeserializeOwned;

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
    let entry = Entry { name: name.to_owned(), channel: Box::new(new(app.world_mut())), has_failed: false };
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
    for entry in world.get_resource::<Logs>().into_iter().flat_map(|logs| &logs.entries) {
        entry.channel.register(&entry.name, builder);
    }
}

pub(crate) fn write_frame(world: &mut World, ctx: &mut Ctx<'_>) {
    world.try_resource_scope(|world, mut logs: Mut<'_, Logs>| {
        let Logs { entries, actor_map } = &mut *logs;
        actor_map.begin_frame(world, ctx);
        for entry in entries {
            let written = entry.channel.write(&entry.name, world, actor_map, ctx);
            entry.report(written);
        }
    });
}

/// `state` is that of a playback.
#[cfg(feature = "render")]
pub(crate) fn show(world: &mut World, state: &afteraction::State) {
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
