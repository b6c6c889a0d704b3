//! Soldiers who walk, jump and follow waypoints through a level, and the adapter that lets bots play them.

mod body;
mod bots;
mod level;
mod navigation;
mod obj;
mod soldier;

use afteraction::{Builder, Game};
use anyhow::ensure;
pub use bots::bots;
use level::Level;
use serde::{Deserialize, Serialize};

/// The level and the tuning.
#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Setup {
    /// An OBJ file in metres with Y up, or nothing for the town.
    level: String,
    /// In metres a second.
    speed: f32,
    /// In metres.
    jump_height: f32,
}

impl Default for Setup {
    fn default() -> Self {
        Self { level: String::new(), speed: 4.0, jump_height: 1.0 }
    }
}

/// The game, for recording, replaying and playtesting.
pub fn game() -> Game {
    Game::try_new("soldier", env!("CARGO_PKG_VERSION"), build)
}

fn build(setup: &Setup, game: &mut Builder) -> anyhow::Result<()> {
    let Setup { level, speed, jump_height } = setup;
    ensure!((0.1..=50.0).contains(speed), "a speed of {speed} cannot be walked; choose 0.1 to 50");
    ensure!((0.0..=20.0).contains(jump_height), "a jump of {jump_height} m cannot be made; choose 0 to 20");
    let mesh =
        if level.is_empty() { obj::parse(include_str!("../levels/town.obj")) } else { obj::load(level) }?;
    let fingerprint = afteraction::fingerprint(&(&mesh.vertices, &mesh.triangles))?;
    game.asset_with_fingerprint(level::ASSET, Level::new(mesh), fingerprint);
    soldier::register(game);
    Ok(())
}
