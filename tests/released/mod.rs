//! The programs of the released manual, as they were released. A failure here is a broken promise, so never edit them.

mod actors;
mod inputs_only;
mod log_only;
mod readme;
mod saved_state;
mod snippets;

/// The names that it shows at the root.
#[allow(unused_imports, reason = "they only have to be there")]
use afteraction::{
    ActorId, Behaviour, Body, BotAction, BotAdapter, Bots, Builder, Bus, BusError, Buttons, Capture,
    CaptureJob, ColorSpace, Combination, Control, Ctx, Despawned, Diff, Expected, Extent, Feature, Frame,
    Game, Image, ImageComparison, Joint, Keys, Launch, Launcher, Model, ObjectIds, Observed, Observer,
    PixelFormat, Player, Pose, PoseDiff, PoseRecorder, RayHit, Recorder, Recording, Replay, ReplayError,
    Rng, RowOrder, SceneGraph, Scrub, Session, ShotRequest, Skeleton, Skin, SkinVertex, StableMap, State,
    Step, Tag, Tick, Timer, Turn, Value, exit, fingerprint, finish_play, launch, run_cases_as_tests,
};
#[cfg(feature = "wgpu")]
#[allow(unused_imports, reason = "it only has to be there")]
use afteraction::Readback;
