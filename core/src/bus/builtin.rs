//! The messages that the bus itself sends or understands.

use serde::{Deserialize, Serialize};

/// Sent once in every tick, after inputs and timers. Recorded as `aa.tick`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tick {
    /// The tick's length in seconds.
    pub dt: f32,
}

/// A timer is due. It is about the actor that the timer is tied to. Recorded as `aa.timer`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Timer {
    /// The name that it was set under.
    pub name: String,
}

/// The actor that this is about has been created. Recorded as `aa.spawned`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spawned {
    /// The name of the actor's type.
    pub kind: String,
    /// Its stable name.
    pub name: Option<String>,
}

/// The actor that this is about ends with this tick. Handlers can still read it. Recorded as
/// `aa.despawned`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Despawned;

/// A handler refused a message. Only that message's sender gets this. Recorded as `aa.rejected`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejected {
    /// The name of the refused message's type. The message itself is this one's cause.
    pub message: String,
    /// What the handler gave as the reason.
    pub reason: String,
}

/// A handler loaded an asset. Recorded as `aa.asset`, so a replay against another asset differs here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AssetLoaded {
    /// The asset's name.
    pub name: String,
    /// The hash of its content.
    pub fingerprint: u64,
}

/// A request to the recorder, which a handler or any thread may send like a message.
///
/// It takes effect between ticks. It reaches no handler, is not recorded, and is dropped in a replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// Starts recording, if the recorder is idle.
    Start,
    /// Stops recording and closes the file.
    Stop,
    /// Saves the whole state.
    Keyframe,
    /// Marks the moment.
    Tag {
        /// What `tag:NAME` finds it by.
        name: String,
        /// Any text.
        description: String,
        /// Whether to save the whole state too, which makes seeking there instant.
        keyframe: bool,
    },
    /// Writes a ring buffer to its file.
    Dump,
}

impl Control {
    /// A tag with no description and no keyframe.
    pub fn tag(name: impl Into<String>) -> Self {
        Self::Tag { name: name.into(), description: String::new(), keyframe: false }
    }
}

/// The indices of built-in messages, which the builder registers first.
pub(super) const SPAWNED: u16 = 2;

pub(super) const DESPAWNED: u16 = 3;
