//! Many recordings: triage, object storage and uploads. Not for direct use: depend on `afteraction`.
//!
//! Invariant: a recording comes from a stranger. It costs its own result at most, and is replayed only in a process of its own.

#[cfg(feature = "triage")]
pub mod child;
#[cfg(feature = "triage")]
mod error;
#[cfg(feature = "triage")]
mod facts;
#[cfg(feature = "triage")]
mod parallel;
#[cfg(feature = "s3")]
mod s3;
#[cfg(feature = "triage")]
mod triage;
#[cfg(feature = "upload")]
mod upload;

#[cfg(feature = "s3")]
pub use s3::enable_s3;
#[cfg(feature = "upload")]
pub use upload::{Sent, Upload, UploadError, Uploader, Uploads};
#[cfg(feature = "triage")]
pub use {
    error::FleetError,
    facts::{Date, Facts, Filter},
    parallel::{Swept, sweep},
    triage::{
        Example, Group, Kind, MomentWriter, Status, Triage, TriageReport, is_triage_report, merge_triages,
        serve_triage,
    },
};
