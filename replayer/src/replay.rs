//! Pairs a game with a recording, to verify it, scrub it or record it anew.

use afteraction_compare::{Rules, renamed_type};
use afteraction_core::access::Inspect;
use afteraction_core::{BusError, Game, State, TunedGame, Value};
use afteraction_recorder::{RecorderBuilder, RecorderStatus, install_panic_hook};
use afteraction_store::{self as store, Blocks, Recording, ReplayError};
use serde::Serialize;

use crate::engine::Engine;
use crate::{Player, Result, Verdict, verify};

/// A game and a recording to run it on, with any changes to the stored setup.
///
/// ```
/// # let game = afteraction::Game::new("count", "1", |&by: &u64, game| _ = game.component("count", 0u64).on(move |count, _: &afteraction::Tick, _| *count += 1 + by));
/// # let folder = tempfile::tempdir()?;
/// # let (path, mut bus) = (folder.path().join("run.aarec"), game.start(0)?);
/// # let recorder = afteraction::Recorder::to_file(&path).attach(&mut bus)?;
/// # (0..600).try_for_each(|_| bus.step())?;
/// # recorder.finish(&bus)?;
/// use afteraction::{Recording, Replay};
///
/// let verdict = Replay::new(&game, &Recording::open(&path)?).verify()?;
/// assert!(verdict.passed(), "{verdict}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing runs until `verify`, `player` or `record` is called"]
pub struct Replay {
    game: TunedGame,
    recording: Recording,
    is_playback: bool,
    is_whole: bool,
    keeps_shapes: bool,
    rules: Rules,
    error: Option<BusError>,
}

impl Replay {
    /// Re-simulates the recording, or plays it back if it is log-only.
    pub fn new(game: &Game, recording: &Recording) -> Self {
        Self::tuned(&TunedGame::new(game), recording)
    }

    /// The same, with the game's settings in place of those fields of the stored setup.
    pub fn tuned(game: &TunedGame, recording: &Recording) -> Self {
        let is_playback = recording.is_log_only();
        Self {
            game: game.clone(),
            recording: recording.clone(),
            is_playback,
            is_whole: false,
            keeps_shapes: false,
            rules: Rules::new(),
            error: None,
        }
    }

    /// Replaces a field of the stored setup, named by its dotted path.
    pub fn set(mut self, key: &str, value: impl Serialize) -> Self {
        match Value::of(&value) {
            Ok(value) => self.game = self.game.set(key, value),
            Err(cause) => {
                self.error = Some(BusError::Unwritable { what: format!("the value of {key:?}"), cause })
            }
        }
        self
    }

    /// Feeds observers the stored messages and keyframes, and runs no game logic. The state then changes only at keyframes
    /// and through [`on_playback`](afteraction_core::Builder::on_playback), but the
    /// recording stays watchable whatever has become of the logic.
    pub fn playback(self) -> Self {
        Self { is_playback: true, ..self }
    }

    /// Has [`verify`](Self::verify) tolerate and ignore as the rules say. Their renames also apply to the
    /// inputs and keyframes that the game is given.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Has [`record`](Self::record) keep every message and hash every tick, whatever the old recording left out.
    pub fn whole(self) -> Self {
        Self { is_whole: true, ..self }
    }

    /// Has [`record`](Self::record) store the shapes that this build [draws](afteraction_core::State::draw).
    pub fn with_shapes(self) -> Self {
        Self { keeps_shapes: true, ..self }
    }

    /// The same on what is intact of the recording.
    pub(crate) fn on_intact(&self) -> Result<Self> {
        Ok(Self { recording: store::intact(&self.recording)?, ..self.clone() })
    }

    pub(crate) fn engine(&self) -> Result<Engine> {
        let recording = &self.recording;
        self.error.clone().map_or(Ok(()), Err)?;
        if recording.game() != self.game.game().name() {
            return Err(ReplayError::WrongGame {
                recorded: recording.game().into(),
                given: self.game.game().name().into(),
            });
        }
        install_panic_hook();
        let bus = match recording.setup() {
            Value::Unit => self.game.start(recording.seed())?,
            stored => self.game.start_from(stored, recording.seed())?,
        };
        Engine::new(bus, recording, self.is_playback, &self.rules)
    }

