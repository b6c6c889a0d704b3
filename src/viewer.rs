//! The page that scrubs, inspects and compares recordings.

pub use afteraction_viewer::{Server, Viewer, ViewerError};
