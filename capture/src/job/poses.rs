//! A job's pose captures, which run through all of its ticks.

use std::path::PathBuf;

use afteraction_core::State;
use afteraction_recorder::Recorder;

use super::error::{JobError, Result};
use super::task::{Sink, Taken, Task, What};
use crate::{Pose, PoseRecorder, Skin};

pub(crate) type PoseSource = Box<dyn FnMut(&State, &str) -> Option<Pose>>;

struct PoseCapture {
    task: Task,
    character: String,
    file: PathBuf,
    recorder: Option<PoseRecorder>,
    /// None until the character has appeared.
    skin: Option<Option<Skin>>,
}

#[derive(Default)]
pub(crate) struct PoseCaptures {
    pub source: Option<PoseSource>,
    captures: Vec<PoseCapture>,
    taken_at: Option<u64>,
}

impl PoseCaptures {
    /// Gives back a task of another kind.
    pub fn adopt(&mut self, task: Task) -> Option<Task> {
        let What::Poses { character, file } = &task.what else { return Some(task) };
        self.captures.push(PoseCapture {
            character: character.clone(),
            file: file.clone(),
            task,
            recorder: None,
            skin: None,
        });
        None
    }

    pub fn is_empty(&self) -> bool {
        self.captures.is_empty()
    }

    /// Stores each character's present pose, unless it has been.
    pub fn take(&mut self, state: &State) -> Result<()> {
        if self.is_empty() || self.taken_at.replace(state.recorded_tick()) == Some(state.recorded_tick()) {
            return Ok(());
        }
        let missing =
            || JobError::Game("this needs the game's poses; call `CaptureJob::set_poses`".to_owned());
        let source = self.source.as_mut().ok_or_else(missing)?;
        for PoseCapture { character, file, recorder, skin, .. } in &mut self.captures {
            let recorder = match recorder {
                Some(recorder) => recorder,
                None => recorder.insert(PoseRecorder::new(Recorder::to_file(file).threadless(), state)?),
            };
            let pose = source(state, character);
            recorder.push(state, pose.as_ref())?;
            *skin = pose.map(|pose| pose.skin().cloned()).or(skin.take());
        }
        Ok(())
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) -> Result<()> {
        for PoseCapture { task, character, recorder, skin, .. } in self.captures.drain(..) {
            recorder.map(PoseRecorder::finish).transpose()?;
            let never = || {
                Taken::Missed(format!(
                    "the game never had a pose for {character:?}; give its name as `character`"
                ))
            };
            sink.take(&task, skin.map_or_else(never, Taken::Poses))?;
        }
        Ok(())
    }
}
