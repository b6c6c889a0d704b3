//! The job that asks a game for pictures, poses and data, at the moments that a case or a command names.

mod animation;
mod capture_job;
mod data;
mod error;
mod poses;
mod rig_spec;
mod shots;
mod task;

pub use capture_job::{CaptureJob, RUN_UP_TICKS, ShotRequest, new_job};
pub use data::{Capture, differences};
pub use error::JobError;
pub use rig_spec::RigSpec;
pub use shots::Shots;
pub use task::{Picture, Sink, Taken, Task, What};
