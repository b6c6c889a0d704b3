//! Plays and scrubs a recording from the game's own loop.

use std::ops::Range;
use std::time::Duration;

use afteraction_core::access::{Inspect, InspectBus, Rerun};
use afteraction_core::{Bus, Mode, TunedGame};
use afteraction_recorder::{Recorder, RecorderBuilder};
use afteraction_store::host::Deadline;
use afteraction_store::{self as store, Blocks, Position, Recording, ReplayError};

use crate::Result;
use crate::engine::Engine;
use crate::route::Route;

/// How long one call of `advance` may work, which leaves half of a 60 Hz frame for drawing.
pub(crate) const FRAME_BUDGET: Duration = Duration::from_millis(8);
/// A seek takes near snapshots only this close to its target.
const NEAR_REACH: u64 = 256;

/// A recording being shown. Call [`advance`](Self::advance) every frame and draw [`bus`](Self::bus).
///
/// Whatever the path to a tick, the state there is that of a straight run of this build. A seek from a keyframe
/// is checked by hash, and starts further back if that fails. On a recording that another build made, the first
/// seek to a tick simulates from the start, and remembers the way.
///
/// ```
/// # let game = afteraction::Game::new("count", "1", |&by: &u64, game| _ = game.component("count", 0u64).on(move |count, _: &afteraction::Tick, _| *count += 1 + by));
/// # let folder = tempfile::tempdir()?;
/// # let (path, mut bus) = (folder.path().join("run.aarec"), game.start(0)?);
/// # let recorder = afteraction::Recorder::to_file(&path).attach(&mut bus)?;
/// # (0..600).try_for_each(|_| bus.step())?;
/// # recorder.finish(&bus)?;
/// # let recording = afteraction::Recording::open(&path)?;
/// let mut player = afteraction::Replay::new(&game, &recording).player()?;
/// player.seek(std::time::Duration::from_secs(7))?;
/// player.step_back()?;
/// assert_eq!((player.tick(), *player.bus().get::<u64>()), (419, 419));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Player {
    pub(crate) engine: Engine,
    route: Route,
    is_same_game: bool,
    target: Option<u64>,
    is_paused: bool,
    speed: f64,
    looping: Option<Range<u64>>,
    backlog_ns: f64,
}

impl Player {
    pub(crate) fn new(engine: Engine, is_same_game: bool) -> Result<Self> {
        let first = engine.recording.keyframe_at(engine.bus.recorded_tick()).ok().flatten();
        let has_same_assets = first.is_none_or(|first| first.assets.iter().eq(engine.bus.assets()));
        if !has_same_assets {
            tracing::warn!("the game's assets are not the recorded ones, so the replay may differ");
        }
        let is_same_game = is_same_game && has_same_assets;
        Ok(Self {
            route: Route::new(&engine, is_same_game)?,
            is_same_game,
            engine,
            target: None,
            is_paused: false,
            speed: 1.0,
            looping: None,
            backlog_ns: 0.0,
        })
    }

    /// The game at the present tick.
    pub fn bus(&self) -> &Bus {
        &self.engine.bus
    }

    /// The game, for adding observers and polling. It refuses inputs and steps.
    pub fn bus_mut(&mut self) -> &mut Bus {
        &mut self.engine.bus
    }

    /// What is being played.
    pub fn recording(&self) -> &Recording {
        &self.engine.recording
    }

    /// Another player of the same game and recording, which [runs no logic](crate::Replay::playback).
    /// It seeks quickly even where this one has to start again from tick 0.
    pub fn playback(&self) -> Result<Self> {
        let game = TunedGame::new(self.bus().game());
        let bus = game.start_from(self.bus().stored_setup(), self.bus().seed())?;
        Self::new(Engine::new(bus, self.recording(), true, &self.engine.rules)?, false)
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.engine.bus.recorded_tick()
    }

    /// Whether no tick is left.
    pub fn is_at_end(&self) -> bool {
        self.tick() >= self.recording().end()
    }

