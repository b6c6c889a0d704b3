//! Answers a capture job: pictures, object ids and the scene graph.

mod canvas;
mod interface;
mod objects;
mod raster;
mod rig;
mod scene;

use std::process::ExitCode;

use afteraction::{CaptureJob, Image, ObjectIds, ShotRequest, State};
use bevy_app::{MainScheduleOrder, RunFixedMainLoop, Update};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bevy_math::UVec2;
use bevy_render::renderer::RenderAdapterInfo;
use canvas::Canvas;

use super::NO_RENDERER;
use super::hold::Borrowed;
use crate::engine::Engine;

/// For the loads of start-up, and of the scenes that those spawn.
const MOST_OPENING_FRAMES: usize = 20;

/// The game must be built with a renderer from now on, if the job needs pictures.
pub(crate) fn capture(mut job: CaptureJob) -> ExitCode {
    job.set_scene(|state| {
        with_engine(state, |engine| Ok(scene::describe(engine.app.world_mut(), state))).unwrap_or_default()
    });
    match job.needs_pictures().then(|| take_pictures(&mut job)) {
        Some(Err(problem)) => job.fail(problem),
        _ => job.finish(),
    }
}

fn take_pictures(job: &mut CaptureJob) -> Result<(), String> {
    job.rebuild_game().map_err(|error| error.to_string())?;
    let engine = Engine::of(job.bus());
    let adapter = engine.app.world().get_resource::<RenderAdapterInfo>().ok_or(NO_RENDERER)?.name.clone();
    let warm_up = engine.plugin().warm_up_frames.into();
    drop(engine);
    // A driver puts its version in brackets, and references should outlive that.
    job.set_renderer(&adapter.split(" (").next().unwrap_or_default().replace(' ', "-"));
    loop {
        while let Some(size) = job.run_up(warm_up) {
            draw_own_view(&mut Engine::of(job.bus()), job.bus().tick(), size.into())?;
        }
        let Some(request) = job.poll() else { return Ok(()) };
        let (image, objects) = with_engine(job.bus(), |engine| picture(engine, job.bus(), &request))?;
        job.answer(image, objects);
    }
}

/// `Startup` belongs to the first frame. So tick 0 is seen in an app of its own, which starts up and no more.
fn with_engine<T>(state: &State, work: impl FnOnce(&mut Engine) -> Result<T, String>) -> Result<T, String> {
    let mut engine = Engine::of(state);
    if engine.has_run {
        return work(&mut engine);
    }
    let mut opening = Engine::new((engine.rebuild)(state)?, engine.rebuild.clone());
    let gameplay = [RunFixedMainLoop.intern(), Update.intern()];
    opening
        .app
        .world_mut()
        .resource_mut::<MainScheduleOrder>()
        .labels
        .retain(|label| !gameplay.contains(label));
    opening.run_unrecorded_frame();
    (0..MOST_OPENING_FRAMES).take_while(|_| opening.run_unrecorded_frame()).for_each(drop);
    work(&mut opening)
}

/// Points the window's cameras at the canvas while `work` runs.
fn on_canvas<T>(
    engine: &mut Engine,
    size: UVec2,
    work: impl FnOnce(&mut Engine, &mut Borrowed) -> Result<T, String>,
) -> Result<T, String> {
    let world = engine.app.world_mut();
    let target = Canvas::target(world, size);
    let mut cameras = Borrowed::cameras(world, Some(&target), size);
    let result = work(engine, &mut cameras);
    cameras.give_back(engine.app.world_mut());
    result
}

fn draw_own_view(engine: &mut Engine, tick: u64, size: UVec2) -> Result<(), String> {
    on_canvas(engine, size, |engine, cameras| {
        cameras.bring_interface(engine.app.world_mut())?;
        canvas::draw(engine, Some(tick))
    })
}

fn picture(
    engine: &mut Engine,
    state: &State,
    request: &ShotRequest,
) -> Result<(Image, Option<ObjectIds>), String> {
    let size = UVec2::new(request.width, request.height);
    on_canvas(engine, size, |engine, cameras| {
        let mut active = cameras.active();
        let world = engine.app.world_mut();
        let posed = request.camera.map(|camera| rig::pose(world, &mut active, camera)).transpose()?;
        if posed.is_none() {
            cameras.bring_interface(world)?;
        }
        let taken = take(engine, state, request, &active);
        posed.into_iter().for_each(|posed| posed.undo(engine.app.world_mut()));
        taken
    })
}

fn take(
    engine: &mut Engine,
    state: &State,
    request: &ShotRequest,
    cameras: &[Entity],
) -> Result<(Image, Option<ObjectIds>), String> {
    let size = UVec2::new(request.width, request.height);
    let is_own_view = request.camera.is_none();
    let image = if cameras.is_empty() {
        tracing::warn!(
            "the picture of tick {} is black, since no camera draws into the window then",
            state.tick()
        );
        Image::from_fn(size.x, size.y, |_, _| [0, 0, 0, 255]).map_err(|error| error.to_string())?
    } else {
        canvas::draw(engine, is_own_view.then(|| state.tick()))?;
        canvas::read(&engine.app)?
    };
    let world = engine.app.world_mut();
    let image = rig::with_lines(image, world, cameras, &request.wireframe)?;
    let objects =
        request.object_ids.then(|| objects::draw(world, state, cameras, size, is_own_view)).transpose()?;
    Ok((image, objects))
}
