//! What an adapter for an engine needs beyond what a game does. The adapters for Bevy, hecs and GGRS are built on this and the other modules alone.
//!
//! An engine keeps its own world, so an adapter mirrors it:
//!
//! | To | Use |
//! |---|---|
//! | Keep the engine's world | [`EngineHooks::outside_state`] |
//! | Repeat when its loads and tasks finish | [`Timings`], and [`EngineHooks::delay_tasks_with`] for `check` |
//! | Run a frame inside each tick | [`Builder::unsaved_component`](crate::Builder::unsaved_component) |
//! | Log a type | A message for each change, and a [`shared`](crate::Builder::shared) value with the latest of each |
//! | Keep that value right in a playback | [`Builder::on_playback`](crate::Builder::on_playback) |
//! | Hash it without reading all of it | [`EngineHooks::hash_with`], over a [`fingerprint`] of each change |
//! | Save and restore a world that has no serde | [`EngineHooks::inner_actors`] with [`Fields`], [`EngineHooks::inner_part`] and [`EngineHooks::on_restore`] |
//! | Tell where two values differ, in every frame | [`Differ`] |
//! | Read a value whose type is known only at run time | [`DecodeWith::decode_with`] |
//! | Say what in the engine could make a replay differ | [`Builder::on_divergence`](crate::Builder::on_divergence), [`EngineHooks::on_verdict`] |
//!
//! ```
//! use afteraction::adapter::{EngineHooks, fingerprint};
//! use afteraction::prelude::*;
//!
//! /// The engine's tile map, with a hash that is brought up to date at each change.
//! #[derive(Default, serde::Serialize, serde::Deserialize)]
//! struct Tiles { cells: Vec<u8>, hash: u64 }
//!
//! let game = Game::new("tiles", "1", |_: &(), game| {
//!     game.log_only().shared("tiles", Tiles::default()).hash_with(|tiles: &Tiles| tiles.hash);
//! });
//! let mut bus = game.start(0)?;
//! let (before, share) = (bus.hash()?, fingerprint(&(0, 7u8))?);
//! bus.edit(|ctx| {
//!     let tiles = ctx.get_mut::<Tiles>();
//!     tiles.cells.push(7);
//!     tiles.hash ^= share;
//! })?;
//! assert_ne!(bus.hash()?, before);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use afteraction_core::value::{DecodeWith, Differ, Fields, hash as fingerprint};
pub use afteraction_core::{EngineHooks, SavedParts, Timings};
#[cfg(feature = "replay")]
pub use afteraction_replayer::real_now;
