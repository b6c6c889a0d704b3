//! Messages as a table, in both directions: what its columns are named, and what a cell's text means.

pub(crate) mod cells;
pub(crate) mod names;
pub(crate) mod nest;
#[cfg(feature = "parquet")]
pub(crate) mod remarks;
