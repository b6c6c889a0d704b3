//! The world as triangles, and the camera that follows the player.

use afteraction::{Bus, State};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::mesh::Mesh;
use super::world::{self, Shape};
use crate::sim::{HALF_SIZE, PLAYER, Tank, Terrain, direction};

pub fn projection(eye: Vec3, target: Vec3, up: Vec3, vertical_fov: f32, size: Vec2) -> Mat4 {
    directx::perspective(vertical_fov, size.x / size.y, 0.5, 400.0) * look_at_mat4(eye, target, up)
}

/// Sits behind the player, and stays put while there is none.
#[derive(Default)]
pub struct Camera {
    pub focus: Vec3,
    heading: f32,
}

impl Camera {
    pub fn follow(&mut self, state: &State, size: Vec2) -> Mat4 {
        if let Some(player) = state.find(PLAYER).and_then(|id| state.actor::<Tank>(id)) {
            (self.focus, self.heading) = (player.pos, player.heading);
        }
        let ahead = direction(self.heading).extend(0.0).xzy();
        projection(self.focus - ahead * 13.0 + Vec3::Y * 8.5, self.focus + ahead * 9.0, Vec3::Y, 1.0, size)
    }
}

/// What never moves.
pub fn arena(state: &State) -> Mesh {
    const CELLS: i16 = 40;
    let (terrain, mut mesh) = (Terrain::of(state), Mesh::default());
    let point = |x: i16, z: i16| {
        terrain.ground((Vec2::new(x.into(), z.into()) / f32::from(CELLS) * 2.0 - 1.0) * HALF_SIZE)
    };
    mesh.begin("sky");
    mesh.begin("ground");
    for (x, z) in (0..CELLS).flat_map(|x| (0..CELLS).map(move |z| (x, z))) {
        mesh.face(
            [point(x, z), point(x, z + 1), point(x + 1, z + 1), point(x + 1, z)],
            world::ground_color(point(x, z).y, (x + z) % 2 == 0),
        );
    }
    for (x, z) in
        (0..=CELLS).step_by(2).flat_map(|along| [(along, 0), (along, CELLS), (0, along), (CELLS, along)])
    {
        let place = Mat4::from_translation(point(x, z)) * Mat4::from_scale(Vec3::new(0.4, 2.0, 0.4));
        mesh.shape(&Shape { path: "fence".into(), place, sides: 4, taper: 0.5, color: [0.9, 0.7, 0.1, 1.0] });
    }
    world::rocks(&terrain).for_each(|rock| mesh.shape(&rock));
    mesh
}

pub fn with_moving_things(arena: &Mesh, bus: &Bus) -> Mesh {
    let mut mesh = arena.clone();
    world::actors(bus).into_iter().chain(world::explosions(bus)).for_each(|shape| mesh.shape(&shape));
    mesh
}
