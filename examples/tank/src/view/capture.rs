//! Draws the pictures that `test`, `accept` and `shot` ask for, without a window.

use std::process::ExitCode;

use afteraction::{Bus, CaptureJob, Image, ObjectIds, Readback, ShotRequest, State};
use glam::{Vec2, Vec3};

use super::gpu::{self, Gpu};
use super::mesh::Mesh;
use super::scene::{self, Camera};
use super::world::{self, Explosions};
use super::{hud, top_down};
use crate::sim::Tank;

/// Runs a job, on the graphics adapter if there is one and from above on the CPU if not.
pub fn capture(mut job: CaptureJob) -> ExitCode {
    job.bus_mut().observe(Explosions::default());
    job.bus_mut().observe(Camera::default());
    job.set_scene(world::scene_graph);
    job.add_capture("total_health", |state: &State| {
        state.actors::<Tank>().map(|(_, tank)| tank.health).sum::<u32>()
    });
    let mut gpu = job.needs_pictures().then(|| Gpu::new(&gpu::instance(), None).ok()).flatten();
    // A driver puts its version in brackets, and references should outlive that.
    let adapter = gpu
        .as_ref()
        .map(|gpu| gpu.adapter.get_info().name.split(" (").next().unwrap_or_default().replace(' ', "-"));
    job.set_renderer(adapter.as_deref().unwrap_or("cpu-top-down"));

    let arena = scene::arena(job.bus());
    while let Some(request) = job.poll() {
        let mut mesh = scene::with_moving_things(&arena, job.bus());
        mesh.begin("rig");
        request.wireframe.iter().for_each(|&[from, to]| mesh.line(from.into(), to.into()));
        if request.camera.is_none() {
            hud::draw_game(&mut mesh, Vec2::new(request.width as f32, request.height as f32), job.bus());
        }
        let mut draw = |as_ids| picture(gpu.as_mut(), job.bus(), &mesh, &request, as_ids);
        match draw(false).and_then(|image| Ok((image, request.object_ids.then(|| draw(true)).transpose()?))) {
            Ok((image, ids)) => job.answer(image, ids.map(|ids| ObjectIds::new(ids, mesh.objects))),
            Err(error) => return job.fail(error),
        }
    }
    job.finish()
}

fn picture(
    gpu: Option<&mut Gpu>,
    bus: &Bus,
    mesh: &Mesh,
    request: &ShotRequest,
    as_ids: bool,
) -> anyhow::Result<Image> {
    let (size, rig) = (Vec2::new(request.width as f32, request.height as f32), request.camera);
    let own_view = Camera::view(bus, size);
    let Some(gpu) = gpu else {
        let near = rig.map(|rig| (rig.target.into(), Vec3::from(rig.eye).distance(rig.target.into())));
        let (centre, metres) = near.unwrap_or((Camera::focus(bus).0, 36.0));
        return top_down::draw(mesh, [request.width, request.height], centre, metres, as_ids);
    };
    let view = rig.map_or(own_view, |rig| {
        scene::projection(rig.eye.into(), rig.target.into(), rig.up.into(), rig.vertical_fov, size)
    });
    let format = if as_ids { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rgba8UnormSrgb };
    let target = gpu.texture(request.width, request.height, format);
    gpu.draw(&target, view, mesh, as_ids);
    Ok(Readback::start(&gpu.device, &gpu.queue, &target)?.wait(&gpu.device)?)
}
