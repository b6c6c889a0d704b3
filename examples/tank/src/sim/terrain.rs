//! Rolling ground with rocks for cover, made from the seed.

use std::sync::Arc;

use afteraction::{Pen, Rng, State};
use glam::{FloatExt, Vec2, Vec3};
use serde::Serialize;

pub const ASSET: &str = "terrain";
/// From the middle of the square arena to its walls, in metres.
pub const HALF_SIZE: f32 = 60.0;
const KNOTS: usize = 9;
const ROCKS: usize = 22;

/// The arena.
#[derive(Serialize)]
pub struct Terrain {
    heights: Vec<f32>,
    /// Each rock's place and radius.
    pub rocks: Vec<(Vec2, f32)>,
}

impl Terrain {
    pub(super) fn generate(seed: u64) -> Self {
        let rng = &mut Rng::new(seed, ASSET);
        let heights = (0..KNOTS * KNOTS).map(|_| rng.between(0.0, 4.5)).collect();
        let rock = |_| {
            (
                super::direction(rng.between(0.0, std::f32::consts::TAU)) * rng.between(12.0, 56.0),
                rng.between(1.6, 3.4),
            )
        };
        Self { heights, rocks: (0..ROCKS).map(rock).collect() }
    }

    /// The terrain of a running game.
    pub fn of(state: &State) -> Arc<Self> {
        state.asset(ASSET).expect("the game is built with its terrain")
    }

    /// The point of the ground at an x and z.
    pub fn ground(&self, at: Vec2) -> Vec3 {
        let last = (KNOTS - 1) as f32;
        let knot = ((at / HALF_SIZE + 1.0) / 2.0 * last).clamp(Vec2::ZERO, Vec2::splat(last - 1e-3));
        let (x, z, within) = (knot.x as usize, knot.y as usize, knot.fract());
        let ease = within * within * (3.0 - 2.0 * within);
        let along = |z: usize| self.heights[z * KNOTS + x].lerp(self.heights[z * KNOTS + x + 1], ease.x);
        Vec3::new(at.x, along(z).lerp(along(z + 1), ease.y), at.y)
    }

    /// The nearest place where something of this radius is clear of rocks and walls.
    pub(super) fn clear_of_obstacles(&self, at: Vec2, radius: f32) -> Vec2 {
        let at = self.rocks.iter().fold(at, |at, &(rock, size)| push_out(at, rock, size + radius));
        at.clamp(Vec2::splat(radius - HALF_SIZE), Vec2::splat(HALF_SIZE - radius))
    }
}

pub fn push_out(at: Vec2, obstacle: Vec2, distance: f32) -> Vec2 {
    let is_inside = at.distance_squared(obstacle) < distance * distance;
    if is_inside { obstacle + (at - obstacle).normalize_or(Vec2::X) * distance } else { at }
}

/// Gives the viewer's 3D view something to find its way by.
pub fn draw(state: &State, pen: &mut Pen<'_>) {
    let terrain = Terrain::of(state);
    pen.color([140, 140, 140]);
    for &(at, radius) in &terrain.rocks {
        pen.sphere(terrain.ground(at), radius);
    }
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
    pen.path(corners.map(|corner| terrain.ground(Vec2::from(corner) * HALF_SIZE)));
}