    pub(crate) fn simulation(&self) -> Result<Engine> {
        if self.is_playback {
            return Err(ReplayError::Unsupported(
                "a log-only recording or a playback runs no game logic; compare it with `diff` instead",
            ));
        }
        self.engine()
    }

    /// A player at the first tick, running.
    pub fn player(&self) -> Result<Player> {
        Player::new(self.engine()?, self.is_same_game())
    }

    pub(crate) fn is_same_game(&self) -> bool {
        self.game.settings().is_empty() && self.game.game().version() == self.recording.version()
    }

    /// What is replayed.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Runs every tick, comparing messages and state, up to the first difference.
    ///
    /// # Errors
    /// If the recording cannot be run. A difference is not an error, and neither is damage.
    pub fn verify(&self) -> Result<Verdict> {
        self.verify_with_progress(|_| {})
    }

    /// Like [`verify`](Self::verify), reporting each tick that it reaches.
    pub fn verify_with_progress(&self, mut progress: impl FnMut(u64)) -> Result<Verdict> {
        verify_watching(self, |state| progress(state.recorded_tick()))
    }

    /// Whether it has no settings, rules or other changes.
    pub(crate) fn is_as_recorded(&self) -> bool {
        self.game.settings().is_empty() && self.rules == Rules::new() && !self.is_playback
    }

    /// Runs the old inputs into a new recording, with the old one's keyframe ticks and omissions.
    ///
    /// It [keeps the state](RecorderBuilder::keep_state) of every tick unless `output` says otherwise.
    /// Tags from outside keep their ticks. Those that handlers make come where they do in the new run.
    ///
    /// # Errors
    /// [`ReplayError::Crashed`] if the game dies. The new recording then ends with that crash.
    pub fn record(&self, output: RecorderBuilder) -> Result<RecorderStatus> {
        self.record_with_progress(output, |_| {})
    }

    /// Like [`record`](Self::record), reporting each tick that it reaches.
    pub fn record_with_progress(
        &self,
        mut output: RecorderBuilder,
        progress: impl FnMut(u64),
    ) -> Result<RecorderStatus> {
        let mut engine = self.simulation()?;
        let recording = &self.recording;
        if !self.is_whole {
            let header = recording.header();
            let catalog = engine.bus.catalog();
            let renamed = header.omissions.types.iter().map(|name| renamed_type(&self.rules, name));
            let known_types = renamed.filter(|name| catalog.kind_named(name).is_some());
            output = known_types.fold(output, |output, name| output.ignore_type(name));
            output = header.omissions.actors.iter().fold(output, |output, name| output.ignore_actor(name));
            output = if header.omissions.inputs_only { output.inputs_only() } else { output };
            output = output.hash_every(header.hash_every);
        }
        if self.keeps_shapes {
            output = output.keep_shapes(true);
        }
        output = afteraction_recorder::inherit_labels(output, recording.labels());
        output = afteraction_recorder::for_comparison(output)
            .keyframe_every(0)
            .parent(recording.id(), recording.start());
        let recorder = output.attach(&mut engine.bus)?;
        engine.run_into(&recorder, recording.end(), progress)?;
        Ok(recorder.finish(&engine.bus)?)
    }
}

/// Like [`Replay::verify`], showing `see` the state before each tick.
pub fn verify_watching(replay: &Replay, mut see: impl FnMut(&State)) -> Result<Verdict> {
    verify::run(replay.on_intact()?.simulation()?, verify::Share::All, &mut see)
}

/// The game where the last unbroken stretch of a replay begins, ready for recorded inputs: at its last restore, or else its start.
pub fn first_bus(replay: &Replay) -> Result<afteraction_core::Bus> {
    let mut engine = replay.simulation()?;
    let recording = &replay.recording;
    if let Some(loaded) =
        recording.restores().last().map(|tick| recording.restore_at(tick)).transpose()?.flatten()
    {
        engine.restore_stored(loaded)?;
    }
    Ok(engine.bus)
}
