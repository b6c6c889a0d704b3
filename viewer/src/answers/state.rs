//! The state at a tick: exact from the game, or else that of the last keyframe.

use std::ops::Range;
use std::time::Instant;

use afteraction_core::access::Inspect;
use afteraction_core::registry::BUS_PART;
use afteraction_core::text::describe;
use afteraction_core::{Snapshot, Value};
use afteraction_format::BlockKind;
use afteraction_replayer::Player;
use afteraction_store::{DetailCursor, Recording, ReplayError, TickCursor};
use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Viewer;
use crate::pacing::TIME_SLICE;
use crate::simulator::Panel;
use crate::source::{Source, entries_of};
use crate::tree::{Node, Unfolding};

/// Snapshots that are held at once.
const MAX_BATCH: usize = 256;

#[derive(Deserialize)]
pub(crate) struct StateQuery {
    side: usize,
    tick: u64,
    /// False to see the recording's own keyframes although there is a game.
    simulate: bool,
    #[serde(default)]
    unfolding: Unfolding,
}

#[derive(Default, Serialize)]
pub(crate) struct StateTree {
    /// That of the state shown. None if there is no state yet.
    tick: Option<u64>,
    /// That of the state which changes are marked against.
    before: Option<u64>,
    is_simulated: bool,
    /// Why the game could not give the state.
    problem: Option<String>,
    /// The parts whose recorded hashes this build does not reproduce.
    diverged: Vec<String>,
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Moment {
    now: Option<Snapshot>,
    before: Option<Snapshot>,
    is_simulated: bool,
    problem: Option<String>,
    diverged: Vec<String>,
}

fn diverged_parts(player: &Player) -> std::result::Result<Vec<String>, ReplayError> {
    let recording = player.recording();
    let (mut ticks, mut detail) = (TickCursor::new(recording), DetailCursor::new(recording));
    match afteraction_replayer::parts_unlike_recorded(player.bus(), recording, &mut ticks, &mut detail) {
        Err(ReplayError::Damaged { .. }) => Ok(Vec::new()),
        parts => parts,
    }
}

fn simulate(player: &mut Player, tick: u64) -> std::result::Result<Moment, ReplayError> {
    // The tick before may be lost to damage, although this one is not.
    let has_before = tick > player.recording().start() && player.seek(tick - 1).is_ok();
    let before = has_before.then(|| player.bus().partial_snapshot(|_| true)).transpose()?;
    player.seek(tick)?;
    let (now, diverged) = (Some(player.bus().partial_snapshot(|_| true)?), diverged_parts(player)?);
    Ok(Moment { now, before, is_simulated: true, problem: None, diverged })
}

/// The intact keyframes of some ticks.
pub(crate) fn keyframes<'a>(
    source: &'a Source,
    recording: &'a Recording,
    ticks: Range<u64>,
) -> impl DoubleEndedIterator<Item = Result<Snapshot>> + 'a {
    let entries = entries_of(recording, BlockKind::KEYFRAME)
        .filter(move |entry| ticks.contains(&entry.span.first_tick));
    entries.filter_map(|entry| {
        source.tolerate(entry, recording.snapshot(entry.span.first_tick)).map(Option::flatten).transpose()
    })
}

fn moment(source: &Source, tick: u64, wants_simulation: bool) -> Result<Moment> {
    let recording = source.recording();
    let tick = tick.clamp(recording.start(), recording.end());
    let simulators = source.simulators.as_ref().filter(|_| wants_simulation);
    let problem = match simulators
        .map(|game| game.run(Panel::State, &recording, move |player| simulate(player, tick)))
    {
        Some(Ok(moment)) => return Ok(moment),
        Some(Err(error)) => Some(describe(&*error)),
        None => None,
    };
    let mut latest = keyframes(source, &recording, 0..tick + 1).rev();
    Ok(Moment {
        now: latest.next().transpose()?,
        before: latest.next().transpose()?,
        problem,
        ..Moment::default()
    })
}

/// The game's own parts are the ones that people look for.
pub(crate) fn with_bus_last(mut state: Value) -> Value {
    if let Value::Struct(parts) = &mut state {
        parts.sort_by_key(|(name, _)| **name == *BUS_PART);
    }
    state
}

pub(crate) fn tree(viewer: &Viewer, query: StateQuery) -> Result<StateTree> {
    let Moment { now, before, is_simulated, problem, diverged } =
        moment(viewer.source(query.side)?, query.tick, query.simulate)?;
    let [tick, before_tick] = [&now, &before].map(|snapshot| snapshot.as_ref().map(Snapshot::recorded_tick));
    let in_other =
        |tick: u64| tick.checked_add_signed(viewer.shift_of(query.side ^ 1) - viewer.shift_of(query.side));
    let other = viewer.sources.get(query.side ^ 1).zip(in_other(query.tick));
    let other = other.map(|(other, tick)| moment(other, tick, query.simulate)).transpose()?;
    let other = other
        .and_then(|other| other.now)
        .filter(|other| Some(other.recorded_tick()) == tick.and_then(in_other));
    let value = |snapshot: Option<Snapshot>| snapshot.map(|snapshot| snapshot.to_value(|_| true)).transpose();
    let values = [value(now)?.map(with_bus_last), value(before)?, value(other)?];
    let nodes = query.unfolding.nodes(values.each_ref().map(Option::as_ref), 1);
    Ok(StateTree { tick, before: before_tick, is_simulated, problem, diverged, nodes })
}

/// Some states of a range from its start on, and the tick to go on from. A game gives every `every`th.
pub(crate) fn batch(
    source: &Source,
    panel: Panel,
    ticks: Range<u64>,
    every: u64,
) -> Result<(Vec<Snapshot>, u64)> {
    let (recording, deadline) = (source.recording(), Instant::now() + TIME_SLICE);
    let ticks = ticks.start.max(recording.start())..ticks.end.min(recording.end() + 1);
    let is_full = move |states: &Vec<Snapshot>| {
        !states.is_empty() && (states.len() >= MAX_BATCH || Instant::now() >= deadline)
    };
    let wanted = ticks.clone().step_by(every.max(1) as usize);
    let simulated = source.simulators.as_ref().map(|game| {
        game.run(panel, &recording, move |player| {
            let mut states = Vec::new();
            for tick in wanted {
                match player.seek(tick) {
                    Err(error) if states.is_empty() => return Err(error),
                    Ok(()) if !is_full(&states) => states.push(player.bus().partial_snapshot(|_| true)?),
                    _ => return Ok((states, tick)),
                }
            }
            Ok((states, u64::MAX))
        })
    });
    let (mut states, mut stored) = (Vec::new(), keyframes(source, &recording, ticks.clone()));
    match simulated {
        Some(Ok(batch)) => return Ok(batch),
        // Past a crash or a gap, the game may get on again from the next keyframe.
        Some(Err(_)) => states.extend(stored.next().transpose()?),
        None => {
            while !is_full(&states)
                && let Some(snapshot) = stored.next()
            {
                states.push(snapshot?);
            }
        }
    }
    let next = states.last().map_or(u64::MAX, |last| last.recorded_tick() + 1);
    Ok((states, next))
}
