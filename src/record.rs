//! Recording a bus: to a file, to any writer, or into a ring buffer.

pub use afteraction_format::RecordingId;
pub use afteraction_recorder::{
    Extent, Recorder, RecorderBuilder, RecorderStatus, Storage, close_all_recordings,
};
pub use afteraction_store::RecordError;
pub use afteraction_store::host::use_clock;
