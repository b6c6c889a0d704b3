//! The views of a rig, which are taken through the game's own camera so that they have its settings.

use afteraction::{Image, images};
use bevy_camera::{Camera, Camera3d, PerspectiveProjection, Projection};
use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use bevy_transform::components::{GlobalTransform, Transform};

use super::raster::View;

const LINE_COLOUR: [u8; 4] = [255, 220, 0, 255];

/// What is left to undo once the cameras are given back.
pub(super) struct Posed(Entity, GlobalTransform);

/// The first that draws in 3D, or else the first. Later ones draw overlays.
fn main_camera(world: &World, cameras: &[Entity]) -> Option<Entity> {
    cameras.iter().find(|&&camera| world.get::<Camera3d>(camera).is_some()).or(cameras.first()).copied()
}

/// Leaves one of the borrowed cameras active, and puts it where the rig's is.
pub(super) fn pose(
    world: &mut World,
    cameras: &mut Vec<Entity>,
    view: images::Camera,
) -> Result<Posed, String> {
    let main = main_camera(world, cameras)
        .ok_or("a rig looks through one of the game's cameras, and none is active at this tick")?;
    let mut query = world.query::<(&mut Camera, &mut Projection, &mut GlobalTransform)>();
    for other in cameras.extract_if(.., |camera| *camera != main) {
        query.get_mut(world, other).into_iter().for_each(|(mut camera, ..)| camera.is_active = false);
    }
    let (mut camera, mut projection, mut place) =
        query.get_mut(world, main).map_err(|error| error.to_string())?;
    camera.viewport = None;
    let distance = Vec3::from(view.eye).distance(view.target.into());
    let usual = PerspectiveProjection::default();
    let far = usual.far.max(10.0 * distance);
    *projection = Projection::Perspective(PerspectiveProjection { fov: view.vertical_fov, far, ..usual });
    // Bevy writes this only when the `Transform` changes, which is gameplay's and stays as it is.
    let posed =
        Transform::from_translation(view.eye.into()).looking_at(view.target.into(), Vec3::from(view.up));
    Ok(Posed(main, std::mem::replace(&mut *place, posed.into())))
}

impl Posed {
    pub fn undo(self, world: &mut World) {
        world.get_mut::<GlobalTransform>(self.0).into_iter().for_each(|mut place| *place = self.1);
    }
}

/// Draws lines that lie in the world over a picture.
pub(super) fn with_lines(
    image: Image,
    world: &World,
    cameras: &[Entity],
    lines: &[[[f32; 3]; 2]],
) -> Result<Image, String> {
    let view = main_camera(world, cameras).and_then(|camera| View::of(world, camera));
    let Some(view) = view.filter(|_| !lines.is_empty()) else { return Ok(image) };
    let (width, height) = (image.width(), image.height());
    let ends: Vec<[Vec2; 2]> = lines.iter().filter_map(|line| view.line(line.map(Vec3::from))).collect();
    let is_on_a_line = |pixel: Vec2| {
        ends.iter().any(|&[from, to]| {
            let along = ((pixel - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            pixel.distance(from.lerp(to, along)) <= 0.75
        })
    };
    let colour = |x: u32, y: u32| match is_on_a_line(Vec2::new(x as f32, y as f32) + 0.5) {
        true => LINE_COLOUR,
        false => image.pixels()[(y * width + x) as usize],
    };
    Image::from_fn(width, height, colour).map_err(|error| error.to_string())
}
