//! Tells who wrote a value.
//!
//! A quick pass finds the ticks that changed it. Only those are run again with a look around every handler, and
//! under a recorder, from which the causes are read. So they are this build's, whatever the old file left out.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};

use afteraction_compare::{Cause, SPAWN_SEARCH_TICKS, chain_from, sender_label};
use afteraction_core::access::{HandlerCall, Rerun};
use afteraction_core::{ActorId, Sender, State, Value};
use afteraction_recorder::Recorder;
use afteraction_store::{Position, Recording, ReplayError, TickCursor};

use super::walk::{Caveats, Walker};
use super::watch::{Follower, Step};
use crate::{Replay, Result};

/// The first stretch that is searched. Each earlier one is twice as long, since a game without keyframes runs from its start for each.
const FIRST_STRETCH: u64 = 600;

/// What [`Replay::why`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct History {
    /// The latest first.
    pub changes: Vec<Change>,
    /// Whether the limit may have left out earlier ones.
    pub has_more: bool,
    /// What is to be known of the run.
    pub caveats: Caveats,
}

/// One write of a value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The tick whose run changed it. The state at the next tick is the first to show it.
    pub tick: u64,
    /// Its whole path.
    pub path: String,
    /// None if nothing stood there.
    pub before: Option<Value>,
    /// None if nothing stands there any more.
    pub after: Option<Value>,
    /// None where the bus did it: by a polled input, a despawn, a component's waking, or a loaded state.
    pub handler: Option<Handler>,
    /// Whether the game loaded a saved state.
    pub is_restore: bool,
    /// The message that was being handled.
    pub message: Option<Cause>,
    /// What led to that message, the nearest first.
    pub causes: Vec<Cause>,
}

/// A handler of the game's.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handler {
    /// Whose it is, in words.
    pub owner: String,
    /// The file in which it is registered.
    pub file: &'static str,
    /// The line.
    pub line: u32,
}

impl Handler {
    pub(super) fn of(state: &State, call: &HandlerCall<'_>) -> Self {
        let owner = sender_label(&call.owner, |actor| label(state, actor));
        Self { owner, file: call.place.file(), line: call.place.line() }
    }
}

pub(super) fn label(state: &State, actor: ActorId) -> String {
    state.name_of(actor).map_or_else(|| actor.to_string(), str::to_owned)
}

/// A change whose message has yet to be read.
struct Noted {
    change: Change,
    /// The index of the message in its tick, and the actor whose handler had it.
    handled: Option<(u32, Option<ActorId>)>,
}

/// What looks at the state within a tick.
struct Witness {
    follower: Follower,
    tick: u64,
    noted: Vec<Noted>,
    error: Option<ReplayError>,
}

impl Witness {
    /// Puts down what has changed to a handler that has just returned, or else to the bus.
    fn look(&mut self, state: &State, call: Option<&HandlerCall<'_>>, is_restore: bool) {
        let steps = self.follower.steps(state).unwrap_or_else(|error| {
            self.error = Some(error);
            Vec::new()
        });
        let call = call.filter(|call| call.has_run);
        let actor_of =
            |call: &HandlerCall<'_>| if let Sender::Actor(actor) = call.owner { Some(actor) } else { None };
        for Step { path, before, after } in steps {
            let handler = call.map(|call| Handler::of(state, call));
            let change = Change {
                tick: self.tick,
                path,
                before,
                after,
                handler,
                is_restore,
                message: None,
                causes: Vec::new(),
            };
            self.noted.push(Noted { change, handled: call.map(|call| (call.index, actor_of(call))) });
        }
    }
}

#[derive(Clone, Default)]
struct Memory(Arc<Mutex<Vec<u8>>>);

