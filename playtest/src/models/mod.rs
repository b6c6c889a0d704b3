//! Tests that are generated from a model, run against the game, and shrunk when they fail.

mod export;
mod graph;
mod model;
mod trial;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use afteraction_cases::claim_folder;
use afteraction_core::Rng;
use afteraction_core::access::Rerun;
use afteraction_core::text::printable;
use afteraction_recorder::{Recorder, RecorderBuilder};
use afteraction_replayer::Replay;
use afteraction_store::file_name;
use graph::{Graph, Test};
pub use model::{Expected, Model};
use serde::Serialize;
use trial::{Failure, Trial, action_text, recorded_actions};

use crate::error::{PlaytestError, Result};
use crate::minimize::Minimized;
use crate::runner::{Runner, RunnerPool};

const MAX_SHRUNK: usize = 10;

/// Which tests to generate, and where their files go.
pub struct ModelRun<'a> {
    /// In place of the model's own.
    pub depth: Option<usize>,
    /// How many random walks of how many actions, in place of the suite that takes every transition.
    pub walks: Option<(usize, usize)>,
    /// That of the walks.
    pub seed: u64,
    /// For the recordings of failures.
    pub out: &'a Path,
    /// For the tests as ordinary cases.
    pub cases: Option<&'a Path>,
}

#[derive(Serialize)]
struct Shrunk {
    failure: String,
    actions: Vec<serde_json::Value>,
    recording: String,
}

/// How a model's tests came out.
#[derive(Serialize)]
pub struct ModelReport {
    name: String,
    depth: usize,
    /// Whether the model has no state beyond the depth.
    whole: bool,
    states: usize,
    states_covered: usize,
    transitions: usize,
    transitions_covered: usize,
    /// How many tests passed.
    pub passed: usize,
    /// How many did not.
    pub failed: usize,
    /// One for each way of failing.
    failures: Vec<Shrunk>,
}

/// A model with its name, whatever its types.
pub trait AnyModel: Send + Sync {
    /// The name that it was registered with.
    fn name(&self) -> &str;

    /// Generates tests and runs them.
    fn test(&self, pool: &RunnerPool<'_>, run: &ModelRun<'_>) -> Result<ModelReport>;

    /// Shrinks a recording of its actions. There is nothing if the recording is not one, or they pass.
    fn minimize(&self, replay: &Replay, output: &dyn Fn() -> RecorderBuilder) -> Result<Option<Minimized>>;
}

fn picked<'a, A>(actions: &'a [A], test: &Test) -> Vec<&'a A> {
    test.iter().map(|&index| &actions[index]).collect()
}

/// The states and transitions in which the game agreed with the model.
fn coverage(graph: &Graph, tests: &[Test], failures: &[Option<Failure>]) -> (usize, usize) {
    let passed = |(test, failure): (&'_ Test, &Option<Failure>)| {
        failure.as_ref().map_or(test.len(), |failure| failure.taken.saturating_sub(1))
    };
    let taken: BTreeSet<_> =
        tests.iter().zip(failures).flat_map(|run| graph.trace(&run.0[..passed(run)])).collect();
    (taken.iter().flat_map(|&(from, _, to)| [from, to]).collect::<BTreeSet<_>>().len(), taken.len())
}

/// A model with the name that its reports and recordings carry.
pub struct NamedModel<M> {
    /// The name.
    pub name: String,
    /// The model.
    pub model: M,
}

impl<M: Model> AnyModel for NamedModel<M> {
    fn name(&self) -> &str {
        &self.name
    }

