//! Reading, replaying, scrubbing and editing recordings. Not for direct use: depend on `afteraction`.

mod check;
mod cursor;
mod edit;
mod engine;
mod error;
mod layout;
mod messages;
mod new_file;
mod player;
mod position;
mod recording;
mod replay;
mod salvage;
mod scrub;
mod session;
mod snapshots;
mod source;
mod stepping;
mod tail;
mod verify;

pub use check::{Checkup, Diagnosis, Finding};
pub use error::ReplayError;
pub use messages::{RecordedMessage, RecordedMessages};
pub use player::Player;
pub use position::Position;
pub use recording::{Note, Recording};
pub use replay::Replay;
pub use salvage::{Loss, Recovery};
pub use scrub::Scrub;
pub use session::Session;
pub use verify::{Divergence, Evidence, EvidenceKind, Verdict};

/// What the crates above this one need, beyond what users do.
pub mod raw {
    use afteraction_core::driver::{Covered, Keyframe, Named};
    use afteraction_format::{Block, BlockEntry, Header, Unpacker};

    pub use crate::check::{check, record_witness};
    pub use crate::cursor::TickCursor;
    pub use crate::edit::NewRecording;
    pub use crate::error::{crash_text, ticks_text};
    pub use crate::new_file::{NewFile, Unfinished, discard_unfinished};
    pub use crate::position::scale_decimal;
    pub use crate::salvage::{kind_label, note_loss, open_intact, open_leniently};
    pub use crate::stepping::{guarded, step_headless};
    use crate::{Player, Recording, Replay, ReplayError};

    /// The game at a replay's first tick, ready for recorded inputs.
    pub fn first_bus(replay: &Replay) -> Result<afteraction_core::Bus, ReplayError> {
        Ok(replay.simulation()?.bus)
    }

    /// A recording's header.
    pub fn header(recording: &Recording) -> &Header {
        &recording.0.header
    }

    /// The path that it was opened from.
    pub fn path(recording: &Recording) -> &std::path::Path {
        &recording.0.source.path
    }

    /// Its length in bytes.
    pub fn length(recording: &Recording) -> u64 {
        recording.0.source.length
    }

    /// All its blocks, in the order of the file.
    pub fn entries(recording: &Recording) -> &[BlockEntry] {
        &recording.0.entries
    }

    /// Its blocks of ticks, in order.
    pub fn tick_entries(recording: &Recording) -> &[BlockEntry] {
        &recording.0.ticks
    }

    /// Reads a block and checks its checksum.
    pub fn block(recording: &Recording, entry: &BlockEntry) -> Result<Block, ReplayError> {
        recording.0.block(entry)
    }

    /// The notes in one block of them, each with its tick.
    pub fn notes(recording: &Recording, entry: &BlockEntry) -> Result<Vec<(u64, Named)>, ReplayError> {
        recording.0.decode(entry, |block| Unpacker::default().notes(block))
    }

    /// The feature combinations in one block of them.
    pub fn coverage(recording: &Recording, entry: &BlockEntry) -> Result<Vec<Covered>, ReplayError> {
        recording.0.decode(entry, |block| Unpacker::default().coverage(block))
    }

    /// Gives a player a later opening of its recording, which may have grown.
    pub fn refresh(player: &mut Player, recording: &Recording) {
        if !std::sync::Arc::ptr_eq(&player.recording().0, &recording.0) {
            (player.engine.recording, player.engine.cursor) = (recording.clone(), TickCursor::new(recording));
        }
    }

    /// The keyframe at exactly this tick.
    pub fn keyframe_at(recording: &Recording, tick: u64) -> Result<Option<Keyframe>, ReplayError> {
        recording.0.keyframe_at(tick)
    }
}
