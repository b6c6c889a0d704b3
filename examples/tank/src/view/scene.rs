//! What the world looks like.

use afteraction::{Bus, Observed, Observer, State};
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};

use super::mesh::{Color, Mesh};
use crate::sim::{
    Destroyed, FULL_HEALTH, HALF_SIZE, Hit, Impact, PLAYER, Shell, Tank, Team, Terrain, direction,
};

const EXPLOSION_TICKS: u64 = 24;

pub fn team_color(team: Team) -> Color {
    if team == Team::Player { [0.1, 0.45, 0.95, 1.0] } else { [0.9, 0.13, 0.08, 1.0] }
}

/// Explosions are not game state: an observer makes them from messages.
#[derive(Default)]
pub struct Explosions(Vec<(u64, Vec3, f32)>);

impl Observer for Explosions {
    fn on_tick(&mut self, tick: &mut Observed<'_>) {
        let now = tick.tick();
        self.0.retain(|&(began, ..)| now < began + EXPLOSION_TICKS);
        self.0.extend(tick.messages_of::<Impact>().map(|(_, impact)| (now, impact.at, 1.2)));
        self.0.extend(tick.messages_of::<Hit>().map(|(_, hit)| (now, hit.at, 2.0)));
        self.0.extend(tick.messages_of::<Destroyed>().map(|(_, destroyed)| (now, destroyed.at, 5.0)));
    }

    fn on_reset(&mut self, _: &State) {
        self.0.clear();
    }
}

/// Sits behind the player, and stays put while there is none.
#[derive(Default)]
pub struct Camera {
    focus: Vec3,
    heading: f32,
}

impl Camera {
    pub fn follow(&mut self, state: &State, aspect: f32) -> Mat4 {
        if let Some(player) = state.find(PLAYER).and_then(|id| state.actor::<Tank>(id)) {
            (self.focus, self.heading) = (player.pos, player.heading);
        }
        let ahead = direction(self.heading).extend(0.0).xzy();
        let view = look_at_mat4(self.focus - ahead * 13.0 + Vec3::Y * 8.5, self.focus + ahead * 9.0, Vec3::Y);
        directx::perspective(1.0, aspect, 0.5, 400.0) * view
    }
}

pub fn arena(state: &State) -> Mesh {
    const CELLS: i16 = 40;
    let (terrain, mut mesh) = (Terrain::of(state), Mesh::default());
    let point = |x: i16, z: i16| {
        terrain.ground((Vec2::new(x.into(), z.into()) / f32::from(CELLS) * 2.0 - 1.0) * HALF_SIZE)
    };
    for (x, z) in (0..CELLS).flat_map(|x| (0..CELLS).map(move |z| (x, z))) {
        let (height, shade) = (point(x, z).y / 4.5, if (x + z) % 2 == 0 { 1.0 } else { 0.92 });
        let color = [(0.1 + 0.3 * height) * shade, (0.26 + 0.12 * height) * shade, 0.07 * shade, 1.0];
        mesh.face([point(x, z), point(x, z + 1), point(x + 1, z + 1), point(x + 1, z)], color);
    }
    for post in
        (0..=CELLS).step_by(2).flat_map(|along| [(along, 0), (along, CELLS), (0, along), (CELLS, along)])
    {
        mesh.prism(
            Mat4::from_translation(point(post.0, post.1)),
            Vec3::new(0.4, 2.0, 0.4),
            4,
            0.5,
            [0.9, 0.7, 0.1, 1.0],
        );
    }
    for &(at, radius) in &terrain.rocks {
        mesh.prism(
            Mat4::from_translation(terrain.ground(at)),
            Vec3::new(1.15, 1.3, 1.15) * radius,
            7,
            0.55,
            [0.3, 0.28, 0.27, 1.0],
        );
    }
    mesh
}

pub fn moving_things(bus: &Bus) -> Mesh {
    let mut mesh = Mesh::default();
    let place = |pos, heading| Mat4::from_rotation_translation(Quat::from_rotation_y(heading), pos);
    for (_, tank) in bus.actors::<Tank>() {
        let part = |y, z| place(tank.pos, tank.heading) * Mat4::from_translation(Vec3::new(0.0, y, z));
        let (color, dark) = (team_color(tank.team), [0.04, 0.04, 0.05, 1.0]);
        let skirt = if tank.engine_on { [0.5, 1.4, 1.6, 1.0] } else { dark };
        mesh.prism(part(-0.35, 0.0), Vec3::new(1.35, 0.1, 1.75), 8, 1.0, skirt);
        mesh.prism(part(0.05, 0.0), Vec3::new(1.5, 0.3, 1.9), 8, 0.8, color);
        mesh.prism(
            part(0.6, -0.2),
            Vec3::new(0.8, 0.25, 0.9),
            6,
            0.7,
            color.map(|channel| channel * 0.7 + 0.3),
        );
        mesh.prism(part(0.6, 1.3), Vec3::new(0.18, 0.12, 1.6), 4, 1.0, dark);
        if tank.team == Team::Enemy {
            let share = tank.health as f32 / FULL_HEALTH as f32;
            mesh.prism(part(2.2, 0.0), Vec3::new(2.0 * share, 0.12, 0.15), 4, 1.0, [2.0, 1.6, 0.2, 1.0]);
        }
    }
    for (_, shell) in bus.actors::<Shell>() {
        mesh.prism(
            place(shell.pos, shell.heading),
            Vec3::new(0.3, 0.2, 0.9),
            6,
            0.7,
            team_color(shell.team).map(|c| c * 2.0 + 0.4),
        );
    }
    for &(began, at, size) in bus.observer::<Explosions>().into_iter().flat_map(|explosions| &explosions.0) {
        let age = bus.tick().saturating_sub(began) as f32 / EXPLOSION_TICKS as f32;
        mesh.prism(
            place(at, 3.0 * age),
            Vec3::new(1.0, 0.6, 1.0) * size * (0.3 + age),
            7,
            0.6,
            [2.5, 1.2 - age, 0.1, 1.0 - age],
        );
    }
    mesh
}
