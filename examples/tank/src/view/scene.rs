//! The world as triangles, and the camera that follows the player.

use afteraction::{Bus, Observed, Observer, State};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};

use super::mesh::Mesh;
use super::world::{self, Shape};
use crate::sim::{HALF_SIZE, PLAYER, Tank, Terrain, direction};

pub fn projection(eye: Vec3, target: Vec3, up: Vec3, vertical_fov: f32, size: Vec2) -> Mat4 {
    directx::perspective(vertical_fov, size.x / size.y, 0.5, 400.0) * look_at_mat4(eye, target, up)
}

/// A capture shows observers only the last 120 ticks, so a longer memory would make a picture depend on the way to its tick.
const MOURNING_TICKS: u64 = 90;

/// Sits behind the player. While there is none, it stays for a moment and then waits where the next one will appear.
#[derive(Default)]
pub struct Camera {
    /// The tick at which the player was last seen, with its place and heading.
    last_seen: Option<(u64, (Vec3, f32))>,
}

fn player(state: &State) -> Option<(Vec3, f32)> {
    state.actor::<Tank>(state.find(PLAYER)?).map(|player| (player.pos, player.heading))
}

impl Observer for Camera {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        self.last_seen = player(tick).map(|pose| (tick.tick(), pose)).or(self.last_seen);
    }

    fn on_reset(&mut self, _: &State) {
        self.last_seen = None;
    }
}

impl Camera {
    /// The place that it looks at, and its heading.
    pub fn focus(bus: &Bus) -> (Vec3, f32) {
        let last_seen = bus.observer::<Self>().and_then(|camera| camera.last_seen);
        let recent = last_seen.filter(|(tick, _)| bus.tick() <= tick + MOURNING_TICKS).map(|(_, pose)| pose);
        player(bus).or(recent).unwrap_or_else(|| (Terrain::of(bus).ground(Vec2::ZERO), 0.0))
    }

    pub fn view(bus: &Bus, size: Vec2) -> Mat4 {
        let (focus, heading) = Self::focus(bus);
        let ahead = direction(heading).extend(0.0).xzy();
        projection(focus - ahead * 13.0 + Vec3::Y * 8.5, focus + ahead * 9.0, Vec3::Y, 1.0, size)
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
