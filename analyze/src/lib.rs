//! Compares recordings, images and poses, and totals coverage. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here needs the game or a GPU.

mod coverage;
mod coverage_files;
mod diff;
mod image_files;
mod images;
mod info;
mod poses;
mod private_paths;

pub use coverage::{Coverage, SeenCombination};
pub use coverage_files::{CoverageError, CoverageFiles};
pub use diff::Diff;
pub use image_files::{ImageFiles, ImageFilesError, ImagePair};
pub use images::{Alone, Gate, ImageComparison, ImageVerdict, Metrics, Region, metric_alone};
pub use info::{RecordingInfo, TypeTotals};
pub use poses::{
    Column, JointDeviation, JointDifference, JointTolerance, PoseDiff, PoseDiffError, PoseMoment, PoseReport,
    columns, heat_maps, overlay, portraits,
};

pub use private_paths::hide_paths;
