//! A shell, which skims the ground until it strikes something or runs out.

use afteraction::{Builder, Ctx, Tick};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::tank::RADIUS;
use super::{Hit, Impact, Setup, Tank, Team, Terrain, direction};

pub const SPEED: f32 = 42.0;
const HEIGHT: f32 = 1.4;
const LIFE_TICKS: u32 = 90;

/// A shell in flight.
#[derive(Serialize, Deserialize)]
pub struct Shell {
    /// The side that fired it, which it does not harm.
    pub team: Team,
    /// Where it is.
    pub pos: Vec3,
    /// Where it flies, in radians.
    pub heading: f32,
    ticks_left: u32,
}

impl Shell {
    pub(super) fn fired_by(tank: &Tank) -> Self {
        let muzzle: Vec2 = direction(tank.heading) * RADIUS;
        Self {
            team: tank.team,
            pos: tank.pos + Vec3::new(muzzle.x, 0.5, muzzle.y),
            heading: tank.heading,
            ticks_left: LIFE_TICKS,
        }
    }

    fn fly(&mut self, tick: &Tick, ctx: &mut Ctx<'_>) {
        let (terrain, at) = (Terrain::of(ctx), self.pos.xz() + direction(self.heading) * SPEED * tick.dt);
        self.pos = terrain.ground(at) + Vec3::Y * HEIGHT;
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let is_struck = |tank: &Tank| tank.team != self.team && tank.pos.xz().distance(at) < RADIUS + 0.4;
        let struck = ctx.actors::<Tank>().find(|(_, tank)| is_struck(tank)).map(|(id, _)| id);
        match struck {
            Some(tank) => {
                ctx.send_about(tank, Hit { damage: ctx.setup::<Setup>().shell_damage, at: self.pos })
            }
            None if self.ticks_left == 0 || terrain.clear_of_obstacles(at, 0.0) != at => {
                ctx.send(Impact { at: self.pos })
            }
            None => return,
        }
        ctx.me().into_iter().for_each(|me| ctx.despawn(me));
    }
}

pub fn register(game: &mut Builder) {
    game.actor::<Shell>("shell").on_tick(Shell::fly);
}