    /// Whether [`advance`](Self::advance) leaves time standing still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Pauses or resumes.
    pub fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.backlog_ns) = (is_paused, 0.0);
    }

    /// Simulation seconds per real second.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Sets the speed, within 1/1024 to 1024.
    pub fn set_speed(&mut self, speed: f64) {
        self.speed = if speed.is_nan() { 1.0 } else { speed.clamp(1.0 / 1024.0, 1024.0) };
    }

    /// The ticks that are being looped.
    pub fn looping(&self) -> Option<Range<u64>> {
        self.looping.clone()
    }

    /// Jumps back to the start of these ticks whenever play reaches their end.
    pub fn set_loop(&mut self, ticks: Option<Range<u64>>) {
        let (start, end) = (self.recording().start(), self.recording().end());
        self.looping =
            ticks.map(|ticks| ticks.start.max(start)..ticks.end.min(end)).filter(|ticks| !ticks.is_empty());
    }

    /// Where a seek that is spread over frames is heading.
    pub fn seek_target(&self) -> Option<u64> {
        self.target
    }

    /// Goes on with a seek, or plays the ticks that are due after `elapsed` real time. It returns
    /// within about 8 ms, and drops time that it cannot keep up with.
    ///
    /// # Errors
    /// [`ReplayError::Crashed`] if the game dies in a tick. The player is then paused just before it.
    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        let deadline = Deadline::after(FRAME_BUDGET);
        if self.target.is_some() || self.is_paused {
            return self.continue_seek(Some(deadline));
        }
        self.backlog_ns += elapsed.as_nanos() as f64 * self.speed;
        loop {
            let tick = self.tick();
            if let Some(start) =
                self.looping.as_ref().filter(|ticks| tick >= ticks.end).map(|ticks| ticks.start)
            {
                self.begin_seek(start)?;
                return self.continue_seek(Some(deadline));
            }
            if self.is_at_end() {
                break;
            }
            let dt_ns =
                self.engine.cursor.block(tick).inspect_err(|_| self.is_paused = true)?.info(tick).dt_ns
                    as f64;
            if self.backlog_ns < dt_ns {
                return Ok(());
            }
            self.backlog_ns -= dt_ns;
            self.play_tick()?;
            if self.target.is_some() {
                return self.continue_seek(Some(deadline));
            }
            if self.backlog_ns >= dt_ns && deadline.has_passed() {
                break;
            }
        }
        self.backlog_ns = 0.0;
        Ok(())
    }

    /// Runs one tick, and returns false if there is none left.
    pub fn step(&mut self) -> Result<bool> {
        self.continue_seek(None)?;
        if self.is_at_end() {
            return Ok(false);
        }
        self.play_tick()?;
        self.continue_seek(None).map(|()| true)
    }

    /// Runs a tick that nobody will step back from. A straight run then needs neither snapshots nor checks.
    pub(crate) fn hurry(&mut self) -> Result<()> {
        if self.route.is_restored() { self.step().map(drop) } else { self.engine.run_tick() }
    }

    /// Whether the present state is that of a straight run, after ticks that were run on the engine itself.
    pub(crate) fn is_right(&mut self) -> Result<bool> {
        Ok(!self.route.is_restored() || self.route.is_right(&mut self.engine)?)
    }

    /// Runs a restored game up to a tick, and returns whether it never had to start again from further back.
    pub(crate) fn stays_right_until(&mut self, end: u64) -> Result<bool> {
        while self.route.is_restored() && self.tick() < end {
            if self.engine.run_tick().is_err() || !self.is_right()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes back to the start. From now on, every seek is a straight run.
    pub(crate) fn forgo_restores(&mut self) -> Result<()> {
        self.route = Route::straight();
        self.engine.rewind(false)
    }

    /// Goes back one tick, and returns false if this is the first.
    pub fn step_back(&mut self) -> Result<bool> {
        let tick = self.target.unwrap_or(self.tick());
        if tick <= self.recording().start() { Ok(false) } else { self.seek(tick - 1).map(|()| true) }
    }

    /// Goes to a tick, time or tag before returning. Observers are then reset.
    ///
    /// # Errors
    /// If the position is not in the recording, the game is left untouched.
    pub fn seek(&mut self, position: impl Into<Position>) -> Result<()> {
        self.begin_seek(position)?;
        self.continue_seek(None)
    }

    /// Starts a seek that later calls of [`advance`](Self::advance) finish, so that a window stays responsive.
    pub fn begin_seek(&mut self, position: impl Into<Position>) -> Result<()> {
        let target = self.recording().tick_at(position)?;
        self.head_for(target);
        self.route.jump_towards(&mut self.engine, target).inspect_err(|_| self.end_seek())
    }

    /// Builds the game anew, and begins a seek to where it was. It is for an engine that builds another kind
    /// of world from now on, or has spoilt the one that it had.
    pub fn rebuild(&mut self) -> Result<()> {
        let target = self.target.unwrap_or(self.tick());
        self.engine.bus.rebuild()?;
        self.engine.rewind(true)?;
        self.route = Route::new(&self.engine, self.is_same_game)?;
        self.begin_seek(target)
    }

    fn head_for(&mut self, target: u64) {
        (self.target, self.backlog_ns) = (Some(target), 0.0);
        self.engine.bus.set_mode(Mode::Seeking);
    }

    pub(crate) fn continue_seek(&mut self, deadline: Option<Deadline>) -> Result<()> {
        while let Some(target) = self.target {
            if self.tick() < target {
                self.run_tick(target)?;
                if self.tick() < target && deadline.is_some_and(Deadline::has_passed) {
                    break;
                }
            } else if self.route.is_right(&mut self.engine)? {
                self.end_seek();
            } else {
                self.route.fall_back(&mut self.engine, target)?;
            }
        }
        Ok(())
    }

    /// Runs the next tick in view of the observers. If that proves wrong, a seek to it begins.
    fn play_tick(&mut self) -> Result<()> {
        let next = self.tick() + 1;
        self.run_tick(next)?;
        if self.target.is_none() && !self.route.is_right(&mut self.engine)? {
            self.head_for(next);
            self.route.fall_back(&mut self.engine, next)?;
        }
        Ok(())
    }

    fn end_seek(&mut self) {
        self.target = None;
        self.engine.bus.set_mode(Mode::Replaying);
        self.engine.bus.reset_observers();
    }

    fn run_tick(&mut self, target: u64) -> Result<()> {
        let tick = self.tick();
        let Err(error) = self.route.run_tick(&mut self.engine, target - tick <= NEAR_REACH) else {
            return Ok(());
        };
        let is_recorded = self.recording().crash().is_some_and(|crash| crash.tick == tick);
        if matches!(error, ReplayError::Crashed(_)) && self.route.is_restored() && !is_recorded {
            // The restore may be to blame, so only a straight run's crash is believed.
            self.head_for(target);
            return self.route.fall_back(&mut self.engine, target);
        }
        self.is_paused = true;
        let repaired = self.seek(tick);
        self.end_seek();
        repaired.and(Err(error))
    }

    pub(crate) fn prepare_take_over(&mut self) -> Result<()> {
        self.continue_seek(None)?;
        if self.engine.is_playback && !self.recording().keyframes().any(|tick| tick == self.tick()) {
            return Err(ReplayError::Unsupported(
                "a playback has the true state only at keyframes; seek to one first",
            ));
        }
        Ok(())
    }

    /// Whether a recording that began at the present tick could never be replayed.
    pub(crate) fn needs_its_past(&self) -> bool {
        !self.engine.is_playback && self.bus().unsaved_part().is_some()
    }

    /// Begins to run from the start to the present tick again, into a new recording.
    pub(crate) fn begin_past(&mut self, output: RecorderBuilder) -> Result<Recorder> {
        let until = self.target.unwrap_or(self.tick());
        self.engine.rewind(false)?;
        // A seek would jump to a snapshot, and the recording needs every tick.
        self.head_for(until);
        let recorder = output.attach(&mut self.engine.bus)?;
        self.engine.copy_tags(&recorder)?;
        Ok(recorder)
    }

    /// Goes on with that, to its end or to the deadline.
    pub(crate) fn continue_past(&mut self, recorder: &Recorder, deadline: Option<Deadline>) -> Result<()> {
        while self.target.is_some_and(|target| self.tick() < target) {
            self.engine.run_tick_into(recorder)?;
            self.engine.copy_tags(recorder)?;
            if deadline.is_some_and(Deadline::has_passed) {
                return Ok(());
            }
        }
        self.end_seek();
        Ok(())
    }

    pub(crate) fn into_live(mut self) -> Bus {
        self.engine.bus.set_mode(Mode::Live);
        self.engine.bus
    }

    /// Goes live from the present tick. Attach a recorder to the bus to keep what follows.
    pub fn take_over(mut self) -> Result<Bus> {
        self.prepare_take_over().map(|()| self.into_live())
    }
}

impl std::fmt::Debug for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Player")
            .field("recording", self.recording())
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}

/// Gives a player a later opening of its recording, which may have grown.
pub fn refresh(player: &mut Player, recording: &Recording) {
    if !player.recording().is_same_opening(recording) {
        player.engine.recording = recording.clone();
        player.engine.cursor = store::TickCursor::new(recording);
        player.route.refresh(recording);
    }
}
