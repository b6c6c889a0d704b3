//! Frames, view rigs, scene graphs and poses. Not for direct use: depend on `afteraction`.
//!
//! Invariant: pictures arrive as raw pixels, so any renderer works, and wgpu is only a feature.

mod error;
mod frame;
mod image_file;
mod objects;
mod pose;
#[cfg(feature = "wgpu")]
mod readback;
mod rig;
mod scene;

pub use error::ImageError;
pub use frame::{ColorSpace, Frame, Image, PixelFormat, RowOrder};
pub use image_file::{Animation, quick_png};
pub use objects::ObjectIds;
pub use pose::{
    JOINT_MESSAGE, Joint, Pose, PoseError, PoseRecorder, SKELETON_MESSAGE, Skeleton, Skin, SkinVertex,
    StoredSkeleton, parents_first, place_joints, skin_parts, skinned,
};
#[cfg(feature = "wgpu")]
pub use readback::Readback;
pub use rig::{Camera, Half, Rig, Solid};
pub use scene::{SceneGraph, SceneNode};
