//! What the world looks like, as named shapes. Both renderers and the scene graph are made from these.

use afteraction::{Bus, Observed, Observer, SceneGraph, State};
use glam::{Mat4, Quat, Vec3};

use crate::sim::{Destroyed, FULL_HEALTH, Hit, Impact, Shell, Tank, Team, Terrain};

const EXPLOSION_TICKS: u64 = 24;
/// Names a part, such as `turret`, to leave out. It plants a fault that only pictures can show.
const HIDE_VARIABLE: &str = "TANK_HIDE";

pub type Color = [f32; 4];

pub fn team_color(team: Team) -> Color {
    if team == Team::Player { [0.1, 0.45, 0.95, 1.0] } else { [0.9, 0.13, 0.08, 1.0] }
}

/// An upright prism around the origin, whose top is `taper` times its base.
pub struct Shape {
    pub path: String,
    /// It includes the size.
    pub place: Mat4,
    pub sides: u8,
    pub taper: f32,
    pub color: Color,
}

impl Shape {
    fn new(path: String, place: Mat4, size: Vec3, (sides, taper): (u8, f32), color: Color) -> Self {
        Self { path, place: place * Mat4::from_scale(size), sides, taper, color }
    }

    pub fn corner(&self, side: u8, is_top: bool) -> Vec3 {
        let angle = (f32::from(side) + 0.5) / f32::from(self.sides) * std::f32::consts::TAU;
        let (reach, y) = if is_top { (self.taper, 1.0) } else { (1.0, -1.0) };
        self.place.transform_point3(Vec3::new(libm::sinf(angle) * reach, y, libm::cosf(angle) * reach))
    }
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

fn facing(pos: Vec3, heading: f32) -> Mat4 {
    Mat4::from_rotation_translation(Quat::from_rotation_y(heading), pos)
}

pub fn rocks(terrain: &Terrain) -> impl Iterator<Item = Shape> {
    terrain.rocks.iter().map(|&(at, radius)| {
        Shape::new(
            "rocks".into(),
            facing(terrain.ground(at), 0.0),
            Vec3::new(1.15, 1.3, 1.15) * radius,
            (7, 0.55),
            [0.3, 0.28, 0.27, 1.0],
        )
    })
}

/// Tanks and shells, each from its lowest part up.
pub fn actors(state: &State) -> Vec<Shape> {
    let (mut shapes, hidden) = (Vec::new(), std::env::var(HIDE_VARIABLE).unwrap_or_default());
    for (id, tank) in state.actors::<Tank>() {
        let mut part = |name: &str, [y, z]: [f32; 2], size: [f32; 3], outline, color| {
            let path = format!("{}/{name}", state.name_of(id).unwrap_or("tank"));
            let place = facing(tank.pos, tank.heading) * Mat4::from_translation(Vec3::new(0.0, y, z));
            shapes.extend((name != hidden).then(|| Shape::new(path, place, size.into(), outline, color)));
        };
        let (color, dark) = (team_color(tank.team), [0.04, 0.04, 0.05, 1.0]);
        let glow = |color| if tank.engine_on { color } else { dark };
        part("skirt", [-0.35, 0.0], [1.35, 0.1, 1.75], (8, 1.0), glow([0.5, 1.4, 1.6, 1.0]));
        part("exhaust", [-0.05, -1.6], [0.6, 0.16, 0.3], (4, 1.0), glow([2.5, 1.3, 0.2, 1.0]));
        part("hull", [0.05, 0.0], [1.5, 0.3, 1.9], (8, 0.8), color);
        part("turret", [0.6, -0.2], [0.8, 0.25, 0.9], (6, 0.7), color.map(|channel| channel * 0.7 + 0.3));
        part("barrel", [0.6, 1.3], [0.18, 0.12, 1.6], (4, 1.0), dark);
        if tank.team == Team::Enemy {
            part(
                "health",
                [2.2, 0.0],
                [2.0 * tank.health as f32 / FULL_HEALTH as f32, 0.12, 0.15],
                (4, 1.0),
                [2.0, 1.6, 0.2, 1.0],
            );
        }
    }
    shapes.extend(state.actors::<Shell>().map(|(id, shell)| {
        let color = team_color(shell.team).map(|channel| channel * 2.0 + 0.4);
        Shape::new(
            format!("shells/{id}"),
            facing(shell.pos, shell.heading),
            Vec3::new(0.3, 0.2, 0.9),
            (6, 0.7),
            color,
        )
    }));
    shapes
}

pub fn explosions(bus: &Bus) -> impl Iterator<Item = Shape> {
    bus.observer::<Explosions>().into_iter().flat_map(|explosions| &explosions.0).map(|&(began, at, size)| {
        let age = bus.tick().saturating_sub(began) as f32 / EXPLOSION_TICKS as f32;
        let size = Vec3::new(1.0, 0.6, 1.0) * size * (0.3 + age);
        Shape::new(
            "explosions".into(),
            facing(at, 3.0 * age),
            size,
            (7, 0.6),
            [2.5, 1.2 - age, 0.1, 1.0 - age],
        )
    })
}

pub fn ground_color(height: f32, is_light: bool) -> Color {
    let (height, shade) = (height / 4.5, if is_light { 1.0 } else { 0.92 });
    [(0.1 + 0.3 * height) * shade, (0.26 + 0.12 * height) * shade, 0.07 * shade, 1.0]
}

pub fn scene_graph(state: &State) -> SceneGraph {
    let mut scene = SceneGraph::new();
    for Shape { path, place, sides, taper, color } in actors(state) {
        let ((scale, rotation, translation), node) =
            (place.to_scale_rotation_translation(), scene.node(&path));
        (node.translation, node.rotation, node.scale) = (translation.into(), rotation.into(), scale.into());
        (node.mesh, node.material) = (Some(format!("prism {sides} {taper}")), Some(format!("{color:.2?}")));
    }
    scene
}
