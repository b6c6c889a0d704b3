//! Answers a capture job from an image target.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use afteraction::{CaptureJob, Image, Readback, ShotRequest};
use bevy_app::App;
use bevy_asset::{Assets, Handle};
use bevy_camera::{ImageRenderTarget, RenderTarget};
use bevy_render::RenderApp;
use bevy_render::render_asset::RenderAssets;
use bevy_render::render_resource::{TextureFormat, TextureUsages};
use bevy_render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy_render::texture::GpuImage;
use bevy_window::Window;

use super::hold::{Borrowed, draw_held};
use super::{NO_RENDERER, loading};
use crate::engine::Engine;

/// For shaders to compile and assets to load.
const PATIENCE: Duration = Duration::from_secs(120);
/// An asset, its layout and its pipeline each take a frame to reach the picture.
const SETTLED_FRAMES: u32 = 3;

pub(crate) fn take_pictures(mut job: CaptureJob) -> ExitCode {
    let adapter =
        Engine::of(job.bus()).app.world().get_resource::<RenderAdapterInfo>().map(|info| info.name.clone());
    let Some(adapter) = adapter else { return job.fail(NO_RENDERER) };
    // A driver puts its version in brackets, and references should outlive that.
    job.set_renderer(&adapter.split(" (").next().unwrap_or_default().replace(' ', "-"));
    while let Some(request) = job.poll() {
        let picture = match job.bus().tick() {
            _ if request.camera.is_some() || request.object_ids => {
                Err("a Bevy game draws neither rigs nor object ids; leave them out of the capture".to_owned())
            }
            // `Startup` belongs to the first frame, so there is nothing yet.
            0 => nothing(&request),
            _ => picture(&mut Engine::of(job.bus()), &request),
        };
        match picture {
            Ok(image) => job.answer(image, None),
            Err(problem) => return job.fail(problem),
        }
    }
    job.finish()
}

fn nothing(request: &ShotRequest) -> Result<Image, String> {
    Image::from_fn(request.width, request.height, |_, _| [0, 0, 0, 255]).map_err(|error| error.to_string())
}

fn picture(engine: &mut Engine, request: &ShotRequest) -> Result<Image, String> {
    let world = engine.app.world_mut();
    let mut target = bevy_image::Image::new_target_texture(
        request.width,
        request.height,
        TextureFormat::Rgba8UnormSrgb,
        None,
    );
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let handle = world.resource_mut::<Assets<bevy_image::Image>>().add(target);
    // The picture shows what the window did, whatever its own size.
    let window = crate::input::primary_window(world).and_then(|window| world.get::<Window>(window));
    let fit = window
        .map(|window| (request.width as f32 / window.width()).min(request.height as f32 / window.height()));
    let scale_factor = fit.filter(|fit| fit.is_normal()).unwrap_or(1.0);
    let target = RenderTarget::Image(ImageRenderTarget { handle: handle.clone(), scale_factor });

    let cameras = Borrowed::cameras(world, Some(&target));
    let image = if cameras.is_empty() {
        nothing(request)
    } else {
        settle(engine).and_then(|()| read(&engine.app, &handle))
    };
    cameras.give_back(engine.app.world_mut());
    image
}

fn settle(engine: &mut Engine) -> Result<(), String> {
    let (started, mut quiet_frames) = (Instant::now(), 0);
    let mut awaited = loading::handles_in_use(engine.app.world());
    while quiet_frames < SETTLED_FRAMES {
        awaited.retain(|handle| loading::is_loading(engine.app.world(), handle));
        draw_held(engine);
        quiet_frames += 1;
        if !awaited.is_empty() || loading::is_compiling(&engine.app) {
            quiet_frames = 0;
            std::thread::sleep(Duration::from_millis(2));
        }
        if started.elapsed() > PATIENCE {
            let what = awaited
                .first()
                .and_then(|handle| handle.path())
                .map_or("a shader".to_owned(), |path| format!("{path:?}"));
            return Err(format!("{what} was not ready to draw after {} s", PATIENCE.as_secs()));
        }
    }
    Ok(())
}

fn read(app: &App, target: &Handle<bevy_image::Image>) -> Result<Image, String> {
    let render = app.get_sub_app(RenderApp).ok_or(NO_RENDERER)?.world();
    let image = render
        .resource::<RenderAssets<GpuImage>>()
        .get(target)
        .ok_or("the renderer made no picture of this size")?;
    let device = render.resource::<RenderDevice>().wgpu_device();
    let readback = Readback::start(device, render.resource::<RenderQueue>(), &image.texture);
    readback.and_then(|readback| readback.wait(device)).map_err(|error| error.to_string())
}
