//! Recordings where they lie: reading, salvage and edits. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here runs a game, and no file is changed in place.

mod blocks;
mod cursor;
mod detail;
mod edit;
mod error;
mod layout;
mod messages;
mod names;
mod new_file;
mod position;
mod record_error;
mod recording;
mod salvage;
mod source;
mod tail;

pub use blocks::{
    block, coverage, entries, file_path, has_lost_end, header, is_same_opening, keyframe, keyframe_at,
    keyframes, length, notes, path, tick_entries,
};
pub use cursor::TickCursor;
pub use detail::DetailCursor;
pub use edit::NewRecording;
pub use error::{ReplayError, crash_text, ticks_text};
pub use messages::{RecordedMessage, RecordedMessages};
pub use names::{new_id, tail_path};
pub use new_file::{NewFile, Unfinished, discard_unfinished};
pub use position::{Position, scale_decimal};
pub use record_error::RecordError;
pub use recording::{Note, Recording, warn_of_losses};
pub use salvage::{Loss, Recovery, intact, kind_label, note_loss, open_quietly};
