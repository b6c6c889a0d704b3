//! Keeps what it takes to explain a desync: the latest ticks, and each recent state.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use afteraction_core::access::Inspect;
use afteraction_core::saved::Keyframe;
use afteraction_core::{Bus, time};
use afteraction_recorder::{Extent, Recorder};
use afteraction_store::{NewRecording, Recording};

use crate::error::{Result, refuse};

/// How many ticks back a state can be compared and dumped.
pub(crate) const REMEMBERED: u64 = 128;
/// Keyframes at multiples of this let every peer's dump begin at the same tick.
const LEAD_UP: u64 = 300;

/// Two peers' states have come apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The first state that differs, which is that after this many ticks.
    pub tick: u64,
    /// This peer's recording of the ticks up to there. `diff` it with another's.
    pub dump: PathBuf,
}

/// Finds desyncs in a lockstep game with netcode of its own. [`Lockstep`](crate::Lockstep) has one built in.
///
/// It has a ring buffer of its own, beside any recorder of the game's, and saves the state in every tick.
pub struct DesyncWatch {
    ring: Recorder,
    states: VecDeque<(u64, Keyframe)>,
}

impl DesyncWatch {
    /// Begins a ring buffer. A dump replaces no file: `desync.aarec` is followed by `desync_0002.aarec`.
    pub fn attach(bus: &mut Bus, dump: impl AsRef<Path>) -> Result<Self> {
        let (seconds, ticks) = time::headless_rate(bus.step_length());
        let keep = Duration::from_nanos(time::start_of_tick_ns(seconds, ticks, 2 * LEAD_UP + REMEMBERED));
        let ring = Recorder::ring(dump, Extent::Time(keep))
            .in_memory()
            .independent()
            .keyframe_every(LEAD_UP)
            .attach(bus)?;
        Ok(Self { ring, states: VecDeque::new() })
    }

    /// Remembers the present state, and returns its hash for the other peers. Call it after every tick.
    /// The order of a `HashMap` is not in it, since that differs from one process to the next.
    pub fn note(&mut self, bus: &Bus) -> Result<u64> {
        let hash = bus.hash_without_order()?;
        self.states.push_back((hash, bus.keyframe()?));
        self.states.drain(..self.states.len().saturating_sub(REMEMBERED as usize));
        Ok(hash)
    }

    fn state(&self, tick: u64) -> Result<&(u64, Keyframe)> {
        let found = self.states.iter().rfind(|(_, state)| state.own_moment().tick == tick);
        found.map_or_else(
            || refuse(format!("tick {tick} is not among the last {REMEMBERED} that were noted")),
            Ok,
        )
    }

    /// Holds another peer's hash against this one's, and dumps if they differ.
    ///
    /// # Errors
    /// If the tick has not been noted yet, or was more than 128 ticks ago.
    pub fn compare(&self, bus: &Bus, tick: u64, hash: u64) -> Result<Option<Desync>> {
        (self.state(tick)?.0 != hash).then(|| self.dump(bus, tick)).transpose()
    }

    /// Dumps the ticks that led to a state, and that state, so that `diff` can name the field.
    pub fn dump(&self, bus: &Bus, tick: u64) -> Result<Desync> {
        let ((_, state), dump) = (self.state(tick)?, self.ring.dump(bus)?);
        let whole =
            Recording::from_bytes(std::fs::read(&dump).map_err(afteraction_store::RecordError::from)?)?;
        let end = state.tick;
        let start = (end.saturating_sub(LEAD_UP) / LEAD_UP * LEAD_UP).max(whole.start());
        if start < end {
            let clip = whole.clip(start..end, &dump, true)?;
            if clip.keyframes().last() != Some(end) {
                drop(clip);
                let (mut copy, _) = NewRecording::replacing(&dump)?;
                copy.pack(|packer| packer.pack_keyframe(state))?;
                copy.finish()?;
            }
        }
        tracing::error!(
            "the peers differ after {tick} ticks; compare {dump:?} with another's dump, using `diff`"
        );
        Ok(Desync { tick, dump })
    }
}

impl std::fmt::Debug for DesyncWatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("DesyncWatch").finish_non_exhaustive()
    }
}
