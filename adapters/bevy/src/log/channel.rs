//! What the logs of components, resources and messages have in common.

use afteraction::bus::ValueError;
use afteraction::{Builder, Ctx};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::actor_map::ActorMap;

/// Keeps an entity's components out of the log. It is for what a replay will not repeat, such as a frame counter on the screen.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Unlogged;

/// A logged component was taken from the entity that this is about, or a logged resource from the world.
#[derive(Serialize, Deserialize)]
pub(super) struct Removed {
    pub part: String,
}

/// The log of one type.
pub(super) trait Channel: Send + Sync {
    fn register(&self, name: &str, builder: &mut Builder);
    fn write(
        &mut self,
        name: &str,
        world: &mut World,
        actor_map: &mut ActorMap,
        ctx: &mut Ctx<'_>,
    ) -> Result<(), ValueError>;
    /// Makes the world look as the state does.
    #[cfg(feature = "render")]
    fn show(
        &mut self,
        _: &mut World,
        _: &mut super::stand_ins::StandIns,
        _: &afteraction::State,
    ) -> Result<(), ValueError> {
        Ok(())
    }
}

pub(super) struct Entry {
    pub name: String,
    pub channel: Box<dyn Channel>,
    pub has_failed: bool,
}

impl Entry {
    /// Once, since it would fail in every frame.
    pub fn report(&mut self, result: Result<(), ValueError>) {
        if let Some(error) = result.err().filter(|_| !std::mem::replace(&mut self.has_failed, true)) {
            tracing::error!("a value of {:?} is left out: {error}", self.name);
        }
    }
}

#[derive(Resource, Default)]
pub(super) struct Logs {
    pub entries: Vec<Entry>,
    pub actor_map: ActorMap,
}
