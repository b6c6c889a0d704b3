#![cfg_attr(feature = "replay", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "replay"), doc = "A flight recorder for games and simulators.")]

pub mod adapter;
pub mod bus;
#[cfg(feature = "cli")]
pub mod cases;
#[cfg(feature = "launch")]
pub mod cli;
#[cfg(feature = "replay")]
pub mod compare;
pub mod coverage;
#[cfg(feature = "cli")]
pub mod exchange;
#[cfg(any(feature = "cli", feature = "s3", feature = "upload"))]
pub mod fleet;
#[cfg(feature = "capture")]
pub mod images;
pub mod keys;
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
    ActorId, Builder, Bus, BusError, Buttons, Control, Ctx, Despawned, Game, Keys, Observed, Observer, Pen,
    Rng, StableMap, State, Step, Tick, Timer, Value,
};
#[cfg(feature = "cli")]
pub use cases::run_cases_as_tests;
#[cfg(feature = "cli")]
pub use cases::{Capture, CaptureJob, ShotRequest};
#[cfg(feature = "launch")]
pub use cli::{Launch, exit, finish_play, launch};
#[cfg(feature = "cli")]
pub use cli::{Launcher, run_any_command};
#[cfg(feature = "analyze")]
pub use compare::Diff;
#[cfg(feature = "replay")]
pub use compare::Rules;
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

/// Has the code in the manual compiled.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    #[doc = include_str!("../docs/tutorial.md")]
    mod tutorial {}
    #[doc = include_str!("../docs/crash.md")]
    mod crash {}
    #[doc = include_str!("../docs/asking.md")]
    mod asking {}
    #[doc = include_str!("../docs/library.md")]
    mod library {}
    #[doc = include_str!("../docs/drawing.md")]
    mod drawing {}
    #[doc = include_str!("../docs/bus.md")]
    mod bus {}
    #[doc = include_str!("../docs/recording.md")]
    mod recording {}
    #[doc = include_str!("../docs/sharing.md")]
    mod sharing {}
    #[doc = include_str!("../docs/replaying.md")]
    mod replaying {}
    #[doc = include_str!("../docs/comparing.md")]
    mod comparing {}
    #[doc = include_str!("../docs/commands.md")]
    mod commands {}
    #[doc = include_str!("../docs/testing.md")]
    mod testing {}
    #[doc = include_str!("../docs/animation.md")]
    mod animation {}
    #[doc = include_str!("../docs/coverage.md")]
    mod coverage {}
    #[doc = include_str!("../docs/bots.md")]
    mod bots {}
    #[doc = include_str!("../docs/web.md")]
    mod web {}
    #[doc = include_str!("../docs/triage.md")]
    mod triage {}
    #[cfg(feature = "upload")]
    #[doc = include_str!("../docs/uploading.md")]
    mod uploading {}
}
