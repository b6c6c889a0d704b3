//! Delivers each tick's messages in the order in which they were sent.

mod actor_hashes;
mod actor_table;
mod actors;
mod assets;
mod builder;
mod builtin;
mod catalog;
mod cell;
mod coverage;
mod ctx;
mod directory;
mod entities;
mod feed;
mod inputs;
mod inspect;
mod lending;
mod log;
mod logic;
mod observer;
mod outbox;
mod probe;
mod rerun;
mod restore;
mod route;
mod running;
mod shown;
mod sketchbook;
mod snapshot;
mod state;
mod tally;
mod tap;
mod tick;
mod timers;
mod timings;
mod tracker;
mod waiting;

pub use builder::{ActorBuilder, Builder, ComponentBuilder, EngineHooks};
pub use builtin::{AssetLoaded, Control, Despawned, Rejected, Spawned, Tick, Timer};
pub use catalog::PartKind;
pub use ctx::Ctx;
pub use inputs::InputSender;
pub use log::Sender;
pub use observer::{Envelope, Mode, Observed, ObservedMessage, Observer};
pub use outbox::{Lane, Outbox};
pub use restore::SavedParts;
pub use shown::Shown;
pub use snapshot::Snapshot;
pub use state::State;
pub use timings::Timings;

pub use running::Bus;

/// What a game has registered.
pub mod registry {
    pub use super::assets::AssetInfo;
    pub use super::catalog::{BUS_PART, Catalog, ENTITY_NAMES, MessageType, Part, check_name};
    pub use super::directory::{Directory, Omissions};
}

/// What happens in a tick, as it is recorded.
pub mod events {
    pub use super::inputs::Input;
    pub use super::lending::LentLog;
    pub use super::log::{Boxed, Entry, Named, Origin, Queue, RESTORE, TIMING_PREFIX, TickLog};
    pub use super::observer::envelope;
    pub use super::tally::{Covered, Described};
    pub use super::tick::panic_message;
    pub use crate::combination::tested_line;
    pub use crate::drawing::{SHAPES_NOTE, shape_notes};
    pub use crate::error::broken_invariant;
}

/// The state, as it is recorded.
pub mod saved {
    pub use super::restore::Restored;
    pub use super::snapshot::{Keyframe, PartClone, Pending, SavedPart};
    pub use super::state::Moment;
    pub use super::tracker::{Digest, Tracker};
}

/// The ways in which the other crates reach into a bus, each for one job. A game needs none of them.
pub mod access {
    pub use super::coverage::ListCombinations;
    pub use super::feed::Feed;
    pub use super::inspect::{Inspect, InspectBus};
    pub use super::probe::{HandlerCall, Probe};
    pub use super::rerun::{Played, Rerun, Run};
    pub use super::sketchbook::CollectShapes;
    pub use super::state::{Activity, Claim, Failure, Tap};
    pub use super::tap::Tappable;
}
