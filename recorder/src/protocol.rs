//! All that passes between the game's thread and the worker of one recording.
//!
//! A recording is a `Keyframe`, then any number of ticks with what goes between them, then `Close`. A run that
//! dies sends `Crash` and `Dump` before that. Each side takes the other's messages in the order in which they were sent.

use std::path::PathBuf;

use afteraction_core::events::LentLog;
use afteraction_core::registry::Directory;
use afteraction_core::saved::Keyframe;
use afteraction_format::{Crash, FieldDigests, PartValues, Tag, TailTick};

use crate::error::Result;

pub(crate) const WORKER_THREAD_NAME: &str = "afteraction";

/// The hashes of the state after a tick; none if it was not hashed.
#[derive(Default)]
pub(crate) struct Hashes {
    pub of_parts: Vec<u32>,
    /// Hash 2 of each part that has one, by its index.
    pub order_free: Vec<(usize, u32)>,
}

pub(crate) enum ToWorker {
    /// A tick has run, or has died halfway.
    Tick {
        log: LentLog,
        hashes: Hashes,
        died: bool,
    },
    /// The next tick starts from this state, which the game has loaded. It is answered by `Restored`.
    Restore(Keyframe, Box<Directory>),
    /// The state between two ticks, which ends the open block.
    Keyframe(Keyframe),
    /// A full block of one part's values.
    Values(PartValues),
    /// The digests of the ticks since the last such.
    Digests(FieldDigests),
    Tag(Tag),
    /// What is known of a tick that will never finish, because it has `died` or its process is told to end.
    Unfinished {
        tick: TailTick,
        died: bool,
    },
    Crash(Crash),
    /// Has a ring write itself to a file. If that is awaited, it is answered by `Dumped`.
    Dump {
        is_awaited: bool,
    },
    /// The last request. `is_early` says that the game goes on unrecorded, after an error.
    Close {
        is_early: bool,
    },
}

pub(crate) enum FromWorker {
    /// The loaded state is in the file, so the crash tail may have ticks that start from it.
    Restored,
    /// A block has been written.
    Wrote {
        total_bytes: u64,
        /// The keyframe after which a ring has grown long. The game may have sent another since.
        wants_keyframe_after: Option<u64>,
    },
    /// The ticks before this one are in the file, so the crash tail may forget them.
    Stored {
        until: u64,
    },
    Dumped(Result<PathBuf>),
    /// The last answer. The cause is in the shared status, which outlives the recording.
    Failed,
}
