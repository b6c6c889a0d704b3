//! Compares recordings, images and poses, and totals coverage. Not for direct use: depend on `afteraction`.
//!
//! Invariant: nothing here needs the game or a GPU.

mod coverage;
mod diff;
mod images;
mod poses;

pub use coverage::{Coverage, SeenCombination};
pub use diff::Diff;
pub use images::{Alone, Gate, ImageComparison, ImageVerdict, Metrics, Region, metric_alone};
pub use poses::{
    Column, JointDeviation, JointDifference, JointTolerance, PoseDiff, PoseDiffError, PoseMoment, PoseReport,
    columns, heat_maps, overlay, portraits,
};
