//! All that passes between the game's thread and the worker of one recording.
//!
//! A recording is a `Keyframe`, then any number of ticks with what goes between them, then `Close`. A run that
//! dies sends `Crash` and `Dump` before that. Each side takes the other's messages in the order in which they were sent.

use std::path::PathBuf;

use afteraction_core::events::TickLog;
use afteraction_core::saved::Keyframe;
use afteraction_format::{Crash, FieldDigests, PartValues, Tag, TailTick};

use crate::error::Result;

pub(crate) const WORKER_THREAD_NAME: &str = "afteraction";

/// A tick's log with its hashes. It goes to the worker full, and comes back to be used again.
pub(crate) struct TickRecord {
    pub log: TickLog,
    pub hashes: Vec<u32>,
    /// Hash 2 of each part that has one, by its index.
    pub order_free: Vec<(usize, u32)>,
}

pub(crate) enum ToWorker {
    /// A tick has run, or has died halfway. It is answered by `Emptied`.
    Tick {
        record: TickRecord,
        died: bool,
    },
    /// The state between two ticks, which ends the open block.
    Keyframe(Keyframe),
    /// A full block of one part's values.
    Values(PartValues),
    /// The digests of the ticks since the last such.
    Digests(FieldDigests),
    Tag(Tag),
    /// The inputs of a tick that will never finish.
    Dying(TailTick),
    Crash(Crash),
    /// Has a ring write itself to a file. If that is awaited, it is answered by `Dumped`.
    Dump {
        is_awaited: bool,
    },
    /// The last request.
    Close,
}

pub(crate) enum FromWorker {
    Emptied(TickRecord),
    /// A block has been written.
    Wrote {
        total_bytes: u64,
        wants_keyframe: bool,
    },
    /// The ticks before this one are in the file, so the crash tail may forget them.
    Stored {
        until: u64,
    },
    Dumped(Result<PathBuf>),
    /// The last answer. The cause is in the shared status, which outlives the recording.
    Failed,
}
