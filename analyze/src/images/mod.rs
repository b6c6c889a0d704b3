//! Compares two images, and judges how they differ.

mod antialiasing;
mod color;
mod comparison;
mod detail;
mod error_map;
mod flip;
mod hints;
mod masks;
mod measure;
mod metrics;
mod squares;
mod ssim;
mod tile;
mod verdict;

pub use comparison::ImageComparison;
pub use measure::{Alone, metric_alone};
pub use metrics::Metrics;
pub use squares::Region;
pub use verdict::{Gate, ImageVerdict};
