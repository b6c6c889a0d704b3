//! The page that scrubs, inspects and compares recordings: served, or as one file for others.

pub use afteraction_viewer::{Page, PageContents, PageSummary, Server, Viewer, ViewerError};
