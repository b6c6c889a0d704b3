//! The bus, its state and its values. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here reads a clock, a file or a random source. Those values arrive as inputs
//! and externals, so a recording can stand in for them.

mod actor_id;
mod bus;
mod combination;
mod drawing;
mod error;
mod game;
mod lent_keys;
pub mod limits;
pub mod paths;
mod polled;
mod rng;
mod setup;
mod stable_map;
mod start;
pub mod steps;
pub mod text;
pub mod time;
pub mod value;

pub use actor_id::{ActorId, ParseActorIdError};
pub use bus::{
    ActorBuilder, AssetLoaded, Builder, Bus, ComponentBuilder, Control, Ctx, Despawned, EngineHooks,
    Envelope, InputSender, Lane, Mode, Observed, ObservedMessage, Observer, Outbox, PartKind, Rejected,
    SavedParts, Sender, Shown, Snapshot, Spawned, State, Tick, Timer, Timings, access, events, registry,
    saved,
};
pub use combination::{Combination, Feature, ParseTestedError, TestedCombinations};
pub use drawing::{Drawn, Pen, Shape, ShapeKind};
pub use error::BusError;
pub use game::{COMMIT_LABEL, Game};
pub use lent_keys::{is_key_down, is_key_pressed, is_key_released};
pub use polled::{Buttons, Keys, Polled};
pub use rng::Rng;
pub use stable_map::{StableKey, StableMap};
pub use start::TunedGame;
pub use time::Step;
pub use value::{FieldDifference, Value, ValueError};

/// What a component, actor, shared state or setup must be. Any owned serde type is.
pub trait Saved: serde::Serialize + serde::de::DeserializeOwned + 'static {}

impl<T: serde::Serialize + serde::de::DeserializeOwned + 'static> Saved for T {}

/// What a message must be. Any owned serde type that can move to the recorder's thread is.
pub trait Data: Saved + Send {}

impl<T: Saved + Send> Data for T {}
