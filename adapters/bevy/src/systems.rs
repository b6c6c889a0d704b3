//! Puts a system of ours in the place of one of Bevy's.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleLabel, SystemWithAccess};

/// Returns the system whose name ends so. The new one keeps its place in the order, which removing
/// and adding would lose, and private systems have only their names to go by.
pub(crate) fn replace_system<M>(
    world: &mut World,
    schedule: impl ScheduleLabel,
    name: &str,
    new: impl IntoSystem<(), (), M>,
) -> Option<SystemWithAccess> {
    let mut schedules = world.resource_mut::<Schedules>();
    let systems = &mut schedules.get_mut(schedule)?.graph_mut().systems;
    let (key, ..) = systems.iter().find(|(_, system, _)| system.name().to_string().ends_with(name))?;
    let new = SystemWithAccess::new(Box::new(IntoSystem::into_system(new)));
    Some(std::mem::replace(systems.get_mut(key)?, new))
}
