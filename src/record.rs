//! Recording a bus: to a file, to any writer, or into a ring in memory.

pub use afteraction_format::RecordingId;
pub use afteraction_recorder::{Extent, Recorder, RecorderBuilder, RecorderStatus};
pub use afteraction_store::RecordError;
