//! One run of the check, and what it reports. Both can be sent to another process.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use afteraction_core::access::{Inspect, InspectBus, Rerun};
use afteraction_core::registry::BUS_PART;
use afteraction_core::saved::{Keyframe, SavedPart};
use afteraction_core::value::{chain_hashes, hash};
use afteraction_core::{Bus, BusError};
use afteraction_shim::{Held, Site};
use afteraction_store::ReplayError;
use serde::{Deserialize, Serialize};

use super::sample::Sample;
use crate::engine::Engine;
use crate::{Replay, Result, Session};

/// A prime keeps restores out of step with the game's own periods.
pub(super) const RESTORE_EVERY: u64 = 7;
/// Long enough for a clock that counts whole seconds to move. Under the shim it takes no time.
pub(super) const PAUSE: Duration = Duration::from_millis(1050);
/// A drawn run slows down as it nears its tick, to one tick a frame for this many.
const FRAMES_IN_FULL: u64 = 120;

/// What a run does every few ticks. All but the first restore a spare bus, so that they draw the same seeds and randomness.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Restores {
    #[default]
    None,
    /// It goes on with the bus that it had.
    Sham,
    /// The same, after the restored bus has run a tick.
    Beside,
    /// It goes on with the restored bus.
    Whole,
    /// It goes on with the bus that it had, in which one part has been saved and loaded.
    Part(String),
}

/// What the game does in a run of the check.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub(super) until: u64,
    pub(super) restores: Restores,
    /// Whether the run that is reported is the second of its process.
    pub(super) is_second: bool,
    /// If set, the run is followed field by field, which is slow, and these fields are left out of its trail.
    pub(super) masked: Option<BTreeSet<String>>,
    /// If set, the game's own loop draws the run, which has gone wrong in this tick.
    pub(super) drawn_to: Option<u64>,
}

/// A save and load that changed the state, or failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Loss {
    Changed { after: Sample },
    Unreadable { part: String, cause: String },
}

/// How a run of the check went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// A hash of the state and messages of each tick.
    pub(super) trail: Vec<u64>,
    /// For each field, a hash of its whole course.
    pub(super) courses: BTreeMap<String, u64>,
    pub(super) has_died: bool,
    pub(super) last: Sample,
    /// It ends the run.
    pub(super) loss: Option<Loss>,
    /// Whether a second run had the trail of the first.
    pub(super) repeats: bool,
    pub(super) is_held: bool,
    pub(super) sites: Vec<Site>,
}

/// A hash of the state and the last tick's messages. The order of a hash table is not in it.
pub(super) fn digest(bus: &Bus) -> Result<u64> {
    let log = bus.last_log();
    let messages = log.entries.iter().flat_map(|entry| {
        let value = log.queues[usize::from(entry.kind)].order_free_hash(entry.row as usize).unwrap_or(0);
        [entry.kind.into(), entry.actor().map_or(0, |actor| actor.to_bits()), value]
    });
    let state = if bus.is_poisoned() { 0 } else { bus.hash_without_order()? };
    Ok(chain_hashes(messages.chain([state])))
}

impl Report {
    fn run_tick(&mut self, job: &Job, engine: &mut Engine) -> Result<()> {
        // A run that has left the recording may also ask for an external that is not there.
        self.has_died = engine.run_tick().is_err();
        let Some(masked) = &job.masked else {
            self.trail.push(digest(&engine.bus)?);
            return Ok(());
        };
        let mut fields = Sample::after_tick(&engine.bus)?.field_hashes();
        for (field, &now) in &fields {
            let course = self.courses.entry(field.clone()).or_default();
            *course = chain_hashes([*course, self.trail.len() as u64, now]);
        }
        fields.retain(|field, _| !masked.contains(field));
        self.trail.push(hash(&fields).unwrap_or(0));
        Ok(())
    }

    fn is_over(&self, job: &Job, bus: &Bus) -> bool {
        self.has_died || self.loss.is_some() || bus.recorded_tick() >= job.until
    }
}

