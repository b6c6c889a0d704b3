//! Finds the quickest way to a tick that ends in the state of a straight run.
//!
//! A restored state is only ever a guess: the keyframe may be another build's, and saving may lose something.
//! So what a restored run reaches is checked. If that fails, it starts further back, and in the end from the start.

use std::collections::BTreeSet;

use afteraction_core::access::{Inspect, InspectBus, Rerun, Run};
use afteraction_store::{Blocks, Recording, ReplayError};

use crate::Result;
use crate::engine::Engine;
use crate::expected::Expected;
use crate::snapshots::Snapshots;

/// A step backwards runs fewer ticks than this.
const NEAR_EVERY: u64 = 32;
/// The interval of the snapshots that stand in for keyframes of another build.
const FAR_EVERY: u64 = 1024;
/// How many ticks are run from the start, once, before a keyframe is believed. The same program can be
/// another game, with other data files or settings.
const PROBE_TICKS: u64 = 32;

pub(crate) struct Route {
    /// None where no state is ever restored, or none is ever simulated.
    expected: Option<Expected>,
    uses_keyframes: bool,
    /// The keyframes that are known not to be states of this build's run.
    foreign_keyframes: BTreeSet<u64>,
    near: Snapshots,
    far: Snapshots,
    /// Where the present run was restored, unless it is a straight one.
    restored_at: Option<u64>,
    /// A straight run that has been set aside. It alone can go where no hash is known yet.
    parked: Option<Run>,
    /// A straight run is still to be held against the recording up to this tick.
    probe_until: Option<u64>,
}

impl Route {
    pub fn new(engine: &Engine, is_same_game: bool) -> Result<Self> {
        let can_restore = !engine.is_playback && engine.bus.unrestorable_part().is_none();
        // A file holds no clones, so its keyframes are then of as little use as another game's.
        let is_same_game = is_same_game && engine.bus.unsaved_part().is_none();
        let mut expected = can_restore.then(|| Expected::new(engine, is_same_game));
        expected.iter_mut().try_for_each(|expected| expected.follow(engine))?;
        Ok(Self {
            probe_until: expected
                .as_ref()
                .is_some_and(Expected::is_recorded)
                .then(|| engine.bus.recorded_tick() + PROBE_TICKS),
            expected,
            uses_keyframes: engine.is_playback || can_restore && is_same_game,
            ..Self::straight()
        })
    }

    /// One that restores nothing.
    pub fn straight() -> Self {
        Self {
            expected: None,
            uses_keyframes: false,
            foreign_keyframes: BTreeSet::new(),
            near: Snapshots::default(),
            far: Snapshots::default(),
            restored_at: None,
            parked: None,
            probe_until: None,
        }
    }

    fn can_restore(&self) -> bool {
        self.expected.is_some()
    }

    pub fn refresh(&mut self, recording: &Recording) {
        self.expected.iter_mut().for_each(|expected| expected.refresh(recording));
    }

    /// Moves to the latest known state at or before the target, which may be the present one.
    pub fn jump_towards(&mut self, engine: &mut Engine, target: u64) -> Result<()> {
        self.jump(engine, target, target)
    }

    /// Nothing is restored that is later than `latest`.
    fn jump(&mut self, engine: &mut Engine, target: u64, latest: u64) -> Result<()> {
        let recording = engine.recording.clone();
        let after_gaps = recording.gaps().map(|gap| gap.end).filter(|&end| end <= target).max();
        let leads_there = |tick: &u64| after_gaps.is_none_or(|floor| *tick >= floor) && *tick <= target;
        let can_check = self.expected.as_ref().is_none_or(|expected| expected.knows(engine, target));
        let may_restore = |tick: &u64| can_check && leads_there(tick) && *tick <= latest;

        let is_present_of_use =
            !engine.bus.is_poisoned() && self.restored_at.is_none_or(|tick| may_restore(&tick));
        let present = Some(engine.bus.recorded_tick()).filter(|tick| is_present_of_use && leads_there(tick));
        let parked = self.parked.as_ref().map(Run::tick).filter(leads_there);
        let cached = [&self.near, &self.far].into_iter().filter_map(|cache| cache.at_or_before(latest));
        let cached = cached.map(|keyframe| keyframe.tick).filter(may_restore).max();
        let is_usable = |tick: &u64| {
            self.uses_keyframes && *tick > recording.start() && !self.foreign_keyframes.contains(tick)
        };
        let stored = recording.keyframes().filter(may_restore).filter(is_usable).last();

        let best = [present, parked, cached, stored].into_iter().max().flatten();
        if best.is_some() && best == parked {
            self.unpark(engine);
        } else if best.is_some() && best == present {
            // It is on its way already.
        } else if let Some(tick) = best {
            if !self.probe(engine, target)? || !self.restore(engine, tick, best == cached)? {
                return self.jump(engine, target, latest);
            }
        } else {
            self.start_over(engine, after_gaps, target)?;
        }
        Ok(())
    }

    /// Returns false if the game proves not to be the recorded one.
    fn probe(&mut self, engine: &mut Engine, target: u64) -> Result<bool> {
        let first_gap = engine.recording.gaps().map(|gap| gap.start).min().unwrap_or(u64::MAX);
        let Some(until) = self.probe_until.take().map(|until| until.min(target).min(first_gap)) else {
            return Ok(true);
        };
        if engine.bus.recorded_tick() >= until || engine.bus.is_poisoned() {
            return Ok(true);
        }
        let mut observers = Vec::new();
        engine.bus.swap_observers(&mut observers);
        let has_run = (engine.bus.recorded_tick()..until).all(|_| engine.run_tick().is_ok());
        engine.bus.swap_observers(&mut observers);
        if has_run {
            self.is_right(engine)?;
        } else {
            self.distrust_recording()
        }
        Ok(self.expected.as_ref().is_some_and(Expected::is_recorded))
    }

