//! Taking pictures from any renderer, and comparing them.

#[cfg(feature = "analyze")]
pub use afteraction_analyze::{
    Gate, ImageComparison, ImageFiles, ImageFilesError, ImagePair, ImageVerdict, Metrics, Region,
};
#[cfg(feature = "wgpu")]
pub use afteraction_capture::Readback;
pub use afteraction_capture::{
    Camera, ColorSpace, Frame, Half, Image, ImageError, ObjectIds, PixelFormat, Rig, RowOrder, SceneGraph,
    SceneNode, Solid,
};
#[cfg(feature = "cli")]
pub use afteraction_capture::{RigSpec, Shots};
