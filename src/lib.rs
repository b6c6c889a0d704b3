#![cfg_attr(feature = "replay", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "replay"), doc = "A flight recorder for games and simulators.")]

pub mod adapter;
pub mod bus;
#[cfg(feature = "cli")]
pub mod cases;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "replay")]
pub mod compare;
pub mod coverage;
#[cfg(feature = "cli")]
pub mod exchange;
#[cfg(feature = "capture")]
pub mod images;
#[cfg(feature = "cli")]
pub mod playtest;
#[cfg(feature = "capture")]
pub mod poses;
pub mod prelude;
#[cfg(feature = "record")]
pub mod record;
#[cfg(feature = "replay")]
pub mod recording;
#[cfg(feature = "replay")]
pub mod replay;
#[cfg(feature = "cli")]
pub mod viewer;

pub use adapter::fingerprint;
pub use bus::{
    ActorId, Builder, Bus, BusError, Buttons, Control, Ctx, Despawned, Game, Keys, Observed, Observer, Rng,
    StableMap, State, Step, Tick, Timer, Value,
};
#[cfg(feature = "cli")]
pub use cases::run_cases_as_tests;
#[cfg(feature = "cli")]
pub use cases::{Capture, CaptureJob, ShotRequest};
#[cfg(feature = "cli")]
pub use cli::{Launch, Launcher, exit, finish_play, launch};
#[cfg(feature = "analyze")]
pub use compare::Diff;
pub use coverage::{Combination, Feature};
#[cfg(feature = "analyze")]
pub use images::ImageComparison;
#[cfg(feature = "wgpu")]
pub use images::Readback;
#[cfg(feature = "capture")]
pub use images::{ColorSpace, Frame, Image, ObjectIds, PixelFormat, RowOrder, SceneGraph};
#[cfg(feature = "cli")]
pub use playtest::{Behaviour, Body, BotAction, BotAdapter, Bots, Expected, Model, RayHit, Turn};
#[cfg(feature = "analyze")]
pub use poses::PoseDiff;
#[cfg(feature = "capture")]
pub use poses::{Joint, Pose, PoseRecorder, Skeleton, Skin, SkinVertex};
#[cfg(feature = "record")]
pub use record::{Extent, Recorder};
#[cfg(feature = "replay")]
pub use recording::Tag;
#[cfg(feature = "replay")]
pub use recording::{Recording, ReplayError};
#[cfg(feature = "replay")]
pub use replay::{Player, Replay, Scrub, Session};
