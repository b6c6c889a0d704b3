//! What a job is asked to take, and where it goes.

use std::time::Duration;

use afteraction_core::Value;
use afteraction_core::events::Covered;
use afteraction_replayer::Player;

use super::error::Result;
use super::rig_spec::RigSpec;
use crate::{Image, ObjectIds, Skin};

/// Something to do at a tick.
pub struct Task {
    /// When.
    pub tick: u64,
    /// What its files are called.
    pub name: String,
    /// The index of the capture or assertion in its case.
    pub spec: usize,
    /// What.
    pub what: What,
}

/// What a task takes.
#[allow(missing_docs, reason = "the fields are a case's keys")]
pub enum What {
    Picture { rig: Option<RigSpec>, object_ids: bool },
    Data { kind: String, tolerance: f64 },
    Poses { character: String, file: std::path::PathBuf },
    Assertion,
}

/// One answered request.
pub struct Picture {
    /// Which of a rig's views it is, for its file's name.
    pub view: Option<String>,
    /// The picture.
    pub image: Image,
    /// Its object ids.
    pub objects: Option<ObjectIds>,
    /// How long the game took to answer.
    pub took: Duration,
}

/// What a task gave.
pub enum Taken<'a> {
    /// A picture, and the name of the renderer.
    Picture(Picture, &'a str),
    /// A value, and how to compare one with its reference.
    Data(Value, &'a dyn Fn(&Value, &Value) -> Vec<String>),
    /// The poses are in the task's file, and this is their skin.
    Poses(Option<Skin>),
    /// Nothing, for this reason, which fails a case.
    Missed(String),
}

/// Where a job's captures go.
pub trait Sink {
    /// Takes one.
    fn take(&mut self, task: &Task, taken: Taken<'_>) -> Result<()>;
    /// Every task has been done.
    fn finish(&mut self) -> Result<()>;
    /// Takes where each feature combination was first seen, just before the finish.
    fn take_combinations(&mut self, _seen: Vec<Covered>) -> Result<()> {
        Ok(())
    }
    /// For a job that begins without tasks: waits for the next, and moves the player to its tick.
    fn next_task(&mut self, _player: &mut Player) -> Option<Task> {
        None
    }
    /// Whether it has such tasks to give.
    fn asks_for_pictures(&self) -> bool {
        false
    }
}
