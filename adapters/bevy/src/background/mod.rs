//! Makes asset loads and tasks finish in the same frame in every run.
//!
//! Invariant: the game learns of finished work at one point of a frame, where Bevy would have delivered its loads.

mod loads;
mod pools;
mod tasks;

use afteraction::Ctx;
use afteraction::adapter::Timings;
use bevy_app::PreUpdate;
use bevy_ecs::prelude::*;
#[cfg(feature = "render")]
pub(crate) use loads::land_for_drawing;
pub(crate) use loads::{GatePlugin, ServerSettings};
use loads::{Landed, Loads};
pub(crate) use pools::TaskDelay;
use tasks::Finished;
pub(crate) use tasks::TaskCounts;
pub use tasks::Tasks;

use crate::systems::replace_system;

const LOADS: &str = "loads";
const TASKS: &str = "tasks";

/// Who decides what finishes in a frame.
#[derive(Default)]
enum Pace<T> {
    /// A person plays, so the frame gets what is ready.
    Played,
    /// Nobody is waiting, so the frame gets all that has been started. A script then runs alike on every machine.
    #[default]
    Awaited,
    Recorded(T),
}

impl<T: afteraction::bus::Saved> Pace<T> {
    /// A played frame has a record whenever anything is under way. So what a replay has under way in a frame
    /// without one, the recorded game never started.
    fn of(ctx: &mut Ctx<'_>, name: &str, is_played: bool) -> Self {
        match ctx.recorded_timing(name) {
            Some(recorded) => Self::Recorded(recorded),
            None if is_played && !ctx.is_replayed() => Self::Played,
            None => Self::Awaited,
        }
    }
}

/// What the running frame is to do.
#[derive(Resource, Default)]
struct Plan {
    loads: Pace<Landed>,
    tasks: Pace<Vec<Finished>>,
}

/// What it has done.
#[derive(Resource, Default)]
struct Outcome {
    loads: Option<Landed>,
    tasks: Option<Vec<Finished>>,
}

pub(crate) fn install(world: &mut World) {
    let is_replaced = world.contains_resource::<Loads>()
        && replace_system(world, PreUpdate, "::handle_internal_asset_events", finish_work).is_some();
    if !is_replaced {
        world.resource_mut::<Schedules>().add_systems(PreUpdate, finish_work.ambiguous_with_all());
    }
    world.init_resource::<Plan>();
    world.init_resource::<Outcome>();
}

fn finish_work(world: &mut World) {
    let plan = std::mem::take(&mut *world.resource_mut::<Plan>());
    let loads = world.try_resource_scope(|world, mut loads: Mut<'_, Loads>| loads.land(world, plan.loads));
    let tasks = tasks::finish(world, plan.tasks);
    *world.resource_mut::<Outcome>() = Outcome { loads: loads.flatten(), tasks };
}

pub(crate) fn begin_frame(world: &mut World, ctx: &mut Ctx<'_>, is_played: bool) {
    *world.resource_mut::<Plan>() =
        Plan { loads: Pace::of(ctx, LOADS, is_played), tasks: Pace::of(ctx, TASKS, is_played) };
}

pub(crate) fn end_frame(world: &mut World, ctx: &mut Ctx<'_>) {
    let Outcome { loads, tasks } = std::mem::take(&mut *world.resource_mut::<Outcome>());
    loads.inspect(|loads| ctx.record_timing(LOADS, loads));
    tasks.inspect(|tasks| ctx.record_timing(TASKS, tasks));
}

/// Whether anything finished in a frame that no tick has recorded.
pub(crate) fn end_unrecorded_frame(world: &mut World) -> bool {
    let outcome = std::mem::take(&mut *world.resource_mut::<Outcome>());
    outcome.loads.is_some() || outcome.tasks.is_some()
}

/// Leaves the next frame to a game that is played, and no longer on a bus.
pub(crate) fn run_freely(world: &mut World) {
    *world.resource_mut::<Plan>() = Plan { loads: Pace::Played, tasks: Pace::Played };
}

/// How this run's files and background work have differed from the recorded ones.
pub(crate) fn remarks(world: &World) -> Vec<String> {
    let loads = world.get_resource::<Loads>().into_iter().flat_map(Loads::remarks);
    loads.chain(world.resource::<Tasks>().remarks()).collect()
}

/// Why loads may have finished in other frames than they once did.
pub(crate) fn suspect(world: &World) -> Option<String> {
    let is_ungated =
        world.contains_resource::<bevy_asset::AssetServer>() && !world.contains_resource::<Loads>();
    is_ungated.then(|| {
        "the frames in which assets load are not recorded; pass `AssetPlugin` through `plugin.with`, \
         and leave the asset processor off"
            .to_owned()
    })
}
