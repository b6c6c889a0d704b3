//! What the logs of components, resources and messages have in common.

use afteraction::bus::ValueError;
use afteraction::{ActorId, Builder, Ctx, State};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::actor_map::ActorMap;
use super::unlogged::LeftOut;

/// A logged component was taken from the entity that this is about, or a logged resource from the world.
#[derive(Serialize, Deserialize)]
pub(super) struct Removed {
    pub part: String,
}

/// What the logs share at the end of a frame.
pub(super) struct Frame<'a, 'tick> {
    pub world: &'a mut World,
    pub actor_map: &'a mut ActorMap,
    pub left_out: &'a LeftOut,
    /// The tick, if values are to be [swept](super::sweep).
    pub sweep_tick: Option<u64>,
    pub ctx: &'a mut Ctx<'tick>,
}

/// The log of one type.
pub(super) trait Channel: Send + Sync {
    fn register(&self, name: &str, builder: &mut Builder);
    fn write(&mut self, name: &str, frame: &mut Frame<'_, '_>) -> Result<(), ValueError>;

    /// The entities that have got its component since it last wrote, in that order.
    fn newcomers(&self) -> Vec<Entity> {
        Vec::new()
    }

    /// Whether an entity has its component.
    fn is_on_entity(&self, _: &World, _: Entity) -> bool {
        false
    }

    /// Whether a state has its component for an actor.
    fn is_on_actor(&self, _: &State, _: ActorId) -> bool {
        false
    }

    /// Has the game itself move towards a restored state in the next frame.
    fn prepare_restore(&self, _: &mut World, _: &State) -> Result<(), ValueError> {
        Ok(())
    }

    /// Gives the world the values of a restored state, whose actors all have an entity.
    fn restore(&mut self, world: &mut World, actor_map: &ActorMap, state: &State) -> Result<(), ValueError>;

    /// Makes the world look as the state does.
    #[cfg(feature = "render")]
    fn show(
        &mut self,
        _: &mut World,
        _: &mut super::stand_ins::StandIns,
        _: &State,
    ) -> Result<(), ValueError> {
        Ok(())
    }
}

pub(super) struct Entry {
    pub name: String,
    pub channel: Box<dyn Channel>,
    /// The first, since it would fail in every frame.
    pub failure: Option<String>,
}

impl Entry {
    pub fn report(&mut self, result: Result<(), ValueError>) {
        if let Some(error) = result.err().filter(|_| self.failure.is_none()) {
            let failure = self.failure.insert(format!("a value of {:?} is left out: {error}", self.name));
            tracing::error!("{failure}");
        }
    }
}

#[derive(Resource)]
pub(super) struct Logs {
    pub entries: Vec<Entry>,
    pub actor_map: ActorMap,
    pub left_out: LeftOut,
    pub private: Vec<String>,
}

impl FromWorld for Logs {
    fn from_world(world: &mut World) -> Self {
        Self {
            entries: Vec::new(),
            actor_map: ActorMap::default(),
            left_out: LeftOut::from_world(world),
            private: Vec::new(),
        }
    }
}
