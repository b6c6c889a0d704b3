//! Finds Bevy's components by name, so that a game need not build the crates that it does not use.

use bevy_ecs::component::ComponentId;
use bevy_ecs::world::World;

/// The component whose path begins and ends so. Its module is left open, since Bevy moves those.
pub(crate) fn named(world: &World, start: &str, end: &str) -> Option<ComponentId> {
    let is_it = |name: &str| name.starts_with(start) && name.ends_with(end);
    world.components().iter_registered().find(|(_, info)| is_it(&info.name())).map(|(id, _)| id)
}
