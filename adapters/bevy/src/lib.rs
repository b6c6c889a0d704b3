#![doc = include_str!("../README.md")]

mod ambiguities;
mod engine;
mod game;
mod hosted;
mod input;
mod live;
mod log;
mod plugin;
#[cfg(feature = "render")]
mod render;

pub use game::BevyGame;
pub use hosted::SessionPlugin;
pub use log::{LogApp, Unlogged};
pub use plugin::{AfteractionPlugin, SeededRng};
