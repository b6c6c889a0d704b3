//! Keyframes, for a game that logs all that its play depends on.
//!
//! A `World` cannot be saved, so a restore works on the one that is there. That is only ever a guess, which a
//! seek checks by hash.

use std::cell::Cell;
use std::time::Duration;

use afteraction::{Rng, State};
use bevy_diagnostic::FrameCount;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_time::{Fixed, Real, Time, Virtual};
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms,
};
use serde::{Deserialize, Serialize};

use crate::background::{TaskCounts, Tasks};
use crate::engine::{self, Engine};
use crate::input::Devices;
use crate::log::{self, Repeats};
use crate::plugin::SeededRng;

/// A new app runs until it has loaded nothing for so many frames, which takes it past a loading screen.
const QUIET_FRAMES: u32 = 3;
const MOST_OPENING_FRAMES: u32 = 100;

/// The part named `bevy`: what the engine has that play depends on.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Saved {
    random: Option<Rng>,
    clocks: Option<Clocks>,
    frames: Option<u32>,
    devices: Devices,
    repeats: Repeats,
    tasks: TaskCounts,
    /// It is lost in a restore, which is how one is noticed.
    #[serde(skip)]
    is_in_the_world: Cell<bool>,
}

impl Saved {
    pub fn at_start() -> Self {
        Self { is_in_the_world: Cell::new(true), ..Self::default() }
    }

    pub fn of(engine: &Engine) -> Self {
        let world = engine.app.world();
        Self {
            random: engine::random(world),
            clocks: Clocks::of(world),
            frames: world.get_resource::<FrameCount>().map(|count| count.0),
            devices: engine.devices.clone(),
            repeats: log::repeats(world),
            tasks: world.resource::<Tasks>().counts(),
            is_in_the_world: Cell::new(true),
        }
    }

    pub fn apply_if_restored(&self, engine: &mut Engine, state: &State) {
        if self.is_in_the_world.replace(true) {
            return;
        }
        if engine.is_broken || (engine.has_run && state.tick() == 0) {
            match (engine.rebuild)(state) {
                Ok(app) => engine.start_over(app),
                Err(problem) => return tracing::error!("the game cannot be restored: {problem}"),
            }
        }
        if state.tick() > 0 {
            self.apply(engine, state);
        }
    }

    /// The first frame lets the game change its state and see its devices. The second lets it react to the
    /// restored values, so that they do not look new in the next tick.
    fn apply(&self, engine: &mut Engine, state: &State) {
        if !engine.has_run {
            run_opening(engine);
        }
        self.set_clocks(engine.app.world_mut());
        engine.devices.change_to(engine.app.world_mut(), &self.devices);
        log::prepare_restore(engine.app.world_mut(), state);
        let mut made = EntityHashSet::new();
        engine.run_unrecorded_frame();
        log::restore(engine.app.world_mut(), state, &self.repeats, &mut made);
        log::prepare_restore(engine.app.world_mut(), state);
        engine.run_unrecorded_frame();

        let world = engine.app.world_mut();
        log::restore(world, state, &self.repeats, &mut made);
        propagate_transforms(world);
        self.set_clocks(world);
        self.random.iter().for_each(|random| world.insert_resource(SeededRng(random.clone())));
        world.resource::<Tasks>().set_counts(self.tasks.clone());
    }

    fn set_clocks(&self, world: &mut World) {
        self.clocks.iter().for_each(|clocks| clocks.apply(world));
        self.frames.into_iter().for_each(|frames| world.insert_resource(FrameCount(frames)));
    }
}

/// The renderer and the next frame read `GlobalTransform`, which is from before the last values were applied.
fn propagate_transforms(world: &mut World) {
    if world.contains_resource::<StaticTransformOptimizations>() {
        let mut schedule = Schedule::default();
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.add_systems((mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms).chain());
        schedule.run(world);
    }
}

fn run_opening(engine: &mut Engine) {
    let mut quiet_frames = 0;
    for _ in 0..MOST_OPENING_FRAMES {
        quiet_frames = if engine.run_unrecorded_frame() { 0 } else { quiet_frames + 1 };
        if quiet_frames == QUIET_FRAMES {
            return;
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Clocks {
    real: Duration,
    game: Duration,
    is_paused: bool,
    speed: f64,
    fixed: Duration,
    timestep: Duration,
    overstep: Duration,
}

impl Clocks {
    fn of(world: &World) -> Option<Self> {
        let game = world.get_resource::<Time<Virtual>>()?;
        let fixed = world.get_resource::<Time<Fixed>>()?;
        Some(Self {
            real: world.get_resource::<Time<Real>>()?.elapsed(),
            game: game.elapsed(),
            is_paused: game.is_paused(),
            speed: game.relative_speed_f64(),
            fixed: fixed.elapsed(),
            timestep: fixed.timestep(),
            overstep: fixed.overstep(),
        })
    }

    /// A clock cannot go back, so each is made anew. Bevy would panic on what a damaged file may have here.
    fn apply(&self, world: &mut World) {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
        let is_sound =
            self.real < CENTURY && !self.timestep.is_zero() && (0.0..f64::INFINITY).contains(&self.speed);
        let Some(old) = world.get_resource::<Time<Virtual>>().filter(|_| is_sound) else { return };
        let mut game = Time::<Virtual>::from_max_delta(old.max_delta());
        game.set_wrap_period(old.wrap_period());
        game.advance_to(self.game);
        game.advance_by(Duration::ZERO);
        game.set_relative_speed_f64(self.speed);
        if self.is_paused {
            game.pause();
        }
        let mut real = Time::<Real>::default();
        // Its first update only starts it.
        real.update_with_duration(Duration::ZERO);
        real.update_with_duration(self.real);
        let mut fixed = Time::<Fixed>::from_duration(self.timestep);
        fixed.advance_to(self.fixed);
        fixed.accumulate_overstep(self.overstep);
        world.insert_resource(game.as_generic());
        world.insert_resource(game);
        world.insert_resource(real);
        world.insert_resource(fixed);
    }
}
