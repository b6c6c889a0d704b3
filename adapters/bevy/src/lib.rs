//! Records a Bevy 0.20 game, replays it frame for frame, and says where another version differs.
//!
//! ```no_run
//! use afteraction_bevy::{AfteractionPlugin, BevyGame, LogApp};
//! # use bevy_app::{App, NoopPluginGroup as DefaultPlugins};
//! # use bevy_transform::components::Transform;
//!
//! fn main() -> std::process::ExitCode {
//!     BevyGame::new("my-game", "1.0", app).launch()
//! }
//!
//! fn app(_setup: &(), plugin: AfteractionPlugin) -> App {
//!     let mut app = App::new();
//!     app.add_plugins(plugin.with(DefaultPlugins)).log_component::<Transform>("transform");
//!     app
//! }
//! ```
//!
//! Turn on the `render` feature if the game has Bevy's renderer.

mod ambiguities;
mod background;
mod build;
mod components;
mod edition;
mod engine;
mod game;
#[cfg(feature = "gizmos")]
mod gizmos;
mod hosted;
mod input;
mod keyframes;
mod leaves;
mod live;
mod log;
mod order;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod systems;

pub use afteraction::Control;
pub use background::Tasks;
pub use game::BevyGame;
pub use hosted::SessionPlugin;
pub use input::{Password, TextField};
pub use log::{LogApp, Unlogged};
pub use plugin::{AfteractionPlugin, RecorderControl, SeededRng, is_live};