fn unreadable_part(keyframe: &Keyframe, bus: &Bus) -> String {
    let is_unreadable = |saved: &&SavedPart| {
        let part = bus.catalog().parts.iter().find(|part| part.name == saved.name);
        part.and_then(|part| part.reload).is_some_and(|reload| reload(&mut saved.columns.clone(), 0).is_err())
    };
    keyframe.parts.iter().find(is_unreadable).map_or(BUS_PART, |part| &part.name).to_owned()
}

impl Restores {
    fn apply(&self, engine: &mut Engine, spare: &mut Engine) -> Result<Option<Loss>> {
        let keyframe = engine.bus.keyframe_with_clones()?;
        match spare.restore(&keyframe) {
            Err(ReplayError::Bus(BusError::Unreadable { cause, .. })) => {
                let part = unreadable_part(&keyframe, &engine.bus);
                return Ok(Some(Loss::Unreadable { part, cause: cause.to_string() }));
            }
            restored => restored?,
        }
        if spare.bus.hash_without_order()? != engine.bus.hash_without_order()? {
            return Ok(Some(Loss::Changed { after: Sample::of_state(&spare.bus)? }));
        }
        match self {
            Self::Whole => std::mem::swap(&mut engine.bus, &mut spare.bus),
            Self::Part(name) => engine.bus.reload_in_place(name)?,
            Self::Beside if spare.bus.recorded_tick() < spare.recording.end() => _ = spare.run_tick(),
            Self::None | Self::Sham | Self::Beside => {}
        }
        Ok(None)
    }
}

impl Job {
    /// Runs it. `held` is the shim, if this process has it.
    pub fn perform(&self, replay: &Replay, held: Option<Held>) -> Result<Report> {
        let mut report = self.run_once(replay, held)?;
        if self.is_second {
            afteraction_store::host::pause(PAUSE);
            let first = std::mem::replace(&mut report, self.run_once(replay, held)?);
            report.repeats = first.trail == report.trail;
        }
        Ok(Report { is_held: held.is_some(), sites: held.map(Held::sites).unwrap_or_default(), ..report })
    }

    fn run_once(&self, replay: &Replay, held: Option<Held>) -> Result<Report> {
        let mut engine = replay.simulation()?;
        let mut spare = (self.restores != Restores::None).then(|| replay.simulation()).transpose()?;
        let mut report = Report::default();
        while !report.is_over(self, &engine.bus) {
            held.into_iter().for_each(Held::tick);
            report.run_tick(self, &mut engine)?;
            let is_last = engine.bus.recorded_tick() == replay.recording().end();
            let is_due = is_last || (report.trail.len() as u64).is_multiple_of(RESTORE_EVERY);
            if report.is_over(self, &engine.bus) {
                report.last = Sample::after_tick(&engine.bus)?;
            }
            if let Some(spare) = spare.as_mut().filter(|_| is_due && !report.has_died) {
                report.loss = self.restores.apply(&mut engine, spare)?;
            }
        }
        if report.loss.is_some() {
            report.last = Sample::of_state(&engine.bus)?;
        }
        Ok(report)
    }

    /// How many frames the game's own loop is to draw at most, if this is a job for [`drawn`](Self::drawn).
    pub fn frames(&self) -> Option<u64> {
        self.drawn_to.map(|tick| FRAMES_IN_FULL * (2 + u64::from((tick + 1).ilog2())))
    }

    /// A session that runs it as the game's loop advances it, and then calls `end`.
    pub fn drawn(self, replay: &Replay, end: impl Fn(Result<Report>) + 'static) -> Result<Session> {
        let mut report = Report::default();
        Ok(Session::paced(replay.player()?, move |player| {
            let engine = &mut player.engine;
            let ticks_left = self.drawn_to.unwrap_or(0).saturating_sub(engine.bus.recorded_tick());
            for _ in 0..(ticks_left / FRAMES_IN_FULL).max(1) {
                if let Err(error) = report.run_tick(&self, engine) {
                    return end(Err(error));
                }
                if report.is_over(&self, &engine.bus) {
                    return end(Sample::after_tick(&engine.bus).map(|last| Report { last, ..report.clone() }));
                }
            }
        }))
    }
}
