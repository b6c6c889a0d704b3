//! A small online world. One game is both its server and its clients, so one program verifies them all.

mod client;
mod commands;
mod crowd;
pub mod protocol;
mod server;
pub mod voice;
#[cfg(feature = "window")]
mod window;

use std::time::Duration;

use afteraction::{Builder, Game, State};
use anyhow::ensure;
pub use commands::{POLL_EVERY, main, run};
pub use crowd::{Crowd, Talk};
pub use protocol::protocol;
use serde::{Deserialize, Serialize};

const TICK_RATE: u32 = 30;
/// Rounded up, so that so much time always makes one tick due.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000_u64.div_ceil(TICK_RATE as u64));

/// Which side a bus is.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The authority.
    #[default]
    Server,
    /// A person's client, with the name of its avatar.
    Player(String),
    /// A client that plays by itself.
    Bot(String),
}

/// The role, and a server's tuning in metres and seconds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Setup {
    pub role: Role,
    pub side: f32,
    pub visual_range: f32,
    pub talk_radius: f32,
    pub leave_seconds: f32,
    /// Whether a bot now and then ignores someone, or leaves.
    pub has_moods: bool,
    /// It is marked private, so it is false in a shared copy and in all that is made from one.
    pub has_voice: bool,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            role: Role::Server,
            side: 60.0,
            visual_range: 30.0,
            talk_radius: 15.0,
            leave_seconds: 3.0,
            has_moods: false,
            has_voice: true,
        }
    }
}

/// The game, for every role.
pub fn game() -> Game {
    Game::try_new("avatars", env!("CARGO_PKG_VERSION"), build)
}

fn build(setup: &Setup, game: &mut Builder) -> anyhow::Result<()> {
    let Setup { role, side, visual_range, talk_radius, leave_seconds, .. } = setup;
    ensure!((10.0..=3000.0).contains(side), "a world cannot be {side} m wide; choose 10 to 3000");
    ensure!(
        [visual_range, talk_radius].iter().all(|it| (5.0..=200.0).contains(*it)),
        "choose ranges of 5 to 200 m"
    );
    ensure!((0.0..=600.0).contains(leave_seconds), "leaving cannot take {leave_seconds} s; choose 0 to 600");
    game.tick_rate(TICK_RATE);
    match role {
        Role::Server => server::register(setup, game),
        Role::Player(name) | Role::Bot(name) => client::register(name, matches!(role, Role::Bot(_)), game),
    }
    Ok(())
}

/// Where either side has each avatar, for `lag`.
pub fn positions(state: &State) -> Vec<(String, [f32; 3])> {
    let named = |(id, figure): (_, client::Figure)| {
        Some((state.name_of(id)?.to_owned(), [figure.shown().x, 0.0, figure.shown().y]))
    };
    figures(state).filter_map(named).collect()
}

fn figures(state: &State) -> impl Iterator<Item = (afteraction::ActorId, client::Figure)> {
    let own = state.actors::<client::Figure>().map(|(id, figure)| (id, figure.clone()));
    server::figures(state).into_iter().chain(own)
}
