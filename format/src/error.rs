//! Why bytes could not be written or read.

use afteraction_core::ValueError;

/// Bytes are not what the format says, or data does not fit in it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant and fields")]
pub enum FormatError {
    #[error("it does not start like a recording; give an .aarec file")]
    Foreign,
    #[error("it has format version {found}, and this build reads up to {supported}; upgrade afteraction")]
    NewerVersion { found: u32, supported: u32 },
    #[error("it needs {what}, which this build does not know; upgrade afteraction")]
    Unsupported { what: String },
    #[error("its checksum is {computed:#x}, but {stored:#x} was stored")]
    Checksum { stored: u64, computed: u64 },
    #[error("{0}")]
    Malformed(&'static str),
    #[error("it has more than {limit} {what}, which is the limit")]
    PastLimit { what: &'static str, limit: usize },
    #[error("zstd failed: {0}")]
    Compression(String),
    #[error(transparent)]
    Value(#[from] ValueError),
}

pub(crate) type Result<T> = std::result::Result<T, FormatError>;

#[inline]
pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(FormatError::Malformed(otherwise)) }
}

#[inline]
pub(crate) fn within(amount: usize, limit: usize, what: &'static str) -> Result<usize> {
    if amount <= limit { Ok(amount) } else { Err(FormatError::PastLimit { what, limit }) }
}
