//! Many recordings: going through folders, triage, object storage, and getting crashes in from players.

#[cfg(feature = "cli")]
pub use afteraction_fleet::child::Limits;
#[cfg(feature = "s3")]
pub use afteraction_fleet::enable_s3;
#[cfg(feature = "cli")]
pub use afteraction_fleet::{
    Date, Example, Facts, Filter, FleetError, Group, Kind, MomentWriter, Status, Swept, Triage, TriageReport,
    merge_triages, serve_triage, sweep,
};
#[cfg(feature = "upload")]
pub use afteraction_fleet::{Sent, Upload, UploadError, Uploader, Uploads};