impl Write for Memory {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Replay {
    /// The last `limit` changes that led to the value at a path, in the state at a tick.
    ///
    /// A value that is changed and changed back within a tick does not count as changed.
    ///
    /// # Errors
    /// If the path leads to nothing in any state up to there.
    pub fn why(&self, path: &str, tick: impl Into<Position>, limit: usize) -> Result<History> {
        let mut walker = Walker::new(self)?;
        if walker.caveats.is_played_back {
            return Err(ReplayError::Unsupported(
                "a log-only recording has no handlers to ask; `watch` shows how the value went",
            ));
        }
        let (ticks, is_whole) = changing_ticks(&mut walker, path, self.recording().tick_at(tick)?, limit)?;
        let mut changes = Vec::new();
        for near in ticks.chunk_by(|earlier, later| later - earlier <= 2 * SPAWN_SEARCH_TICKS) {
            let explained = match explain(&mut walker, path, near)? {
                Some(explained) => Some(explained),
                None => walker.player.forgo_restores().and_then(|()| explain(&mut walker, path, near))?,
            };
            changes.extend(explained.into_iter().flatten());
        }
        changes.reverse();
        let has_more = !is_whole || changes.len() > limit;
        changes.truncate(limit);
        Ok(History { changes, has_more, caveats: walker.caveats })
    }
}

/// The last `limit` ticks before a state that changed a value, in order, and whether those are all.
fn changing_ticks(
    walker: &mut Walker,
    path: &str,
    state_tick: u64,
    limit: usize,
) -> Result<(Vec<u64>, bool)> {
    let start = walker.player.recording().start();
    let mut follower = Follower::new(walker.player.bus(), &[path])?;
    let (mut ticks, mut end, mut length) = (Vec::new(), state_tick, FIRST_STRETCH);
    loop {
        let wanted = end.saturating_sub(length).max(start);
        let first = walker.player.recording().keyframes().take_while(|&tick| tick <= wanted).last();
        let first = first.filter(|first| wanted - first < length).unwrap_or(wanted);
        let mut earlier = Vec::new();
        walker.visit(first..=end, |state| {
            let has_changed = !follower.steps(state)?.is_empty() && state.recorded_tick() > first;
            earlier.extend(has_changed.then(|| state.recorded_tick() - 1));
            Ok(ControlFlow::Continue(()))
        })?;
        ticks.splice(..0, earlier);
        if first == start || ticks.len() >= limit {
            follower.check_paths(walker.player.bus())?;
            let is_whole = first == start && ticks.len() <= limit;
            return Ok((ticks.split_off(ticks.len().saturating_sub(limit)), is_whole));
        }
        (end, length) = (first, length * 2);
    }
}

/// The changes of some ticks that lie close together, in order. None if a restore has made the run go wrong.
fn explain(walker: &mut Walker, path: &str, ticks: &[u64]) -> Result<Option<Vec<Change>>> {
    let player = &mut walker.player;
    player.seek(ticks[0].saturating_sub(SPAWN_SEARCH_TICKS).max(player.recording().start()))?;
    let follower = Follower::new(player.bus(), &[path])?;
    let witness = Rc::new(RefCell::new(Witness { follower, tick: 0, noted: Vec::new(), error: None }));
    let memory = Memory::default();
    let output = Recorder::to_writer(memory.clone()).threadless().hash_every(0).keyframe_every(0);
    let recorder = output.attach(player.bus_mut())?;
    for &tick in ticks {
        let engine = &mut player.engine;
        (engine.bus.recorded_tick()..tick).try_for_each(|_| engine.run_tick())?;
        witness.borrow_mut().follower.steps(&engine.bus)?;
        witness.borrow_mut().tick = tick;
        engine.begin_tick()?;
        witness.borrow_mut().look(&engine.bus, None, true);
        let in_handlers = witness.clone();
        engine.bus.set_probe(Some(Box::new(move |state, call| {
            in_handlers.borrow_mut().look(state, Some(call), false)
        })));
        let ran = engine.run_begun_tick();
        engine.bus.set_probe(None);
        ran?;
        witness.borrow_mut().look(&engine.bus, None, false);
    }
    recorder.finish(player.bus())?;
    if !player.is_right()? {
        return Ok(None);
    }
    let Witness { noted, error, .. } = &mut *witness.borrow_mut();
    error.take().map_or(Ok(()), Err)?;
    let rerun =
        Recording::from_bytes(std::mem::take(&mut *memory.0.lock().unwrap_or_else(PoisonError::into_inner)))?;
    noted.drain(..).map(|noted| with_causes(&rerun, noted)).collect::<Result<_>>().map(Some)
}

fn with_causes(rerun: &Recording, Noted { mut change, handled }: Noted) -> Result<Change> {
    let handled = match handled {
        None if !change.is_restore => message_behind(rerun, &change)?.map(|index| (index, None)),
        handled => handled,
    };
    if let Some((index, actor)) = handled {
        let mut chain = chain_from(rerun, change.tick, index, actor)?.into_iter();
        change.message = chain.next();
        change.causes = chain.collect();
    }
    Ok(change)
}

/// The index of the message for which the bus itself changed a value: a polled input, or the despawn of its actor.
fn message_behind(rerun: &Recording, change: &Change) -> Result<Option<u32>> {
    let mut cursor = TickCursor::new(rerun);
    let block = cursor.block(change.tick)?;
    let is_behind = |slot: &afteraction_format::Slot| {
        let type_name = block.type_name(slot.stream);
        let is_polled =
            block.peer(*slot).is_some() && afteraction_core::text::below(&change.path, type_name).is_some();
        let actor = block.actor(*slot).filter(|_| **type_name == *"aa.despawned" && change.after.is_none());
        let step = actor.map(|actor| format!(".{}.", afteraction_compare::actor_label(block, actor)));
        is_polled || step.is_some_and(|step| format!("{}.", change.path).contains(&step))
    };
    Ok(block.messages(change.tick).map(|index| block.slot(index)).rfind(is_behind).map(|slot| slot.offset))
}
