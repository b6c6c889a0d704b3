//! A hover tank: it drifts, fires and takes damage the same way whoever drives it.

use afteraction::{Builder, Ctx, Tick};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::messages::{Drive, Fire, Moved, ToggleEngine};
use super::terrain::push_out;
use super::{Destroyed, Hit, Setup, Shell, Team, Terrain, direction};

/// The health of a new tank.
pub const FULL_HEALTH: u32 = 100;
pub const RADIUS: f32 = 1.7;
const HOVER_HEIGHT: f32 = 0.9;
const TURN_RATE: f32 = 2.2;
/// How quickly the velocity follows the levers, per second. Less is more drift.
const GRIP: f32 = 2.5;
const ENEMY_SPEED_SHARE: f32 = 0.6;

/// A tank.
#[derive(Serialize, Deserialize)]
pub struct Tank {
    /// Its side.
    pub team: Team,
    /// Where it is.
    pub pos: Vec3,
    /// Where it points, in radians.
    pub heading: f32,
    /// What is left of [`FULL_HEALTH`].
    pub health: u32,
    /// Without it, the tank sinks to the ground and coasts.
    pub engine_on: bool,
    pub(super) velocity: Vec2,
    pub(super) drive: Drive,
    pub(super) reload_ticks: u32,
}

impl Tank {
    pub(super) fn new(team: Team, ground: Vec3, heading: f32) -> Self {
        let (pos, drive) = (ground + Vec3::Y * HOVER_HEIGHT, Drive::default());
        Self {
            team,
            pos,
            heading,
            health: FULL_HEALTH,
            engine_on: true,
            velocity: Vec2::ZERO,
            drive,
            reload_ticks: 0,
        }
    }

    fn hover(&mut self, &Tick { dt, .. }: &Tick, ctx: &mut Ctx<'_>) {
        let (terrain, before) = (Terrain::of(ctx), (self.pos, self.heading));
        let drive = if self.engine_on { self.drive } else { Drive::default() };
        let top_speed =
            ctx.setup::<Setup>().speed * if self.team == Team::Enemy { ENEMY_SPEED_SHARE } else { 1.0 };
        self.heading = libm::remainderf(self.heading + drive.steer * TURN_RATE * dt, std::f32::consts::TAU);
        self.velocity += (direction(self.heading) * drive.throttle * top_speed - self.velocity) * GRIP * dt;
        if self.velocity.length_squared() < 1e-4 {
            self.velocity = Vec2::ZERO;
        }
        let others = ctx.actors::<Tank>().map(|(_, other)| other.pos.xz());
        let at =
            others.fold(self.pos.xz() + self.velocity * dt, |at, other| push_out(at, other, 2.0 * RADIUS));
        let ground = terrain.ground(terrain.clear_of_obstacles(at, RADIUS));
        let height = ground.y + if self.engine_on { HOVER_HEIGHT } else { 0.3 };
        self.pos = ground.with_y(self.pos.y + (height - self.pos.y) * 10.0 * dt);
        self.reload_ticks = self.reload_ticks.saturating_sub(1);
        if (self.pos, self.heading) != before {
            ctx.send(Moved { pos: self.pos, heading: self.heading });
        }
    }

    fn fire(&mut self, _: &Fire, ctx: &mut Ctx<'_>) {
        if self.reload_ticks > 0 {
            return ctx.reject("reloading");
        }
        self.reload_ticks = if self.team == Team::Player { 20 } else { 110 };
        ctx.spawn(Shell::fired_by(self));
    }

    fn take_hit(&mut self, hit: &Hit, ctx: &mut Ctx<'_>) {
        let Some(me) = ctx.me().filter(|&me| ctx.is_alive(me)) else { return };
        self.health = self.health.saturating_sub(hit.damage);
        self.velocity += (self.pos - hit.at).xz().normalize_or_zero() * 5.0;
        if self.health == 0 {
            ctx.send(Destroyed { team: self.team, at: self.pos });
            ctx.despawn(me);
        }
    }
}

pub fn register(game: &mut Builder) {
    game.actor::<Tank>("tank")
        .on_tick(Tank::hover)
        .on(Tank::fire)
        .on(Tank::take_hit)
        .on(|tank, drive: &Drive, _| tank.drive = *drive)
        .on(|tank, _: &ToggleEngine, _| tank.engine_on = !tank.engine_on);
}
