#![cfg_attr(feature = "replay", doc = include_str!("../README.md"))]
#![cfg_attr(not(feature = "replay"), doc = "A flight recorder for games and simulators.")]

#[cfg(feature = "analyze")]
pub use afteraction_analyze::{
    Coverage, Diff, Gate, ImageComparison, ImageVerdict, JointDeviation, JointDifference, JointTolerance,
    Metrics, PoseDiff, PoseDiffError, PoseMoment, PoseReport, Region, SeenCombination,
};
#[cfg(feature = "wgpu")]
pub use afteraction_capture::Readback;
#[cfg(feature = "capture")]
pub use afteraction_capture::{
    Camera, ColorSpace, Frame, Half, Image, ImageError, Joint, ObjectIds, PixelFormat, Pose, PoseError,
    PoseRecorder, Rig, RowOrder, SceneGraph, SceneNode, Skeleton, Skin, SkinVertex, Solid,
};
#[cfg(feature = "cli")]
pub use afteraction_cli::{Launch, Launcher, exit, finish_play, launch};
#[cfg(feature = "replay")]
pub use afteraction_compare::{
    Cause, Outcome, Rules, RulesError, Shift, Shortfall, ShortfallKind, TypeChange,
};
#[cfg(feature = "analyze")]
pub use afteraction_compare::{ContextChange, DiffReport, Difference, DifferenceKind, Tally};
pub use afteraction_core::value::hash as fingerprint;
pub use afteraction_core::{
    ActorBuilder, ActorId, AssetLoaded, Builder, Bus, BusError, Buttons, Combination, ComponentBuilder,
    Control, Ctx, Data, Despawned, Envelope, Feature, FieldDifference, Game, InputSender, Keys, Mode,
    Observed, ObservedMessage, Observer, ParseActorIdError, ParseTestedError, PartKind, Polled, Rejected,
    Rng, Saved, Sender, Snapshot, Spawned, StableKey, StableMap, State, Step, TestedCombinations, Tick,
    Timer, Value, ValueError,
};
pub use afteraction_format::{Crash, FormatError, RecordingId, Tag};
#[cfg(feature = "cli")]
pub use afteraction_playtest::{
    Behaviour, Body, BotAction, BotAdapter, Bots, Capture, CaptureJob, Expected, Model, RayHit, ShotRequest,
    Turn, run_cases_as_tests,
};
#[cfg(feature = "record")]
pub use afteraction_recorder::{Extent, Recorder, RecorderBuilder, RecorderStatus};
#[cfg(feature = "replay")]
pub use afteraction_replayer::{
    Checkup, Diagnosis, Divergence, Evidence, EvidenceKind, Finding, Player, Replay, Scrub, Session, Verdict,
};
#[cfg(feature = "record")]
pub use afteraction_store::RecordError;
#[cfg(feature = "replay")]
pub use afteraction_store::{
    Loss, Note, Position, RecordedMessage, RecordedMessages, Recording, Recovery, ReplayError,
};
