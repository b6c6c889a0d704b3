//! Drives the enemy tanks: close in, lead the target, fire, and go round what is in the way.

use afteraction::{Builder, Ctx, Tick};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::messages::{Drive, Fire};
use super::tank::RADIUS;
use super::{PLAYER, Tank, Team, Terrain, direction, shell};

/// Slow reactions are what gives the player a chance.
const THINK_EVERY_TICKS: u64 = 8;
const PREFERRED_RANGE: f32 = 20.0;
const FIRING_RANGE: f32 = 40.0;

#[derive(Serialize, Deserialize)]
struct Hunters;

fn think(_: &mut Hunters, _: &Tick, ctx: &mut Ctx<'_>) {
    if !ctx.tick().is_multiple_of(THINK_EVERY_TICKS) {
        return;
    }
    let prey = ctx
        .find(PLAYER)
        .and_then(|id| ctx.actor::<Tank>(id))
        .map(|player| (player.pos.xz(), player.velocity));
    let terrain = Terrain::of(ctx);
    ctx.for_each_actor(|id, tank: &mut Tank, ctx| {
        if tank.team != Team::Enemy {
            return;
        }
        let (at, facing) = (tank.pos.xz(), direction(tank.heading));
        // With nobody to hunt they scatter, which makes room for the respawn.
        let (target, velocity) = prey.unwrap_or((at.normalize_or(Vec2::X) * 90.0, Vec2::ZERO));
        let range = at.distance(target);
        let aim = target + velocity * (0.6 * range / shell::SPEED) - at;
        let error = libm::atan2f(aim.perp_dot(facing), aim.dot(facing));
        let ahead = at + facing * 4.0;
        let is_blocked = terrain.clear_of_obstacles(ahead, RADIUS) != ahead;
        let drive = if !is_blocked {
            let steer = (3.0 * error + ctx.rng().between(-0.3, 0.3)).clamp(-0.8, 0.8);
            Drive { throttle: ((range - PREFERRED_RANGE) / 8.0).clamp(-0.5, 1.0), steer }
        } else {
            Drive { throttle: 0.6, steer: 1.0 }
        };
        ctx.send_about(id, drive);
        ctx.draw("hunters' plans", |pen| {
            let raised = |at: Vec2| terrain.ground(at) + Vec3::Y;
            let plan = if is_blocked {
                "go round"
            } else if prey.is_some() {
                "hunt"
            } else {
                "scatter"
            };
            pen.about(id).lasting(THINK_EVERY_TICKS as u16);
            pen.arrow(raised(at), raised(at + aim)).point(raised(ahead));
            pen.label(raised(at) + Vec3::Y * 3.0, format_args!("{plan}, {range:.0} m"));
        });
        if prey.is_some()
            && tank.reload_ticks == 0
            && range < FIRING_RANGE
            && error.abs() < 0.2
            && ctx.rng().chance(0.15)
        {
            ctx.send_about(id, Fire);
        }
    });
}

pub fn register(game: &mut Builder) {
    game.component("hunters", Hunters).on(think);
}
