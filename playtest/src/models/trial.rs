//! Takes some actions in the model and in the game, and compares the two after each.

use afteraction_core::access::Inspect;
use afteraction_recorder::{Recorder, RecorderBuilder};
use afteraction_store::{Recording, crash_text};

use super::model::Model;
use crate::error::{PlaytestError, Result};
use crate::minimize::shrink;
use crate::runner::Runner;
use crate::signature::Signature;

/// What makes two failures the same one.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Way {
    /// With the path that was wrong.
    Mismatch(String),
    Crash(Signature),
}

pub(super) struct Failure {
    /// How many actions were taken.
    pub taken: usize,
    pub way: Way,
    pub text: String,
}

pub(super) struct Trial<'a, M> {
    pub name: &'a str,
    pub model: &'a M,
    pub runner: &'a mut Runner,
}

/// A recording keeps each action as a tag, with its JSON as the description.
fn tag_name(model: &str, number: usize) -> String {
    format!("{model}-action-{number}")
}

/// The JSON of a model's actions in a recording.
pub(super) fn recorded_actions<'r>(model: &str, recording: &'r Recording) -> Vec<&'r str> {
    let mut tags = recording.tags().iter();
    (1..)
        .map_while(|number| Some(&*tags.find(|tag| tag.name == tag_name(model, number))?.description))
        .collect()
}

pub(super) fn action_text(action: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(action)
        .map_err(|error| PlaytestError::Game(format!("a model's action must have a JSON form: {error}")))
}

impl<M: Model> Trial<'_, M> {
    fn mismatch(&self, state: &M::State) -> Result<Option<(Way, String)>> {
        let expectations = self.model.expect(state);
        let is_wanted = |part: &str| expectations.iter().any(|expected| expected.path.starts_with(part));
        let game = self.runner.bus.partial_snapshot(is_wanted)?.to_value(is_wanted)?;
        Ok(expectations
            .into_iter()
            .find_map(|expected| expected.complaint(&game).map(|text| (Way::Mismatch(expected.path), text))))
    }

    /// Takes one action in the game alone, and returns how the game died, if it did.
    pub fn perform(&mut self, action: &M::Action) -> Result<Option<(Way, String)>> {
        self.model.perform(&self.runner.bus, action)?;
        for _ in 0..self.model.ticks(action).max(1) {
            if let Some(crash) = self.runner.step()? {
                return Ok(Some((Way::Crash(Signature::of(&crash)), crash_text(&crash))));
            }
        }
        Ok(None)
    }

    /// Actions that the model does not allow prove nothing, so they end the run without a failure.
    fn compare(&mut self, actions: &[&M::Action], recorder: Option<&Recorder>) -> Result<Option<Failure>> {
        let (mut state, mut taken) = (self.model.start(), 0);
        let mut problem = self.mismatch(&state)?;
        while problem.is_none()
            && let Some(action) = actions.get(taken).filter(|action| self.model.allows(&state, action))
        {
            taken += 1;
            if let Some(recorder) = recorder {
                recorder.tag(&self.runner.bus, &tag_name(self.name, taken), &action_text(action)?)?;
            }
            self.model.apply(&mut state, action);
            problem = self.perform(action)?.map_or_else(|| self.mismatch(&state), |death| Ok(Some(death)))?;
        }
        Ok(problem.map(|(way, text)| Failure { taken, way, text }))
    }

    pub fn run(&mut self, actions: &[&M::Action]) -> Result<Option<Failure>> {
        self.runner.reset()?;
        self.compare(actions, None)
    }

    /// Records the fewest of some failing actions that fail in the same way, and returns them with how they fail.
    pub fn record_shortest<'x>(
        &mut self,
        actions: &[&'x M::Action],
        failure: &Failure,
        output: RecorderBuilder,
    ) -> Result<(Vec<&'x M::Action>, String)> {
        let fails = |kept: &[&M::Action]| {
            Ok(self.run(kept)?.filter(|again| again.way == failure.way).map(|again| again.taken))
        };
        let shortest = shrink(actions[..failure.taken].to_vec(), fails)?;
        self.runner.reset()?;
        let recorder = output.attach(&mut self.runner.bus)?;
        let again = self.compare(&shortest, Some(&recorder))?;
        let has_crashed = again.as_ref().is_some_and(|again| matches!(again.way, Way::Crash(_)));
        let text = again
            .map_or(format!("{}, but not every time; run `check` on the recording", failure.text), |again| {
                again.text
            });
        if !has_crashed {
            recorder.tag(&self.runner.bus, "mismatch", &text)?;
        }
        self.runner.finish(recorder, has_crashed)?;
        Ok((shortest, text))
    }
}
