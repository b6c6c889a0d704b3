//! Frames, view rigs, scene graphs and poses, and the job that asks a game for them.
//! Not for direct use: depend on `afteraction`.
//!
//! Invariant: pictures arrive as raw pixels, so any renderer works, and wgpu is only a feature.

mod error;
mod frame;
mod image_file;
#[cfg(feature = "job")]
mod job;
mod objects;
mod pixels;
mod pose;
#[cfg(feature = "wgpu")]
mod readback;
mod rig;
mod scene;

pub use error::{ImageError, PoseError};
pub use frame::{ColorSpace, Frame, PixelFormat, RowOrder};
pub use image_file::{is_animated_png, quick_png, small_jpeg};
#[cfg(feature = "job")]
pub use job::{
    Capture, CaptureJob, JobError, Picture, RUN_UP_TICKS, RigSpec, ShotRequest, Shots, Sink, Taken, Task,
    What, differences, new_job,
};
pub use objects::ObjectIds;
pub use pixels::Image;
pub use pose::{
    JOINT_MESSAGE, Joint, Pose, PoseRecorder, SKELETON_MESSAGE, Skeleton, Skin, SkinVertex, StoredSkeleton,
    parents_first, place_joints, skin_parts, skinned,
};
#[cfg(feature = "wgpu")]
pub use readback::Readback;
pub use rig::{Camera, Half, Rig, Solid};
pub use scene::{SceneGraph, SceneNode};
