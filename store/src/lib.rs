//! Recordings where they lie: reading, salvage, edits, and the one writer of outputs. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here runs a game, and a file is replaced only by a whole one.

mod blocks;
mod contents;
mod cursor;
mod detail;
pub mod disk;
mod edit;
mod error;
mod folders;
pub mod host;
mod layout;
mod locks;
mod loss;
mod messages;
mod names;
mod output;
mod position;
mod record_error;
mod recording;
mod remote;
mod replace;
mod report_paths;
mod ring;
mod salvage;
mod share;
mod source;
mod tail;
mod timeline;
mod unfinished;
mod windows;

pub use blocks::Blocks;
pub use cursor::TickCursor;
pub use detail::DetailCursor;
pub use edit::NewRecording;
pub use error::{ReplayError, crash_text, ticks_text};
pub use folders::{FoundRecording, Listing, TRIAGE_LEDGER, is_folder};
pub use loss::{Loss, kind_label, note_loss};
pub use messages::{RecordedMessage, RecordedMessages};
pub use names::{file_name, new_id, new_id_of_run, numbered_path, numbered_paths, ring_path, tail_path};
pub use output::{Destination, NewFile, create_folder_of, write_report_file};
pub use position::{Position, scale_decimal};
pub use record_error::RecordError;
pub use recording::{Note, Recording, open_quietly, warn_of_losses};
pub use remote::{ObjectStorage, StoredObject, is_remote, use_object_storage};
pub use replace::{SetAside, check_run, remove_later_parts};
pub use report_paths::{
    game_word, note_running_game, path_from_here, path_in_report, path_word, program_word, report_base,
};
pub use ring::{ClosedRing, close_ring, ring_tail_path, segment_path, segment_paths};
pub use salvage::{Recovery, intact};
pub use share::{Replayability, Shared};
pub use source::RangedSource;
pub use unfinished::{Unfinished, discard_unfinished};
