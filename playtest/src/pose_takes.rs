//! A job's pose captures, which run through all of its ticks.

use std::path::PathBuf;

use afteraction_capture::{Pose, PoseRecorder, Skin};
use afteraction_core::State;
use afteraction_recorder::Recorder;

use crate::error::{CaseError, Result};
use crate::job::{Sink, Taken, Task, What};

pub(crate) type PoseSource = Box<dyn FnMut(&State, &str) -> Option<Pose>>;

struct Take {
    task: Task,
    character: String,
    file: PathBuf,
    recorder: Option<PoseRecorder>,
    /// None until the character has appeared.
    skin: Option<Option<Skin>>,
}

#[derive(Default)]
pub(crate) struct PoseTakes {
    pub source: Option<PoseSource>,
    takes: Vec<Take>,
    taken_at: Option<u64>,
}

impl PoseTakes {
    /// Gives back a task of another kind.
    pub fn adopt(&mut self, task: Task) -> Option<Task> {
        let What::Poses { character, file } = &task.what else { return Some(task) };
        self.takes.push(Take {
            character: character.clone(),
            file: file.clone(),
            task,
            recorder: None,
            skin: None,
        });
        None
    }

    pub fn is_empty(&self) -> bool {
        self.takes.is_empty()
    }

    /// Stores each character's present pose, unless it has been.
    pub fn take(&mut self, state: &State) -> Result<()> {
        if self.is_empty() || self.taken_at.replace(state.tick()) == Some(state.tick()) {
            return Ok(());
        }
        let missing =
            || CaseError::Game("this needs the game's poses; call `CaptureJob::set_poses`".to_owned());
        let source = self.source.as_mut().ok_or_else(missing)?;
        for Take { character, file, recorder, skin, .. } in &mut self.takes {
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
        for Take { task, character, recorder, skin, .. } in self.takes.drain(..) {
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
