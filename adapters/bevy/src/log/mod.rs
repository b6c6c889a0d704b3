//! Writes what the game chose to log into the tick, at the end of each frame.
//!
//! Invariant: what is sent, and in which order, depends neither on `Entity` values nor on tables. Both differ
//! between an app with a window and one without.

mod codec;
mod components;
mod digest;
mod messages;
#[cfg(feature = "render")]
mod puppets;
mod reflected;
mod remap;
mod resources;
mod roster;
mod scribe;

use afteraction::{Builder, Ctx, ValueError};
use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::{FromReflect, GetTypeRegistration, TypePath};
use codec::BySerde;
use components::ComponentLog;
use messages::MessageLog;
#[cfg(feature = "render")]
pub(crate) use puppets::show;
use reflected::ByReflect;
pub(crate) use remap::remap;
use resources::ResourceLog;
use roster::{EntityActor, Roster};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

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

/// Keeps an entity's components out of the log. It is for what a replay will not repeat, such as a frame counter on the screen.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Unlogged;

/// A logged component was taken from the entity that this is about, or a logged resource from the world.
#[derive(Serialize, Deserialize)]
struct Removed {
    part: String,
}

/// The log of one type.
trait Channel: Send + Sync {
    fn register(&self, name: &str, builder: &mut Builder);
    fn write(
        &mut self,
        name: &str,
        world: &mut World,
        roster: &mut Roster,
        ctx: &mut Ctx<'_>,
    ) -> Result<(), ValueError>;
    /// Makes the world look as the state does.
    #[cfg(feature = "render")]
    fn show(
        &mut self,
        _: &mut World,
        _: &mut puppets::Cast,
        _: &afteraction::State,
    ) -> Result<(), ValueError> {
        Ok(())
    }
}

struct Entry {
    name: String,
    channel: Box<dyn Channel>,
    has_failed: bool,
}

impl Entry {
    /// Once, since it would fail in every frame.
    fn report(&mut self, result: Result<(), ValueError>) {
        if let Some(error) = result.err().filter(|_| !std::mem::replace(&mut self.has_failed, true)) {
            tracing::error!("a value of {:?} is left out: {error}", self.name);
        }
    }
}

#[derive(Resource, Default)]
struct Logbook {
    entries: Vec<Entry>,
    roster: Roster,
}

fn add<'a, C: Channel + 'static>(app: &'a mut App, name: &str, new: fn(&mut World) -> C) -> &'a mut App {
    let entry = Entry { name: name.to_owned(), channel: Box::new(new(app.world_mut())), has_failed: false };
    app.world_mut().get_resource_or_init::<Logbook>().entries.push(entry);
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
    for entry in world.get_resource::<Logbook>().into_iter().flat_map(|logbook| &logbook.entries) {
        entry.channel.register(&entry.name, builder);
    }
}

pub(crate) fn write_frame(world: &mut World, ctx: &mut Ctx<'_>) {
    world.try_resource_scope(|world, mut logbook: Mut<'_, Logbook>| {
        let Logbook { entries, roster } = &mut *logbook;
        roster.begin_frame(world, ctx);
        for entry in entries {
            let written = entry.channel.write(&entry.name, world, roster, ctx);
            entry.report(written);
        }
    });
}
