//! What a straight run's state is after each tick, so that a run from a restored state can be checked.

use afteraction_core::State;
use afteraction_core::access::Inspect;
use afteraction_recorder::build_fingerprint;
use afteraction_store::{Blocks, DetailCursor, Recording, TickCursor};

use crate::Result;
use crate::engine::Engine;

pub(crate) enum Expected {
    /// This build made the recording, so its hashes are those of a straight run.
    Recorded(Box<DetailCursor>),
    /// The hashes of the states that a straight run of this build has passed, from the first tick on.
    Trail(Vec<Option<u32>>),
}

fn trail_index(engine: &Engine, tick: u64) -> usize {
    tick.saturating_sub(engine.recording.start()) as usize
}

impl Expected {
    /// `is_same_game` says that version, setup and assets are the recorded ones.
    pub fn new(engine: &Engine, is_same_game: bool) -> Self {
        let header = engine.recording.header();
        let parts = engine.bus.catalog().parts.iter().map(|part| &*part.name);
        let mut detail = DetailCursor::new(&engine.recording);
        let is_same_build = is_same_game
            && header.hash_every == 1
            && parts.eq(header.parts.iter().map(String::as_str))
            && detail.build().is_some_and(|build| Some(build) == build_fingerprint());
        if is_same_build { Self::Recorded(Box::new(detail)) } else { Self::Trail(Vec::new()) }
    }

    pub fn refresh(&mut self, recording: &Recording) {
        if let Self::Recorded(detail) = self {
            **detail = DetailCursor::new(recording);
        }
    }

    pub fn is_recorded(&self) -> bool {
        matches!(self, Self::Recorded(_))
    }

    /// Whether the state when so many ticks have run can be checked.
    pub fn knows(&self, engine: &Engine, tick: u64) -> bool {
        match self {
            Self::Recorded(_) => true,
            Self::Trail(trail) => trail.get(trail_index(engine, tick)).is_some_and(Option::is_some),
        }
    }

    /// Takes note of the present state of a straight run.
    pub fn follow(&mut self, engine: &Engine) -> Result<()> {
        if let Self::Trail(trail) = self {
            let index = trail_index(engine, engine.bus.recorded_tick());
            trail.resize(trail.len().max(index + 1), None);
            trail[index] = Some(engine.bus.hash_without_order()? as u32);
        }
        Ok(())
    }

    /// Whether the present state is the expected one.
    pub fn is_met(&mut self, engine: &mut Engine) -> Result<bool> {
        match self {
            Self::Recorded(detail) => {
                Ok(parts_unlike_recorded(&engine.bus, &engine.recording, &mut engine.cursor, detail)?
                    .is_empty())
            }
            Self::Trail(trail) => {
                let expected = trail.get(trail_index(engine, engine.bus.recorded_tick())).copied().flatten();
                Ok(expected == Some(engine.bus.hash_without_order()? as u32))
            }
        }
    }
}

/// The parts of a state that have neither of their recorded hashes. There are none where nothing is stored: at
/// the start, after lost ticks, and after a tick that died.
pub fn parts_unlike_recorded(
    state: &State,
    recording: &Recording,
    ticks: &mut TickCursor,
    detail: &mut DetailCursor,
) -> Result<Vec<String>> {
    let is_stored =
        |tick: &u64| *tick >= recording.start() && !recording.gaps().any(|gap| gap.contains(tick));
    let Some(tick) = state.recorded_tick().checked_sub(1).filter(is_stored) else { return Ok(Vec::new()) };
    let hashes = ticks.block(tick)?.hashes(tick).unwrap_or_default();
    let mut unlike = Vec::new();
    for (index, (name, &hash)) in recording.header().parts.iter().zip(hashes).enumerate() {
        let Some(part) = state.catalog().parts.iter().find(|part| *part.name == **name) else {
            continue;
        };
        if !recording.withheld_paths().contains(name)
            && state.stored_hash(part)? != hash
            && detail.order_free_hash(index, tick)? != Some(state.part_hash_without_order(part)?)
        {
            unlike.push(name.clone());
        }
    }
    Ok(unlike)
}
