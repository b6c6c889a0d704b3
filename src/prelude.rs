//! What most games need: `use afteraction::prelude::*;`

pub use crate::bus::{ActorId, Builder, Bus, Ctx, Game, State, Tick};
#[cfg(feature = "launch")]
pub use crate::cli::Launch;
#[cfg(feature = "record")]
pub use crate::record::Recorder;
#[cfg(feature = "replay")]
pub use crate::recording::Recording;
#[cfg(feature = "replay")]
pub use crate::replay::{Replay, Session};
