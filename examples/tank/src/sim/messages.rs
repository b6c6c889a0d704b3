//! Everything that the parts of the game say to each other.

use afteraction::Builder;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The only input.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Key {
    /// Which key.
    pub key: KeyCode,
    /// What happened to it.
    pub action: Action,
}

/// The keys that the game listens to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum KeyCode {
    /// Forwards.
    W,
    /// Left.
    A,
    /// Backwards.
    S,
    /// Right.
    D,
    /// The engine.
    E,
    /// Fire.
    Space,
}

/// What happened to a key.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// It went down.
    Press,
    /// It came up.
    Release,
}

/// Whose side a tank or shell is on.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Team {
    /// The player's.
    Player,
    /// The hunters'.
    Enemy,
}

/// Sets a tank's levers, each from -1 to 1. Steering is positive to the left.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Drive {
    pub throttle: f32,
    pub steer: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Fire;

#[derive(Serialize, Deserialize)]
pub struct ToggleEngine;

#[derive(Serialize, Deserialize)]
pub struct Moved {
    pub pos: Vec3,
    pub heading: f32,
}

/// A shell has struck the tank that this is about.
#[derive(Serialize, Deserialize)]
pub struct Hit {
    /// The health that it takes.
    pub damage: u32,
    /// Where it struck.
    pub at: Vec3,
}

/// A shell has struck a rock or the ground.
#[derive(Serialize, Deserialize)]
pub struct Impact {
    /// Where.
    pub at: Vec3,
}

/// The tank that this is about has no health left.
#[derive(Serialize, Deserialize)]
pub struct Destroyed {
    /// Its side.
    pub team: Team,
    /// Where it was.
    pub at: Vec3,
}

pub fn register(game: &mut Builder) {
    game.input::<Key>("key");
    game.message::<Drive>("drive").message::<Fire>("fire").message::<ToggleEngine>("toggle_engine");
    game.message::<Moved>("moved")
        .message::<Hit>("hit")
        .message::<Impact>("impact")
        .message::<Destroyed>("destroyed");
}
