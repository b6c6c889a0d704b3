//! The rules of the game.
//!
//! Invariant: all maths goes through `libm` and glam's scalar code, so a recording verifies in debug
//! and release builds alike.

mod controls;
mod hunters;
mod messages;
mod referee;
mod shell;
mod tank;
mod terrain;

use afteraction::{Builder, Game};
use anyhow::ensure;
use glam::Vec2;
pub use messages::{Action, Destroyed, Hit, Impact, Key, KeyCode, Team};
pub use referee::Score;
use serde::{Deserialize, Serialize};
pub use shell::Shell;
pub use tank::{FULL_HEALTH, Tank};
pub use terrain::{HALF_SIZE, Terrain};

/// The stable name of the player's tank.
pub const PLAYER: &str = "player";

/// The tuning. Handlers read it where they use it, so a change shows in the tick where it first matters.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// The player's top speed, in metres a second.
    pub speed: f32,
    /// The health that one shell takes.
    pub shell_damage: u32,
    /// How many enemy tanks hunt the player.
    pub enemies: u32,
    /// How long a destroyed tank stays away.
    pub respawn_seconds: u32,
}

impl Default for Setup {
    fn default() -> Self {
        Self { speed: 16.0, shell_damage: 25, enemies: 4, respawn_seconds: 3 }
    }
}

/// The game, for playing, recording and replaying.
pub fn game() -> Game {
    Game::try_new("tank", env!("CARGO_PKG_VERSION"), build).commit(option_env!("GIT_COMMIT"))
}

/// Registers all of the game, for a variant that adds to it.
pub fn build(setup: &Setup, game: &mut Builder) -> anyhow::Result<()> {
    ensure!(setup.enemies <= 500, "{} enemies do not fit in the arena; choose up to 500", setup.enemies);
    ensure!(
        (0.0..=200.0).contains(&setup.speed),
        "a speed of {} cannot be driven; choose 0 to 200",
        setup.speed
    );
    game.asset(terrain::ASSET, Terrain::generate(game.seed())).draw("arena", terrain::draw);
    messages::register(game);
    controls::register(game);
    hunters::register(game);
    referee::register(game);
    tank::register(game);
    shell::register(game);
    Ok(())
}

/// The direction on the ground, as x and z, of a heading in radians.
pub fn direction(heading: f32) -> Vec2 {
    Vec2::new(libm::sinf(heading), libm::cosf(heading))
}
