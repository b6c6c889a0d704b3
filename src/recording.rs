//! Reading and editing recordings, which needs no game.

#[cfg(feature = "analyze")]
pub use afteraction_analyze::{RecordingInfo, TypeTotals};
pub use afteraction_format::{Crash, FormatError, Tag};
pub use afteraction_store::{
    Destination, FoundRecording, Listing, Loss, NewFile, Note, Position, RangedSource, RecordedMessage,
    RecordedMessages, Recording, Recovery, ReplayError, Replayability, Shared,
};
