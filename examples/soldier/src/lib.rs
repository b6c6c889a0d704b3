//! Animated soldiers who walk, jump and follow waypoints through a level, and the bots that play them.

mod animation;
mod body;
mod bots;
pub mod holes;
mod level;
mod navigation;
mod near_misses;
pub mod obj;
mod soldier;
mod view;

use afteraction::{Builder, Game};
use anyhow::ensure;
pub use bots::bots;
use level::Level;
use serde::{Deserialize, Serialize};
pub use view::capture;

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
    /// A skinned glTF or GLB file that faces along z, or nothing for the soldier's own figure.
    model: String,
    /// How long a transition between animations takes.
    blend_seconds: f32,
    /// Whether the meshes with these names are drawn.
    helmet: bool,
    weapon: bool,
    /// A joint to turn by two degrees, which plants a fault for tests to find.
    bend: String,
    /// Gives −q for every rotation q, which is no fault.
    negate_rotations: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            level: String::new(),
            speed: 4.0,
            jump_height: 1.0,
            model: String::new(),
            blend_seconds: 0.25,
            helmet: true,
            weapon: true,
            bend: String::new(),
            negate_rotations: false,
        }
    }
}

/// The game, for recording, replaying and playtesting.
pub fn game() -> Game {
    Game::try_new("soldier", env!("CARGO_PKG_VERSION"), build)
}

fn build(setup: &Setup, game: &mut Builder) -> anyhow::Result<()> {
    let Setup { level, speed, jump_height, blend_seconds, .. } = setup;
    ensure!((0.0..=10.0).contains(blend_seconds), "a blend cannot take {blend_seconds} s; choose 0 to 10");
    ensure!((0.1..=50.0).contains(speed), "a speed of {speed} cannot be walked; choose 0.1 to 50");
    ensure!((0.0..=20.0).contains(jump_height), "a jump of {jump_height} m cannot be made; choose 0 to 20");
    let mesh = obj::load(level)?;
    let fingerprint = afteraction::fingerprint(&(&mesh.vertices, &mesh.triangles))?;
    game.asset_with_fingerprint(level::ASSET, Level::new(mesh), fingerprint);
    animation::Model::register(setup, game)?;
    soldier::register(game);
    Ok(())
}
