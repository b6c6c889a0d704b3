//! Keeps the score, and brings tanks into the arena.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use afteraction::{Builder, Control, Ctx, Timer};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::tank::RADIUS;
use super::{Destroyed, PLAYER, Setup, Tank, Team, Terrain, direction};

/// How the player is doing.
#[derive(Default, Serialize, Deserialize)]
pub struct Score {
    /// Enemies destroyed.
    pub kills: u32,
    /// Times destroyed.
    pub deaths: u32,
}

/// The player starts in the middle, and enemies at the rim, facing in.
fn spawn(name: &str, ctx: &mut Ctx<'_>) {
    let (team, bearing) =
        if name == PLAYER { (Team::Player, PI) } else { (Team::Enemy, ctx.rng().between(0.0, TAU)) };
    let at = if team == Team::Player { Vec2::ZERO } else { direction(bearing) * 54.0 };
    let terrain = Terrain::of(ctx);
    ctx.spawn_named(
        name,
        Tank::new(team, terrain.ground(terrain.clear_of_obstacles(at, RADIUS)), bearing - PI),
    );
}

fn count(score: &mut Score, destroyed: &Destroyed, ctx: &mut Ctx<'_>) {
    let (what, count) = if destroyed.team == Team::Player {
        ("death", &mut score.deaths)
    } else {
        ("kill", &mut score.kills)
    };
    *count += 1;
    ctx.send(Control::tag(format!("{what}-{count}")));
    // The timer has the tank's name, and is tied to no actor so that it outlives this one.
    if let Some(name) = ctx.about().and_then(|tank| ctx.name_of(tank)).map(str::to_owned) {
        ctx.set_timer(&name, None, Duration::from_secs(ctx.setup::<Setup>().respawn_seconds.into()));
    }
}

pub fn register(game: &mut Builder) {
    game.component("score", Score::default()).on(count).on(|_, timer: &Timer, ctx| spawn(&timer.name, ctx));
    game.on_start(|ctx| {
        spawn(PLAYER, ctx);
        (1..=ctx.setup::<Setup>().enemies).for_each(|number| spawn(&format!("enemy-{number}"), ctx));
    });
}
