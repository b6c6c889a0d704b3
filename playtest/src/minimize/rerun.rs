//! Runs parts of a recording's inputs and ticks, from the last snapshot that they share with the attempt before.

use std::collections::BTreeMap;
use std::path::Path;

use afteraction_core::access::{Inspect, Rerun};
use afteraction_core::events::{Input, Named, RESTORE};
use afteraction_core::value::{Columns, Strictness};
use afteraction_core::{ActorId, Snapshot};
use afteraction_format::RecordingId;
use afteraction_recorder::Recorder;
use afteraction_replayer::{Replay, guarded};
use afteraction_store::TickCursor;

use super::death::{Attempts, Cause, Death};
use super::frames::Watch;
use crate::error::Result;
use crate::runner::{Runner, crash_of};

const MAX_SNAPSHOTS: usize = 64;
const MIN_STEPS_PER_SNAPSHOT: usize = 32;

/// Each holds its index among its kind.
#[derive(Clone, Copy)]
enum Step {
    Input(usize),
    Tick(usize),
}

struct StoredInput {
    kind: u16,
    actor: Option<ActorId>,
    /// Ids shift when an earlier spawn is removed, and names do not.
    actor_name: Option<String>,
    peer: u32,
    value: Columns,
}

/// Attempts in this process.
pub(super) struct Reruns {
    runner: Runner,
    parent: (RecordingId, u64),
    inputs: Vec<StoredInput>,
    /// Each tick's length and externals.
    ticks: Vec<(u64, Vec<Named>)>,
    whole: Vec<Step>,
    /// The steps of the last attempt, and snapshots after so many of them.
    last: Vec<usize>,
    snapshots: BTreeMap<usize, Snapshot>,
    /// Is told before each tick how many steps will be done with it.
    before_tick: fn(usize),
}

impl Reruns {
    pub fn new(replay: &Replay, before_tick: fn(usize)) -> Result<Self> {
        let (bus, recording) = (afteraction_replayer::first_bus(replay)?, replay.recording());
        let mut cursor = TickCursor::new(recording);
        let (mut inputs, mut ticks, mut whole) = (Vec::new(), Vec::new(), Vec::new());
        for tick in bus.recorded_tick()..recording.end() {
            for index in cursor.block(tick)?.messages(tick) {
                let (block, slot) = (cursor.current(), cursor.current().slot(index));
                let Some(peer) = block.peer(slot) else { continue };
                let (kind, actor) =
                    (bus.catalog().input_named(block.type_name(slot.stream))?, block.actor(slot));
                let actor_name = actor.and_then(|actor| block.name_of(actor)).map(ToString::to_string);
                whole.push(Step::Input(inputs.len()));
                inputs.push(StoredInput {
                    kind,
                    actor,
                    actor_name,
                    peer,
                    value: Columns::of_value(&cursor.value(tick, slot)?)?,
                });
            }
            whole.push(Step::Tick(ticks.len()));
            ticks.push((
                cursor.current().info(tick).dt_ns,
                cursor
                    .current()
                    .externals(tick)
                    .filter(|external| external.name != RESTORE)
                    .cloned()
                    .collect(),
            ));
        }
        let (runner, parent) = (Runner::new(bus)?, (recording.id(), recording.start()));
        Ok(Self {
            runner,
            parent,
            inputs,
            ticks,
            whole,
            last: Vec::new(),
            snapshots: BTreeMap::new(),
            before_tick,
        })
    }

    /// Runs the steps after the first `skipped` from where the bus is, with a snapshot every so many.
    ///
    /// Inlined, it would give one bug other frames for each caller.
    #[inline(never)]
    fn run(&mut self, steps: &[usize], skipped: usize, save_every: Option<usize>) -> Result<Option<Death>> {
        let watch = Watch::begin();
        let bus = &mut self.runner.bus;
        let mut due = Vec::new();
        let mut saved_at = skipped;
        for (&step, done) in steps.iter().zip(1..).skip(skipped) {
            match self.whole[step] {
                Step::Input(index) => {
                    let StoredInput { kind, actor, actor_name, peer, value } = &mut self.inputs[index];
                    let message =
                        bus.catalog().messages[usize::from(*kind)].decode(value, 0, Strictness::Stored)?;
                    let actor = actor_name.as_ref().and_then(|name| bus.find(name)).or(*actor);
                    due.push(Input { kind: *kind, actor, peer: *peer, message });
                }
                Step::Tick(index) => {
                    let (dt_ns, externals) = self.ticks[index].clone();
                    let inputs = std::mem::take(&mut due);
                    self.runner.ticks_run += 1;
                    (self.before_tick)(done);
                    if let Some(crash) =
                        crash_of(|| guarded(bus, |bus| bus.replay_tick(dt_ns, inputs, externals)))?
                    {
                        let frames = watch.frames_of(&crash);
                        return Ok(Some(Death { cause: Cause::Crash(crash, frames), steps: done }));
                    }
                    if save_every.is_some_and(|every| done >= saved_at + every) {
                        self.snapshots.insert(done, bus.snapshot()?);
                        saved_at = done;
                    }
                }
            }
        }
        Ok(None)
    }

    fn record(&mut self, steps: &[usize], file: &Path) -> Result<Option<Death>> {
        self.runner.reset()?;
        let (id, start) = self.parent;
        let recorder =
            Recorder::to_file(file).overwrite(true).parent(id, start).attach(&mut self.runner.bus)?;
        let death = self.run(steps, 0, None)?;
        self.runner.finish(recorder, death.is_some())?;
        Ok(death)
    }
}

impl Attempts for Reruns {
    fn layout(&mut self) -> Result<Vec<bool>> {
        Ok(self.whole.iter().map(|step| matches!(step, Step::Input(_))).collect())
    }

    fn attempt(&mut self, steps: &[usize], file: Option<&Path>) -> Result<Option<Death>> {
        if let Some(file) = file {
            return self.record(steps, file);
        }
        let shared = steps.iter().zip(&self.last).take_while(|(a, b)| a == b).count();
        self.snapshots.retain(|&done, _| done <= shared);
        self.last = steps.to_vec();
        let skipped = match self.snapshots.last_key_value() {
            Some((&done, snapshot)) => self.runner.restore(snapshot).map(|()| done)?,
            None => self.runner.reset().map(|()| 0)?,
        };
        let every = (steps.len() / MAX_SNAPSHOTS).max(MIN_STEPS_PER_SNAPSHOT);
        self.run(steps, skipped, self.runner.can_restore().then_some(every))
    }

    fn ticks_run(&self) -> u64 {
        self.runner.ticks_run
    }
}
