//! The image that pictures are drawn into.
//!
//! Invariant: how often a tick is drawn does not depend on how long anything takes, since each draw feeds the
//! effects that build up.

use std::time::{Duration, Instant};

use afteraction::{Image, Readback};
use bevy_app::App;
use bevy_asset::{Assets, Handle};
use bevy_camera::{ImageRenderTarget, RenderTarget};
use bevy_ecs::prelude::*;
use bevy_math::UVec2;
use bevy_render::RenderApp;
use bevy_render::render_asset::RenderAssets;
use bevy_render::render_resource::{
    CachedPipeline, CachedPipelineState, PipelineCache, TextureFormat, TextureUsages,
};
use bevy_render::renderer::{RenderDevice, RenderQueue};
use bevy_render::texture::GpuImage;
use bevy_window::Window;

use crate::background::land_for_drawing;
use crate::engine::Engine;
use crate::render::hold::{lay_out, stop_time};
use crate::render::{NO_RENDERER, faults};

const COMPILE_PATIENCE: Duration = Duration::from_secs(120);
/// An asset, its layout and its pipeline each take a frame to reach the picture.
const SETTLED_DRAWS: u32 = 3;
/// A pipeline that still waits then has a shader that will not come.
const MOST_DRAWS: u32 = 30;

/// It stays from picture to picture, since the renderer keeps a view's past by its target.
#[derive(Resource)]
pub(super) struct Canvas {
    image: Handle<bevy_image::Image>,
    size: UVec2,
    /// The tick whose own view it shows.
    shows: Option<u64>,
    /// How many pipelines the renderer had made by then.
    pipelines: usize,
}

impl Canvas {
    pub fn target(world: &mut World, size: UVec2) -> RenderTarget {
        if world.get_resource::<Self>().is_none_or(|canvas| canvas.size != size) {
            let mut image =
                bevy_image::Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
            image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
            let image = world.resource_mut::<Assets<bevy_image::Image>>().add(image);
            world.insert_resource(Self { image, size, shows: None, pipelines: 0 });
        }
        // The picture shows what the window did, whatever its own size.
        let window = crate::input::primary_window(world).and_then(|window| world.get::<Window>(window));
        let fit = window.map(|window| (size.as_vec2() / window.size()).min_element());
        let scale_factor = fit.filter(|fit| fit.is_normal()).unwrap_or(1.0);
        RenderTarget::Image(ImageRenderTarget {
            handle: world.resource::<Self>().image.clone(),
            scale_factor,
        })
    }
}

/// Draws until nothing is missing. `tick` is given for the game's own view.
pub(super) fn draw(engine: &mut Engine, tick: Option<u64>) -> Result<(), String> {
    let shown = std::mem::replace(&mut engine.app.world_mut().resource_mut::<Canvas>().shows, tick);
    let goes_on = shown.zip(tick).is_some_and(|(shown, tick)| shown + 1 == tick);
    let mut draws_left = if goes_on { 1 } else { SETTLED_DRAWS };
    for _ in 0..MOST_DRAWS {
        let world = engine.app.world_mut();
        while land_for_drawing(world, false) {}
        // Text is laid out for the canvas by the first, and its glyphs are announced by the second.
        lay_out(world);
        lay_out(world);
        engine.draw();
        stop_time(engine.app.world_mut());
        let was_incomplete = finish_compiling(&mut engine.app)?;
        faults::first_fault(&engine.app).map_or(Ok(()), Err)?;
        draws_left = if was_incomplete { SETTLED_DRAWS } else { draws_left - 1 };
        if draws_left == 0 {
            return Ok(());
        }
    }
    let cache = faults::pipelines(&engine.app).ok_or(NO_RENDERER)?;
    let stuck = cache.waiting_pipelines().min().and_then(|id| cache.pipelines().nth(id));
    Err(stuck.map_or("the renderer keeps making new pipelines".to_owned(), |stuck| {
        format!(
            "{} never compiles, since a shader or one of its imports has not loaded",
            faults::describe(stuck)
        )
    }))
}

/// Returns whether the last draw went without a pipeline that it needed.
fn finish_compiling(app: &mut App) -> Result<bool, String> {
    let render = app.get_sub_app_mut(RenderApp).ok_or(NO_RENDERER)?.world_mut();
    let mut cache = render.resource_mut::<PipelineCache>();
    let is_waiting = cache.waiting_pipelines().next().is_some();
    let is_creating = |pipeline: &&CachedPipeline| matches!(&pipeline.state, CachedPipelineState::Creating(task) if !task.is_finished());
    let deadline = Instant::now() + COMPILE_PATIENCE;
    // A pipeline that waited for a shader goes back into the queue, then begins, and then is taken in.
    for _ in 0..3 {
        while let Some(slow) = cache.pipelines().find(is_creating) {
            if Instant::now() > deadline {
                return Err(format!(
                    "{} had not compiled after {COMPILE_PATIENCE:?}",
                    faults::describe(slow)
                ));
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        cache.process_queue();
    }
    let count = cache.pipelines().count();
    let before = std::mem::replace(&mut app.world_mut().resource_mut::<Canvas>().pipelines, count);
    Ok(is_waiting || count > before)
}

pub(super) fn read(app: &App) -> Result<Image, String> {
    let render = app.get_sub_app(RenderApp).ok_or(NO_RENDERER)?.world();
    let image = render.resource::<RenderAssets<GpuImage>>().get(&app.world().resource::<Canvas>().image);
    let image = image.ok_or("the renderer made no picture of this size")?;
    let device = render.resource::<RenderDevice>().wgpu_device();
    let readback = Readback::start(device, render.resource::<RenderQueue>(), &image.texture);
    let picture = readback.and_then(|readback| readback.wait(device)).map_err(|error| error.to_string());
    faults::first_fault(app).map_or(picture, Err)
}
