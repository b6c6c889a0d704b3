//! Runs systems in the order in which they were added, wherever the game has left that open.
//!
//! Bevy's own choice changes with any system that is added, even one that shares no data. An app with a window has
//! more systems than one without, so its replay would run the game's in another order.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::graph::{DiGraph, Direction};
use bevy_ecs::schedule::{
    FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass, ScheduleGraph,
    SingleThreadedExecutor, SystemKey, SystemSetKey,
};
use indexmap::IndexSet;

use crate::edition::Edition;
use crate::plugin::AfteractionPlugin;

#[derive(Debug, Resource)]
struct AsAdded;

impl ScheduleBuildPass for AsAdded {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, bevy_platform::hash::FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        _: &mut World,
        graph: &mut ScheduleGraph,
        mut dependencies: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        // Commands are applied as late as may be. A sync point that only one app has then changes nothing for the rest.
        let is_sync_point = |key| graph.systems[key].system_type() == TypeId::of::<ApplyDeferred>();
        let order = sorted(dependencies.graph(), is_sync_point);
        for (index, &system) in order.iter().enumerate() {
            // Bevy drops a weak edge between systems that share nothing, so the next but one holds the chain together.
            order[index + 1..].iter().take(2).for_each(|&later| dependencies.add_edge(system, later));
        }
        Ok(())
    }
}

/// Of the systems that may run next, the first added does. Those in a cycle are left out, for Bevy to report.
fn sorted(graph: &DiGraph<SystemKey>, is_last: impl Fn(SystemKey) -> bool) -> Vec<SystemKey> {
    let earlier = |system| graph.neighbors_directed(system, Direction::Incoming).count();
    let mut waits_for: BTreeMap<SystemKey, usize> =
        graph.nodes().map(|system| (system, earlier(system))).collect();
    let mut ready: BTreeSet<(bool, SystemKey)> = graph
        .nodes()
        .filter(|system| waits_for[system] == 0)
        .map(|system| (is_last(system), system))
        .collect();
    let mut order = Vec::new();
    while let Some((_, system)) = ready.pop_first() {
        order.push(system);
        for later in graph.neighbors_directed(system, Direction::Outgoing) {
            if *waits_for.entry(later).and_modify(|count| *count -= 1).or_default() == 0 {
                ready.insert((is_last(later), later));
            }
        }
    }
    order
}

/// Call it just before the first frame, when the plugins of a live app have made their schedules too.
pub(crate) fn fix(world: &mut World, edition: Edition) {
    if world.resource::<AfteractionPlugin>().is_multi_threaded {
        return;
    }
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
        if edition.fixes_system_order() {
            rebuild(schedule.add_build_pass(AsAdded));
        }
    }
    if edition.fixes_system_order() {
        world.insert_resource(AsAdded);
    }
}

/// Shows a schedule as Bevy would have built it, which then knows the systems that the game has not ordered.
pub(crate) fn as_written<T>(
    world: &mut World,
    schedule: &mut Schedule,
    look: impl FnOnce(&World, &Schedule) -> T,
) -> T {
    if !world.contains_resource::<AsAdded>() {
        return look(world, schedule);
    }
    schedule.remove_build_pass::<AsAdded>();
    // It has been built before, with more edges.
    let _ = rebuild(schedule).initialize(world);
    let seen = look(world, schedule);
    rebuild(schedule.add_build_pass(AsAdded));
    seen
}

/// A schedule is built again only after a change to its systems or sets.
fn rebuild(schedule: &mut Schedule) -> &mut Schedule {
    #[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
    struct Empty;

    schedule.configure_sets(Empty)
}
