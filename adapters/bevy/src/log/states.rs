//! The log of one of the app's states, such as loading, menu or play.

use afteraction::bus::ValueError;
use afteraction::{Builder, State};
use bevy_ecs::prelude::*;
use bevy_state::state::{FreelyMutableState, NextState, State as Current};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::actor_map::ActorMap;
use super::channel::{Channel, Frame};
use super::codec::{BySerde, Latest};
use super::resources::ResourceLog;

pub(super) trait LoggedState: FreelyMutableState + Serialize + DeserializeOwned {}

impl<S: FreelyMutableState + Serialize + DeserializeOwned> LoggedState for S {}

/// Bevy keeps these in two resources, neither of which has serde.
#[derive(Resource, Clone, Serialize, Deserialize)]
struct Stage<S: Send + Sync + 'static> {
    current: Option<S>,
    next: Option<S>,
}

pub(super) struct StateLog<S: LoggedState>(ResourceLog<BySerde<Stage<S>>>);

impl<S: LoggedState> StateLog<S> {
    pub fn new(world: &mut World) -> Self {
        Self(ResourceLog::new(world))
    }
}

fn stored<S: LoggedState>(state: &State) -> Result<Option<Stage<S>>, ValueError> {
    let latest = state.get::<Option<Latest<BySerde<Stage<S>>>>>();
    latest.as_ref().map(|latest| afteraction::Value::of(latest)?.decode()).transpose()
}

impl<S: LoggedState> Channel for StateLog<S> {
    fn register(&self, name: &str, builder: &mut Builder) {
        self.0.register(name, builder);
    }

    fn write(&mut self, name: &str, frame: &mut Frame<'_, '_>) -> Result<(), ValueError> {
        let current = frame.world.get_resource::<Current<S>>().map(|current| current.get().clone());
        let next = match frame.world.get_resource::<NextState<S>>() {
            Some(NextState::Pending(next)) => Some(next.clone()),
            Some(NextState::PendingIfDifferent(next)) => {
                Some(next.clone()).filter(|next| Some(next) != current.as_ref())
            }
            _ => None,
        };
        frame.world.insert_resource(Stage { current, next });
        self.0.write(name, frame)
    }

    /// A true transition, so that what belongs to each state comes and goes.
    fn prepare_restore(&self, world: &mut World, state: &State) -> Result<(), ValueError> {
        let wanted = stored::<S>(state)?.and_then(|stage| stage.current);
        let is_other =
            |wanted: &S| world.get_resource::<Current<S>>().is_none_or(|current| current.get() != wanted);
        world.insert_resource(wanted.filter(is_other).map_or(NextState::Unchanged, NextState::Pending));
        Ok(())
    }

    fn restore(&mut self, world: &mut World, _: &ActorMap, state: &State) -> Result<(), ValueError> {
        let Some(Stage { current, next }) = stored::<S>(state)? else { return Ok(()) };
        if let Some((wanted, mut current)) = current.zip(world.get_resource_mut::<Current<S>>())
            && *current.get() != wanted
        {
            *current = Current::new(wanted);
        }
        world.insert_resource(next.map_or(NextState::Unchanged, NextState::Pending));
        Ok(())
    }
}