    fn test(&self, pool: &RunnerPool<'_>, run: &ModelRun<'_>) -> Result<ModelReport> {
        let Self { name, model } = self;
        let actions = model.actions();
        let depth = run.depth.unwrap_or(model.depth());
        let graph = Graph::explore(model, &actions, depth)?;
        let rng = &mut Rng::new(run.seed, name);
        let tests = match run.walks {
            Some((count, steps)) => (0..count).map(|_| graph::walk(model, &actions, steps, rng)).collect(),
            None => graph.suite(),
        };
        if graph.transitions() == 0 || model.expect(&model.start()).is_empty() {
            return Err(PlaytestError::Game(format!(
                "the model {name:?} would test nothing; allow an action, and expect something, at its start"
            )));
        }
        let failures = pool.map(tests.len(), |runner, index| {
            Trial { name, model, runner }.run(&picked(&actions, &tests[index]))
        })?;

        let mut distinct: Vec<(&Test, &Failure)> = Vec::new();
        let mut failed: Vec<_> = tests
            .iter()
            .zip(&failures)
            .filter_map(|(test, failure)| Some((test, failure.as_ref()?)))
            .collect();
        failed.sort_by_key(|(_, failure)| failure.taken);
        for &(test, failure) in &failed {
            if distinct.len() < MAX_SHRUNK && distinct.iter().all(|(_, known)| known.way != failure.way) {
                distinct.push((test, failure));
            }
        }
        // Recordings of failures that have since been fixed go too.
        let is_needed = !distinct.is_empty() || run.out.join(file_name(name)).exists();
        let folder =
            is_needed.then(|| claim_folder(run.out, &file_name(name), &[])).transpose()?.unwrap_or_default();
        let shrunk = pool.map(distinct.len(), |runner, index| {
            let ((test, failure), path) = (distinct[index], folder.join(format!("{}.aarec", index + 1)));
            let (shortest, failure) = Trial { name, model, runner }.record_shortest(
                &picked(&actions, test),
                failure,
                Recorder::to_file(&path),
            )?;
            let actions = shortest.iter().map(|action| Ok(action_text(action)?.parse().unwrap_or_default()));
            Ok(Shrunk {
                failure,
                actions: actions.collect::<Result<_>>()?,
                recording: path.to_string_lossy().into_owned(),
            })
        })?;
        if let Some(cases) = run.cases {
            let (folder, digits) =
                (claim_folder(cases, &file_name(name), &[])?, tests.len().to_string().len());
            pool.map(tests.len(), |runner, index| {
                let case = folder.join(format!("{:0digits$}", index + 1));
                export::write_case(
                    &mut Trial { name, model, runner },
                    &picked(&actions, &tests[index]),
                    &case,
                )
            })?;
        }
        let (states_covered, transitions_covered) = coverage(&graph, &tests, &failures);
        Ok(ModelReport {
            name: name.clone(),
            depth,
            whole: graph.is_whole,
            states: graph.states(),
            states_covered,
            transitions: graph.transitions(),
            transitions_covered,
            passed: tests.len() - failed.len(),
            failed: failed.len(),
            failures: shrunk,
        })
    }

    fn minimize(&self, replay: &Replay, output: &dyn Fn() -> RecorderBuilder) -> Result<Option<Minimized>> {
        let Self { name, model } = self;
        let recording = replay.recording();
        let texts = recorded_actions(name, recording);
        if texts.is_empty() {
            return Ok(None);
        }
        let read = |text: &str| {
            serde_json::from_str(text).map_err(|error| {
                PlaytestError::Game(format!(
                    "{text} is no longer an action of {name:?}: {error}; run `model` again"
                ))
            })
        };
        let actions: Vec<M::Action> = texts.into_iter().map(read).collect::<Result<_>>()?;
        let actions = Vec::from_iter(&actions);
        let runner = &mut Runner::new(afteraction_replayer::first_bus(replay)?)?;
        runner.bus.set_mode(afteraction_core::Mode::Live);
        let mut trial = Trial { name, model, runner };
        let Some(failure) = trial.run(&actions)? else { return Ok(None) };
        let (shortest, failure) =
            trial.record_shortest(&actions, &failure, output().parent(recording.id(), recording.start()))?;
        Ok(Some(Minimized {
            failure,
            inputs: shortest.len(),
            ticks: shortest.iter().map(|action| u64::from(model.ticks(action).max(1))).sum(),
            inputs_before: actions.len(),
            ticks_before: recording.end() - recording.start(),
            ticks_run: trial.runner.ticks_run,
            complete: true,
        }))
    }
}

impl fmt::Display for ModelReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { depth, states, states_covered, transitions, transitions_covered, passed, failed, .. } =
            self;
        let bound = if self.whole { "in all".to_owned() } else { format!("within {depth} actions") };
        writeln!(f, "{}: {passed} passed, {failed} failed", printable(&self.name))?;
        writeln!(
            f,
            "  covered {states_covered} of {states} states and {transitions_covered} of {transitions} transitions {bound}"
        )?;
        for Shrunk { failure, actions, recording } in &self.failures {
            writeln!(f, "  {}", printable(failure))?;
            actions
                .iter()
                .try_for_each(|action| writeln!(f, "    after {}", printable(&action.to_string())))?;
            writeln!(f, "    recorded in {recording:?}")?;
        }
        Ok(())
    }
}
