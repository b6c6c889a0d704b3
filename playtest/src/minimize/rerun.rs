//! Runs parts of a recording's inputs and ticks, from the last snapshot that they share with the best so far.

use std::collections::BTreeMap;

use afteraction_core::access::{Inspect, Rerun};
use afteraction_core::events::{Input, Named, RESTORE};
use afteraction_core::value::{Columns, Strictness};
use afteraction_core::{ActorId, Bus, Snapshot};
use afteraction_format::Crash;
use afteraction_store::{Recording, TickCursor};

use crate::error::Result;
use crate::runner::{Runner, crash_of};

const MAX_SNAPSHOTS: usize = 64;
const MIN_STEPS_PER_SNAPSHOT: usize = 32;

/// Each holds its index in the recording. An input belongs to the tick that follows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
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

pub(super) struct Attempts {
    pub runner: Runner,
    inputs: Vec<StoredInput>,
    /// Each tick's length and externals.
    ticks: Vec<(u64, Vec<Named>)>,
    /// The shortest steps known to fail, and snapshots after so many of them.
    pub best: Vec<Step>,
    snapshots: BTreeMap<usize, Snapshot>,
}

/// A run that died, and how many steps it took.
pub(super) type Death = (Crash, usize);

impl Attempts {
    pub fn new(bus: Bus, recording: &Recording) -> Result<Self> {
        let (mut cursor, mut inputs, mut ticks, mut best) =
            (TickCursor::new(recording), Vec::new(), Vec::new(), Vec::new());
        for tick in bus.recorded_tick()..recording.end() {
            for index in cursor.block(tick)?.messages(tick) {
                let (block, slot) = (cursor.current(), cursor.current().slot(index));
                let Some(peer) = block.peer(slot) else { continue };
                let (kind, actor) =
                    (bus.catalog().input_named(block.type_name(slot.stream))?, block.actor(slot));
                let actor_name = actor.and_then(|actor| block.name_of(actor)).map(ToString::to_string);
                best.push(Step::Input(inputs.len()));
                inputs.push(StoredInput {
                    kind,
                    actor,
                    actor_name,
                    peer,
                    value: Columns::of_value(&cursor.value(tick, slot)?)?,
                });
            }
            best.push(Step::Tick(ticks.len()));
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
        Ok(Self { runner: Runner::new(bus)?, inputs, ticks, best, snapshots: BTreeMap::new() })
    }

    /// Runs steps from where the bus is. `after_tick` is told how many of them are done.
    pub fn run(
        &mut self,
        steps: &[Step],
        mut after_tick: impl FnMut(&Bus, usize) -> Result<()>,
    ) -> Result<Option<Death>> {
        let (bus, mut due) = (&mut self.runner.bus, Vec::new());
        for (&step, done) in steps.iter().zip(1..) {
            match step {
                Step::Input(index) => {
                    let StoredInput { kind, actor, actor_name, peer, value } = &mut self.inputs[index];
                    let message =
                        bus.catalog().messages[usize::from(*kind)].decode(value, 0, Strictness::Stored)?;
                    let actor = actor_name.as_ref().and_then(|name| bus.find(name)).or(*actor);
                    due.push(Input { kind: *kind, actor, peer: *peer, message });
                }
                Step::Tick(index) => {
                    let ((dt_ns, externals), inputs) = (self.ticks[index].clone(), std::mem::take(&mut due));
                    self.runner.ticks_run += 1;
                    match crash_of(|| {
                        afteraction_replayer::guarded(bus, |bus| bus.replay_tick(dt_ns, inputs, externals))
                    })? {
                        Some(crash) => return Ok(Some((crash, done))),
                        None => after_tick(bus, done)?,
                    }
                }
            }
        }
        Ok(None)
    }

    /// Steps that die in a wanted way become the best, cut off where they died.
    pub fn attempt(&mut self, steps: &[Step], is_wanted: impl Fn(&Crash) -> bool) -> Result<Option<Crash>> {
        let shared = steps.iter().zip(&self.best).take_while(|(a, b)| a == b).count();
        let skipped = match self.snapshots.range(..=shared).next_back() {
            Some((&done, snapshot)) => self.runner.restore(snapshot).map(|()| done)?,
            None => self.runner.reset().map(|()| 0)?,
        };
        let (every, saves) =
            ((steps.len() / MAX_SNAPSHOTS).max(MIN_STEPS_PER_SNAPSHOT), self.runner.can_restore());
        let mut taken: Vec<(usize, Snapshot)> = Vec::new();
        let death = self.run(&steps[skipped..], |bus, done| {
            if saves && skipped + done >= taken.last().map_or(skipped, |(at, _)| *at) + every {
                taken.push((skipped + done, bus.snapshot()?));
            }
            Ok(())
        })?;
        let Some((crash, done)) = death.filter(|(crash, _)| is_wanted(crash)) else { return Ok(None) };
        self.snapshots.retain(|&done, _| done <= skipped);
        self.snapshots.extend(taken);
        self.best = steps[..skipped + done].to_vec();
        Ok(Some(crash))
    }
}
