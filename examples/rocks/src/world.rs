//! The ship, its shots and the rocks, on a field that wraps round.

use std::f32::consts::TAU;

use afteraction::{Ctx, Keys};
use macroquad::prelude::*;

pub const SIZE: Vec2 = vec2(640.0, 400.0);
pub const SHIP_RADIUS: f32 = 9.0;
const LARGEST_ROCK: f32 = 36.0;
const SMALLEST_ROCK: f32 = 9.0;
const SHIELD_SECONDS: f32 = 2.0;

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Body {
    pub position: Vec2,
    velocity: Vec2,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct Ship {
    pub body: Body,
    /// Radians from the right, clockwise.
    pub heading: f32,
    pub is_thrusting: bool,
    pub shield_seconds: f32,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Shot {
    pub body: Body,
    seconds_left: f32,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Rock {
    pub body: Body,
    pub radius: f32,
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
pub struct World {
    pub ship: Ship,
    pub shots: Vec<Shot>,
    pub rocks: Vec<Rock>,
    pub wave: u32,
    pub score: u32,
    pub crashes: u32,
}

/// The system's sine differs in its last bit between platforms, and a browser's recording is to replay on a desktop.
fn towards(angle: f32) -> Vec2 {
    vec2(libm::cosf(angle), libm::sinf(angle))
}

impl Body {
    fn drift(&mut self, dt: f32) {
        self.position = (self.position + self.velocity * dt).rem_euclid(SIZE);
    }

    fn is_within(&self, distance: f32, other: &Self) -> bool {
        self.position.distance(other.position) < distance
    }
}

impl Ship {
    fn new() -> Self {
        let body = Body { position: SIZE / 2.0, velocity: Vec2::ZERO };
        Self { body, heading: -TAU / 4.0, is_thrusting: false, shield_seconds: SHIELD_SECONDS }
    }
}

impl Rock {
    fn new(position: Vec2, radius: f32, direction: f32) -> Self {
        Self { body: Body { position, velocity: towards(direction) * 1200.0 / (radius + 6.0) }, radius }
    }
}

impl World {
    pub fn update(&mut self, dt: f32, ctx: &mut Ctx<'_>) {
        let held = |key| f32::from(ctx.get::<Keys>().is_down(key));
        let fires = ctx.get::<Keys>().was_pressed(KeyCode::Space);
        self.fly(held(KeyCode::Right) - held(KeyCode::Left), held(KeyCode::Up), fires, dt);
        let mut any_angle = || ctx.rng().between(0.0, TAU);
        if self.rocks.is_empty() {
            self.begin_wave(&mut any_angle);
        }
        self.rocks.iter_mut().for_each(|rock| rock.body.drift(dt));
        self.shots.retain_mut(|shot| {
            shot.body.drift(dt);
            shot.seconds_left -= dt;
            shot.seconds_left > 0.0
        });
        self.collide(&mut any_angle);
    }

    fn fly(&mut self, turn: f32, thrust: f32, fires: bool, dt: f32) {
        let ship = &mut self.ship;
        ship.heading += 4.0 * turn * dt;
        let forward = towards(ship.heading);
        ship.body.velocity += (forward * 260.0 * thrust - 0.6 * ship.body.velocity) * dt;
        ship.body.drift(dt);
        ship.is_thrusting = thrust > 0.0;
        ship.shield_seconds = (ship.shield_seconds - dt).max(0.0);
        if fires {
            let body = Body { position: ship.body.position, velocity: ship.body.velocity + forward * 380.0 };
            self.shots.push(Shot { body, seconds_left: 0.9 });
        }
    }

    fn begin_wave(&mut self, any_angle: &mut impl FnMut() -> f32) {
        (self.wave, self.ship) = (self.wave + 1, Ship::new());
        for _ in 0..3 + self.wave {
            let position = SIZE / 2.0 + towards(any_angle()) * 160.0;
            self.rocks.push(Rock::new(position, LARGEST_ROCK, any_angle()));
        }
    }

    fn collide(&mut self, any_angle: &mut impl FnMut() -> f32) {
        self.shots.retain(|shot| {
            let hit = self.rocks.iter().position(|rock| rock.body.is_within(rock.radius, &shot.body));
            let Some(rock) = hit.map(|index| self.rocks.remove(index)) else { return true };
            self.score += 1;
            if rock.radius > SMALLEST_ROCK {
                self.rocks
                    .extend([(); 2].map(|()| Rock::new(rock.body.position, rock.radius / 2.0, any_angle())));
            }
            false
        });
        let touches = |rock: &Rock| rock.body.is_within(rock.radius + SHIP_RADIUS, &self.ship.body);
        if self.ship.shield_seconds == 0.0 && self.rocks.iter().any(touches) {
            (self.crashes, self.ship) = (self.crashes + 1, Ship::new());
        }
    }
}
