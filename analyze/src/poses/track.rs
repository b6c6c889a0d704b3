//! Reads a recording of poses, a tick at a time.

use afteraction_capture::{JOINT_MESSAGE, Joint, SKELETON_MESSAGE, Skeleton, StoredSkeleton};
use afteraction_core::ActorId;
use afteraction_store::{Blocks, RecordedMessages, Recording, ReplayError};
use rustc_hash::FxHashMap;

use super::error::{PoseDiffError, Result};

pub(super) struct Track {
    pub skeleton: Skeleton,
    /// Those of `tick`.
    pub joints: Vec<Joint>,
    /// None after the last pose.
    pub tick: Option<u64>,
    /// From its first pose to the latest.
    pub ticks: std::ops::Range<u64>,
    recording: Recording,
    messages: RecordedMessages,
    index_of: FxHashMap<ActorId, usize>,
    /// The first joint of the next pose.
    ahead: Option<(u64, usize, Joint)>,
    is_given: Vec<bool>,
}

fn invalid(recording: &Recording, problem: String) -> PoseDiffError {
    PoseDiffError::NotPoses { path: recording.path().to_owned(), problem }
}

const SKELETON_FORM: &str =
    "its skeleton is malformed; give each of `joints` a `name`, and its `parent`'s name or null";
const JOINT_FORM: &str =
    "a joint is malformed; give four numbers as `rotation`, and three as `translation` and `scale`";

/// Damage to the file stays what it is.
fn unreadable(recording: &Recording, problem: &str) -> impl FnOnce(ReplayError) -> PoseDiffError {
    move |error| match error {
        ReplayError::Damaged { .. } => error.into(),
        _ => invalid(recording, problem.to_owned()),
    }
}

fn skeleton(recording: &Recording) -> Result<Skeleton> {
    let mut messages = recording.messages(..);
    while let Some(mut message) = messages.next_message()? {
        if message.type_name() == SKELETON_MESSAGE {
            let stored: StoredSkeleton = message.decode().map_err(unreadable(recording, SKELETON_FORM))?;
            return stored.skeleton().map_err(|error| invalid(recording, error.to_string()));
        }
    }
    Err(invalid(recording, "it has no skeleton; give a file that a pose capture wrote".to_owned()))
}

impl Track {
    /// At its first pose.
    pub fn open(recording: &Recording) -> Result<Self> {
        if !recording.is_complete() {
            return Err(invalid(recording, "it was cut short or never closed; record it again".to_owned()));
        }
        let skeleton = skeleton(recording)?;
        let count = skeleton.names().len();
        let mut track = Self {
            skeleton,
            joints: vec![Joint::default(); count],
            tick: None,
            ticks: 0..0,
            recording: recording.clone(),
            messages: recording.messages(..),
            index_of: FxHashMap::default(),
            ahead: None,
            is_given: vec![false; count],
        };
        track.ahead = track.next_joint()?;
        track.advance()?;
        match track.tick {
            Some(tick) => Ok(Self { ticks: tick..tick + 1, ..track }),
            None => Err(invalid(recording, "it has no pose; record at least one".to_owned())),
        }
    }

    fn next_joint(&mut self) -> Result<Option<(u64, usize, Joint)>> {
        while let Some(mut message) = self.messages.next_message()? {
            if message.type_name() != JOINT_MESSAGE {
                continue;
            }
            let envelope = message.envelope();
            let index = envelope.actor.and_then(|actor| {
                self.index_of.get(&actor).copied().or_else(|| {
                    let name = message.name_of(actor)?;
                    let index = self.skeleton.names().iter().position(|known| known == name)?;
                    Some(*self.index_of.entry(actor).or_insert(index))
                })
            });
            let Some(index) = index else {
                let (tick, name) = (envelope.tick, envelope.actor.and_then(|actor| message.name_of(actor)));
                let problem =
                    format!("tick {tick} moves {:?}; add it to the first skeleton", name.unwrap_or_default());
                return Err(invalid(&self.recording, problem));
            };
            return Ok(Some((
                envelope.tick,
                index,
                message.decode().map_err(unreadable(&self.recording, JOINT_FORM))?,
            )));
        }
        Ok(None)
    }

    pub fn advance(&mut self) -> Result<()> {
        self.tick = self.ahead.map(|(tick, ..)| tick);
        self.ticks.end = self.tick.map_or(self.ticks.end, |tick| tick + 1);
        self.is_given.fill(false);
        while let Some((tick, index, joint)) = self.ahead.filter(|&(tick, ..)| Some(tick) == self.tick) {
            if std::mem::replace(&mut self.is_given[index], true) {
                let name = &self.skeleton.names()[index];
                return Err(invalid(
                    &self.recording,
                    format!("tick {tick} has {name:?} twice; give it once"),
                ));
            }
            self.joints[index] = joint;
            self.ahead = self.next_joint()?;
        }
        match self.tick.zip(self.is_given.iter().position(|is_given| !is_given)) {
            Some((tick, index)) => {
                let name = &self.skeleton.names()[index];
                Err(invalid(&self.recording, format!("tick {tick} lacks {name:?}; give every joint or none")))
            }
            None => Ok(()),
        }
    }
}