    /// Returns false if a keyframe is of no use.
    fn restore(&mut self, engine: &mut Engine, tick: u64, is_cached: bool) -> Result<bool> {
        self.park(engine)?;
        self.restored_at = Some(tick).filter(|_| !engine.is_playback);
        if let Some(cached) =
            [&self.near, &self.far].into_iter().find_map(|cache| cache.at(tick).filter(|_| is_cached))
        {
            return engine.restore(cached).map(|()| true);
        }
        let restored = engine
            .recording
            .keyframe_at(tick)
            .and_then(|keyframe| keyframe.map_or(Ok(()), |it| engine.restore_stored(it)));
        let is_of_use = match (restored, &mut self.expected) {
            (Ok(()), Some(expected)) => expected.is_met(engine)?,
            (Ok(()), None) => true,
            (Err(error @ ReplayError::Damaged { .. }), _) => {
                tracing::warn!("seeking from further back: {error}");
                false
            }
            (Err(ReplayError::Bus(error)), Some(_)) => {
                tracing::warn!("seeking from the start, since keyframes cannot be used: {error}");
                self.uses_keyframes = false;
                false
            }
            (Err(error), _) => return Err(error),
        };
        if !is_of_use {
            self.foreign_keyframes.insert(tick);
            // No tick can be restored at or before this, so the present state is never gone on from.
            self.restored_at = Some(u64::MAX);
        }
        Ok(is_of_use)
    }

    /// After lost ticks, the first keyframe is all that there is to start from, and of no use to another game.
    fn start_over(&mut self, engine: &mut Engine, after_gaps: Option<u64>, target: u64) -> Result<()> {
        self.park(engine)?;
        let first = after_gaps
            .and_then(|floor| engine.recording.keyframes().find(|tick| (floor..=target).contains(tick)));
        match first
            .filter(|_| self.can_restore() && self.uses_keyframes)
            .map(|tick| engine.recording.keyframe_at(tick))
            .transpose()?
            .flatten()
        {
            Some(keyframe) => {
                tracing::warn!(
                    "ticks are lost, so the run goes on from the recorded state at tick {}",
                    keyframe.tick
                );
                engine.restore_stored(keyframe)?;
            }
            None => engine.rewind(false)?,
        }
        self.restored_at = None;
        self.expected.iter_mut().try_for_each(|expected| expected.follow(engine))
    }

    /// Sets a straight run aside before it is lost, if it has come further than any.
    fn park(&mut self, engine: &mut Engine) -> Result<()> {
        let is_needed = self.expected.as_ref().is_some_and(|expected| !expected.is_recorded());
        let is_furthest =
            self.parked.as_ref().is_none_or(|parked| parked.tick() < engine.bus.recorded_tick());
        if is_needed && is_furthest && self.restored_at.is_none() && !engine.bus.is_poisoned() {
            let mut run = self.parked.take().map_or_else(|| Run::fresh(&engine.bus), Ok)?;
            run.swap_with(&mut engine.bus);
            self.parked = Some(run);
        }
        Ok(())
    }

    fn unpark(&mut self, engine: &mut Engine) {
        if let Some(mut run) = self.parked.take() {
            run.swap_with(&mut engine.bus);
            self.restored_at = None;
        }
    }

    fn distrust_recording(&mut self) {
        tracing::warn!("this run leaves the recorded one, so seeks simulate from the start");
        self.expected = Some(Expected::Trail(Vec::new()));
    }

    /// Runs a tick, and remembers the way. `is_near` says that a step backwards may soon follow.
    pub fn run_tick(&mut self, engine: &mut Engine, is_near: bool) -> Result<()> {
        let tick = engine.bus.recorded_tick();
        if self.parked.as_ref().is_some_and(|parked| parked.tick() == tick) {
            self.unpark(engine);
        }
        let Some(expected) = &mut self.expected else { return engine.run_tick() };
        let is_far = !expected.is_recorded() && tick.is_multiple_of(FAR_EVERY);
        let cache = if is_far { &mut self.far } else { &mut self.near };
        if (is_far || is_near && tick.is_multiple_of(NEAR_EVERY)) && cache.at(tick).is_none() {
            cache.insert(engine.bus.keyframe_with_clones()?);
        }
        engine.run_tick()?;
        if self.restored_at.is_none() { expected.follow(engine) } else { Ok(()) }
    }

    /// Whether the present state is that of a straight run.
    pub fn is_right(&mut self, engine: &mut Engine) -> Result<bool> {
        let Some(expected) = &mut self.expected else { return Ok(true) };
        if self.restored_at.is_some() {
            return expected.is_met(engine);
        }
        if expected.is_recorded() && !expected.is_met(engine)? {
            self.distrust_recording();
        }
        Ok(true)
    }

    /// Whether the present run was restored, so that what went wrong in it may be the restore's doing.
    pub fn is_restored(&self) -> bool {
        self.restored_at.is_some()
    }

    /// Gives up a restored run that has gone wrong, for one from twice as far back.
    pub fn fall_back(&mut self, engine: &mut Engine, target: u64) -> Result<()> {
        let restored_at = self.restored_at.unwrap_or(target).min(target);
        tracing::debug!("the state restored at tick {restored_at} does not lead to the one at tick {target}");
        self.near.forget(restored_at + 1..=target);
        self.restored_at = Some(u64::MAX);
        match restored_at.checked_sub(target - restored_at + 1) {
            Some(latest) => self.jump(engine, target, latest),
            None => {
                let after_gaps =
                    engine.recording.gaps().map(|gap| gap.end).filter(|&end| end <= target).max();
                self.start_over(engine, after_gaps, target)
            }
        }
    }
}
