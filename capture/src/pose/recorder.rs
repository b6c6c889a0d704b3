//! Stores a pose for each tick, as a log-only recording with an actor for each joint.
//!
//! That needs no second format, and the columns then follow each joint's smooth motion.

use std::time::Duration;

use afteraction_core::access::{Inspect, Rerun};
use afteraction_core::{ActorId, Bus, BusError, Game, State, Step, time};
use afteraction_recorder::{Recorder, RecorderBuilder, RecorderStatus};
use afteraction_store::RecordError;
use serde::{Deserialize, Serialize};

use super::{Joint, Pose, Skeleton};
use crate::error::PoseError;

/// The message, in the tick of the first pose, that holds a [`StoredSkeleton`].
pub const SKELETON_MESSAGE: &str = "skeleton";
/// The message about a joint that holds its [`Joint`].
pub const JOINT_MESSAGE: &str = "joint";

/// A skeleton with its parents by name.
#[derive(Serialize, Deserialize)]
pub struct StoredSkeleton {
    joints: Vec<StoredJoint>,
}

#[derive(Serialize, Deserialize)]
struct StoredJoint {
    name: String,
    parent: Option<String>,
}

impl StoredSkeleton {
    /// Checks it.
    pub fn skeleton(&self) -> Result<Skeleton, PoseError> {
        let index =
            |name: &String| self.joints.iter().position(|joint| joint.name == *name).unwrap_or(usize::MAX);
        let joints = self.joints.iter().take(super::MAX_JOINTS + 1);
        Skeleton::new(joints.map(|joint| (&joint.name, joint.parent.as_ref().map(index))))
    }
}

#[derive(Serialize, Deserialize)]
struct JointActor;

/// Records one character's poses, for comparing with `PoseDiff`.
///
/// The file also holds the fingerprints of the game's assets, which tell changed data from changed code.
pub struct PoseRecorder {
    bus: Bus,
    recorder: Recorder,
    /// Known from the first pose on.
    joints: Option<(Skeleton, Vec<ActorId>)>,
}

fn failed(error: BusError) -> PoseError {
    RecordError::from(error).into()
}

impl PoseRecorder {
    /// Begins at the game's present tick, with its tick length and assets.
    pub fn new(output: RecorderBuilder, game: &State) -> Result<Self, PoseError> {
        let (step, assets) = (game.step_length(), game.assets().cloned().collect::<Vec<_>>());
        let log = Game::new("poses", "1", move |_: &(), log| {
            log.log_only()
                .step(step)
                .message::<StoredSkeleton>(SKELETON_MESSAGE)
                .message::<Joint>(JOINT_MESSAGE);
            log.actor::<JointActor>("joint");
            assets
                .iter()
                .for_each(|asset| _ = log.asset_with_fingerprint(&asset.name, (), asset.fingerprint));
        });
        let mut bus = log.start(0).map_err(failed)?;
        let mut start = bus.keyframe().map_err(failed)?;
        (start.tick, start.elapsed_ns) = (game.recorded_tick(), time::nanos(game.recorded_time()));
        bus.restore_keyframe(&start, false).map_err(failed)?;
        let recorder = output.keyframe_every(0).hash_every(0).ignore_type("aa.tick").attach(&mut bus)?;
        Ok(Self { bus, recorder, joints: None })
    }

    /// Stores the pose of the game's present tick, or none while the character does not exist. Ticks
    /// that were passed over have none.
    ///
    /// # Errors
    /// If the skeleton is not that of the first pose, or the tick has been stored already.
    pub fn push(&mut self, game: &State, pose: Option<&Pose>) -> Result<(), PoseError> {
        if game.recorded_tick() < self.bus.tick() {
            let tick = game.recorded_tick();
            return Err(PoseError::Invalid(format!(
                "tick {tick} has passed; give one pose a tick, in order"
            )));
        }
        while self.bus.tick() < game.recorded_tick() {
            self.end_tick(game)?;
        }
        pose.map_or(Ok(()), |pose| self.publish(pose))?;
        self.end_tick(game)
    }

    /// A variable step's length is known only afterwards, so each tick gets that of the one before.
    fn end_tick(&mut self, game: &State) -> Result<(), PoseError> {
        let length: Duration = game.recorded_time().saturating_sub(self.bus.time());
        if game.step_length() == Step::Variable { self.bus.step_by(length) } else { self.bus.step() }
            .map_err(failed)
    }

    fn publish(&mut self, pose: &Pose) -> Result<(), PoseError> {
        let (Self { bus, joints, .. }, names) = (self, pose.skeleton.names());
        if joints.as_ref().is_some_and(|(skeleton, _)| *skeleton != pose.skeleton) {
            let tick = bus.tick();
            return Err(PoseError::Invalid(format!(
                "the skeleton changes in tick {tick}; record each by itself"
            )));
        }
        bus.edit(|ctx| {
            let (_, actors) = joints.get_or_insert_with(|| {
                let stored = names.iter().zip(pose.skeleton.parents()).map(|(name, parent)| StoredJoint {
                    name: name.clone(),
                    parent: parent.map(|parent| names[parent].clone()),
                });
                ctx.send(StoredSkeleton { joints: stored.collect() });
                (pose.skeleton.clone(), names.iter().map(|name| ctx.spawn_named(name, JointActor)).collect())
            });
            actors.iter().zip(&pose.joints).for_each(|(&actor, &joint)| ctx.send_about(actor, joint));
        })
        .map_err(failed)
    }

    /// Closes the file.
    pub fn finish(self) -> Result<RecorderStatus, PoseError> {
        Ok(self.recorder.finish(&self.bus)?)
    }
}

impl std::fmt::Debug for PoseRecorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("PoseRecorder").field(&self.recorder.status()).finish()
    }
}
