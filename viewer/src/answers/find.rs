//! The stretches of ticks in which the state meets some conditions.

use std::ops::ControlFlow;

use afteraction_compare::{Conditions, branches};
use afteraction_core::text::{below, describe, join};
use afteraction_core::value::ValueTools;
use afteraction_core::{PartKind, Snapshot, Value};
use afteraction_replayer::{Match, Replay};
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::state;
use crate::Viewer;
use crate::pacing::lock;
use crate::source::Source;
use crate::tasks::Task;

const MAX_LISTED: usize = 5000;
const LISTED_VALUES: usize = 3;
const REPORT_EVERY_TICKS: u64 = 256;
const ONLY_KEYFRAMES: &str = "only the keyframes were searched; `view` from the game searches every tick";

#[derive(Clone, Serialize)]
struct Stretch {
    tick: u64,
    /// The first later tick whose state does not meet them.
    until: Option<u64>,
    /// Some of the values that meet them.
    text: String,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Search {
    matches: Vec<Stretch>,
    /// Of all matches, listed or not.
    count: usize,
    /// From 0 to 1.
    progress: f64,
    is_done: bool,
    /// Whether nothing is known of the ticks between keyframes.
    is_sampled: bool,
    remarks: Vec<String>,
    problem: Option<String>,
}

fn values_text<'v>(values: impl Iterator<Item = (&'v String, &'v Value)>) -> String {
    let texts = values.take(LISTED_VALUES).map(|(path, value)| format!("{path} = {}", value.brief()));
    texts.collect::<Vec<_>>().join(", ")
}

impl Search {
    fn list(&mut self, matches: &[Match]) {
        let stretch = |found: &Match| Stretch {
            tick: found.tick,
            until: found.until,
            text: values_text(found.values.iter().map(|branch| (&branch.path, &branch.value))),
        };
        // The last one may have ended since.
        self.matches.pop();
        self.matches.extend(matches.iter().take(MAX_LISTED).skip(self.matches.len()).map(stretch));
        self.count = matches.len();
    }
}

fn share_of(source: &Source) -> impl Fn(u64) -> f64 {
    let recording = source.recording();
    let (start, end) = (recording.start(), recording.end());
    move |tick| tick.saturating_sub(start) as f64 / (end - start + 1) as f64
}

/// Each of these returns whether it got to the end.
fn simulate(source: &Source, replay: &Replay, conditions: &Conditions, task: &Task<Search>) -> Result<bool> {
    let share_of = share_of(source);
    let mut is_given_up = false;
    let found = replay.find_while(conditions, .., |tick, matches| {
        if tick.is_multiple_of(REPORT_EVERY_TICKS) {
            let mut search = lock(&task.outcome);
            search.list(matches);
            search.progress = share_of(tick);
            is_given_up = !task.is_wanted();
        }
        if is_given_up { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if is_given_up {
        return Ok(false);
    }
    let found = found?;
    let mut search = lock(&task.outcome);
    search.list(&found.matches);
    search.remarks = found.caveats.lines();
    Ok(true)
}

/// As in `find`, the path of an actor type may leave out the actor, and then means each.
fn spell(snapshot: &Snapshot, state: &Value, path: &str) -> String {
    let mut actor_types = snapshot.parts().filter(|(_, kind)| *kind == PartKind::Actors);
    match actor_types.find_map(|(name, _)| Some((name, below(path, name)?))) {
        Some((name, rest)) if branches(state, path).is_empty() => join(&join(name, "*"), rest),
        _ => path.to_owned(),
    }
}

fn search_keyframes(source: &Source, conditions: &Conditions, task: &Task<Search>) -> Result<bool> {
    let recording = source.recording();
    let share_of = share_of(source);
    let mut unseen: Vec<_> = conditions.iter().collect();
    let mut holds = false;
    for snapshot in state::keyframes(source, &recording, 0..u64::MAX) {
        if !task.is_wanted() {
            return Ok(false);
        }
        let snapshot = snapshot?;
        let tick = snapshot.recorded_tick();
        let state = snapshot.to_value(|part| conditions.iter().any(|it| it.path.starts_with(part)))?;
        unseen.retain(|it| {
            !branches(&state, &spell(&snapshot, &state, &it.path)).iter().any(|(_, at)| it.fits(at))
        });
        let paths: Vec<_> =
            conditions.iter().map(|condition| spell(&snapshot, &state, &condition.path)).collect();
        let witnesses = conditions.witnesses_at(paths.iter().map(String::as_str), &state);
        let search = &mut *lock(&task.outcome);
        match (std::mem::replace(&mut holds, witnesses.is_some()), witnesses) {
            (false, Some(values)) => {
                let text = values_text(values.iter().map(|(path, value)| (path, *value)));
                search.count += 1;
                search.matches.extend((search.count <= MAX_LISTED).then_some(Stretch {
                    tick,
                    until: None,
                    text,
                }));
            }
            (true, None) => {
                search.matches.last_mut().into_iter().for_each(|last| _ = last.until.get_or_insert(tick))
            }
            _ => {}
        }
        search.progress = share_of(tick);
    }
    if let Some(condition) = unseen.first() {
        bail!(
            "no keyframe has anything at {:?} that could meet its condition; check the path",
            condition.path
        );
    }
    lock(&task.outcome).remarks = vec![ONLY_KEYFRAMES.to_owned()];
    Ok(true)
}

#[derive(Deserialize)]
pub(crate) struct FindQuery {
    side: usize,
    conditions: String,
}

/// What has been found so far. The search goes on while this is asked again.
pub(crate) fn search(viewer: &Viewer, query: FindQuery) -> Result<Search> {
    let source = viewer.source(query.side)?;
    let conditions: Conditions = query.conditions.parse()?;
    let recording = source.recording();
    let name = format!("{} {}", recording.end(), query.conditions);
    let own_source = source.clone();
    let work = move |task: &Task<Search>| {
        *lock(&task.outcome) = Search { is_sampled: own_source.simulators.is_none(), ..Search::default() };
        let ended = match &own_source.simulators {
            Some(game) => simulate(&own_source, &game.replay(&recording), &conditions, task),
            None => search_keyframes(&own_source, &conditions, task),
        };
        let mut search = lock(&task.outcome);
        search.is_done = !matches!(ended, Ok(false));
        search.problem = ended.err().map(|error| describe(&*error));
    };
    let task = source.searches.pursue(name, |search| search.is_done, work);
    Ok(lock(&task.outcome).clone())
}
