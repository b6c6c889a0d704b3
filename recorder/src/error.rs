//! The recorder's failures, which `store` defines.

use afteraction_format::FormatError;
use afteraction_store::RecordError;

pub(crate) type Result<T, E = RecordError> = std::result::Result<T, E>;

pub(crate) fn unstorable(tick: u64) -> impl FnOnce(FormatError) -> RecordError {
    move |cause| RecordError::Format { tick, cause }
}
