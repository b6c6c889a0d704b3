//! What a game holds to start, mark and stop its recording.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use afteraction_core::access::{Inspect, InspectBus, Tappable};
use afteraction_core::registry::check_name;
use afteraction_core::text::suggest;
use afteraction_core::{Bus, BusError, State};
use afteraction_store::RecordError;
use afteraction_store::host::IS_WEB;

use crate::controller::Controller;
use crate::error::Result;
use crate::opening::GameIdentity;
use crate::options::Target;
use crate::panics::{self, install_panic_hook};
use crate::status::lock;
use crate::tap::BusTap;
use crate::{Extent, RecorderBuilder, RecorderStatus, shutdown};

/// A handle to a recording of a bus. A bus can have several, such as a file and a ring.
///
/// Dropping the handle changes nothing: the recording goes on, and is closed when the bus is dropped.
/// Call [`finish`](Self::finish) to learn whether all went well.
///
/// ```
/// # let game = afteraction::Game::new("count", "1", |&by: &u64, game| _ = game.component("count", 0u64).on(move |count, _: &afteraction::Tick, _| *count += 1 + by));
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.aarec");
/// let mut bus = game.start(0)?;
/// let recorder = afteraction::Recorder::to_file(&path).keyframe_every(60).attach(&mut bus)?;
/// bus.step()?;
/// recorder.tag(&bus, "first-blood", "")?;
/// assert_eq!(recorder.finish(&bus)?.ticks, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recorder(Arc<Mutex<Controller>>);

impl Recorder {
    /// Records to a file, with a crash tail beside it until it is closed.
    pub fn to_file(path: impl AsRef<Path>) -> RecorderBuilder {
        RecorderBuilder::new(Target::File(path.as_ref().to_owned()))
    }

    /// Records to any sink. There is no crash tail, so a killed process loses its last second or so.
    pub fn to_writer(writer: impl Write + Send + 'static) -> RecorderBuilder {
        RecorderBuilder::new(Target::Writer(Some(Box::new(writer))))
    }

    /// Keeps at least the last so much time, or at most so many bytes.
    ///
    /// It is written to `path` on [`dump`](Self::dump) and on a panic. A dump replaces no file:
    /// `crash.aarec` is followed by `crash_0002.aarec`.
    ///
    /// Until it is closed, it also lies in the folder `crash.aarec.ring`, which outlives an abort or a kill. Readers
    /// find that under `path`, and the next ring with this path makes a dump of it.
    ///
    /// A game with an unsaved component can only be replayed from its start. Its ring must therefore begin at
    /// tick 0, and keeps the inputs and hashes of all older ticks.
    pub fn ring(path: impl AsRef<Path>, keep: Extent) -> RecorderBuilder {
        RecorderBuilder::new(Target::Ring(path.as_ref().to_owned(), keep))
    }

    fn attach(mut options: RecorderBuilder, bus: &mut Bus) -> Result<Self, RecordError> {
        for (key, value) in bus.game().labels() {
            options.labels.entry(key.clone()).or_insert_with(|| value.clone());
        }
        check(&options, bus)?;
        let game = GameIdentity {
            name: bus.game().name().into(),
            version: bus.game().version().into(),
            setup: bus.stored_setup().clone(),
        };
        let starts_idle = options.starts_idle;
        let seals = options.seals_on_any_panic;
        let recorder = Self(Arc::new(Mutex::new(Controller::new(options, game))));
        lock(&recorder.0).save_leftovers();
        if !starts_idle {
            recorder.start(bus)?;
        }
        install_panic_hook();
        if seals {
            panics::seal_on_any_panic(recorder.0.clone());
        }
        shutdown::register(&recorder.0);
        bus.attach_tap(Box::new(BusTap(recorder.0.clone())));
        Ok(recorder)
    }

    /// Starts a recording from the present state, unless one is running. Each has a file of its own.
    pub fn start(&self, bus: &Bus) -> Result<(), RecordError> {
        let mut controller = lock(&self.0);
        if bus.is_poisoned() {
            return Err(BusError::Poisoned { tick: bus.tick() }.into());
        }
        if controller.is_attached {
            controller.start(bus)
        } else {
            Err(RecordError::Unsupported("this recorder has finished; attach a new one"))
        }
    }

    /// Saves the last state, closes the file and waits until it is on disk. It can be started again.
    ///
    /// # Errors
    /// Whatever ended the recording early.
    pub fn stop(&self, bus: &Bus) -> Result<RecorderStatus, RecordError> {
        lock(&self.0).stop(Some(bus))
    }

    /// Stops for good.
    pub fn finish(self, bus: &Bus) -> Result<RecorderStatus, RecordError> {
        let mut controller = lock(&self.0);
        let stopped = controller.stop(Some(bus));
        controller.is_attached = controller.status().is_recording;
        stopped
    }

    /// Marks the present tick. Follow it with [`keyframe`](Self::keyframe) to make seeking there instant.
    pub fn tag(&self, bus: &Bus, name: &str, description: &str) -> Result<(), RecordError> {
        lock(&self.0).tag(bus, name, description, false)
    }

    /// Saves the whole state now.
    pub fn keyframe(&self, bus: &Bus) -> Result<(), RecordError> {
        lock(&self.0).keyframe(bus)
    }

    /// Writes a ring buffer to a new file, and returns its path. The ring goes on.
    pub fn dump(&self, bus: &Bus) -> Result<PathBuf, RecordError> {
        lock(&self.0).dump(bus)
    }

    /// What it has done so far, and any error.
    pub fn status(&self) -> RecorderStatus {
        lock(&self.0).status()
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Recorder").field(&self.status()).finish()
    }
}

fn check(options: &RecorderBuilder, state: &State) -> Result<(), RecordError> {
    let catalog = state.catalog();
    options.labels.keys().try_for_each(|key| check_name(key))?;
    if let Some(name) = options.omissions.types.iter().find(|name| catalog.kind_named(name).is_none()) {
        let remedy = suggest(name, catalog.messages.iter().map(|message| &*message.name));
        return Err(BusError::UnknownName { what: "message", name: name.clone(), remedy }.into());
    }
    if options.split.is_some() && !matches!(options.target, Target::File(_)) {
        return Err(RecordError::Unsupported(
            "only a recording to a file can be split; use `Recorder::to_file`",
        ));
    }
    if options.is_in_memory && !matches!(options.target, Target::Ring(..)) {
        return Err(RecordError::Unsupported("only a ring buffer can stay in memory; use `Recorder::ring`"));
    }
    if options.storage.is_some() && !matches!(options.target, Target::Ring(..)) {
        return Err(RecordError::Unsupported(
            "only a ring buffer can lie in a storage; use `Recorder::ring`",
        ));
    }
    if IS_WEB && options.storage.is_none() && !matches!(options.target, Target::Writer(_)) {
        return Err(RecordError::Unsupported(
            "a browser has no files; use `Recorder::ring` with `stored_in`, or `Recorder::to_writer`",
        ));
    }
    let is_late = options.starts_idle || state.recorded_tick() > 0;
    let starts_midway = options.split.is_some() || (is_late && matches!(options.target, Target::Ring(..)));
    match state.unsaved_part() {
        Some(part) if starts_midway && !state.is_log_only() => {
            Err(BusError::NotRestorable { part: part.to_owned() }.into())
        }
        _ => Ok(()),
    }
}

impl RecorderBuilder {
    /// Starts recording the bus from its present state.
    pub fn attach(self, bus: &mut Bus) -> Result<Recorder> {
        Recorder::attach(self, bus)
    }
}
