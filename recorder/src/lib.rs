//! Live recording. Not for direct use: depend on `afteraction`.
//!
//! Invariant: no failure here stops the game, and nothing is dropped silently.

mod build;
mod deck;
mod detail;
mod encoder;
mod facts;
mod files;
mod link;
mod options;
mod output;
mod panics;
mod status;
mod tail;
mod take;
mod worker;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use afteraction_core::text::suggest;
use afteraction_core::{Bus, BusError, State, driver};
use afteraction_format::FormatError;
use afteraction_store::RecordError;
pub use build::build_fingerprint;
use deck::{Deck, Seat};
pub use files::numbered_path;
use options::Target;
pub use options::{Extent, RecorderBuilder, for_comparison};
pub use panics::{install_panic_hook, panic_crash, quiet_panics};
pub use status::RecorderStatus;
use status::lock;
pub use take::platform;

type Result<T, E = RecordError> = std::result::Result<T, E>;

fn unstorable(tick: u64) -> impl FnOnce(FormatError) -> RecordError {
    move |cause| RecordError::Format { tick, cause }
}

/// A handle to the recording of a bus.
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
pub struct Recorder(Arc<Mutex<Deck>>);

impl Recorder {
    /// Records to a file, with a crash tail beside it until it is closed.
    pub fn to_file(path: impl AsRef<Path>) -> RecorderBuilder {
        RecorderBuilder::new(Target::File(path.as_ref().to_owned()))
    }

    /// Records to any sink. There is no crash tail, so a killed process loses its last second or so.
    pub fn to_writer(writer: impl Write + Send + 'static) -> RecorderBuilder {
        RecorderBuilder::new(Target::Writer(Some(Box::new(writer))))
    }

    /// Keeps at least the last so much time, or at most so many bytes, in memory.
    ///
    /// It is written to `path` on [`dump`](Self::dump) and on a panic. A dump replaces no file:
    /// `crash.aarec` is followed by `crash_0002.aarec`.
    pub fn ring(path: impl AsRef<Path>, keep: Extent) -> RecorderBuilder {
        RecorderBuilder::new(Target::Ring(path.as_ref().to_owned(), keep))
    }

    fn attach(options: RecorderBuilder, bus: &mut Bus) -> Result<Self, RecordError> {
        if driver::is_tapped(bus) {
            return Err(RecordError::AlreadyAttached);
        }
        check(&options, bus)?;
        let (game, setup) = driver::recipe(bus);
        let subject =
            take::Subject { game: game.name().into(), version: game.version().into(), setup: setup.clone() };
        let (starts_idle, seals) = (options.starts_idle, options.seals_on_any_panic);
        let recorder = Self(Arc::new(Mutex::new(Deck::new(options, subject))));
        if !starts_idle {
            recorder.start(bus)?;
        }
        install_panic_hook();
        if seals {
            panics::seal_on_any_panic(&recorder.0);
        }
        driver::attach(bus, Box::new(Seat(recorder.0.clone())));
        Ok(recorder)
    }

    /// Starts a recording from the present state, unless one is running. Each has a file of its own.
    pub fn start(&self, bus: &Bus) -> Result<(), RecordError> {
        let mut deck = lock(&self.0);
        if driver::is_poisoned(bus) {
            return Err(BusError::Poisoned { tick: bus.tick() }.into());
        }
        if deck.is_attached {
            deck.start(bus)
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

    /// Stops, and makes room for another recorder.
    pub fn finish(self, bus: &Bus) -> Result<RecorderStatus, RecordError> {
        let mut deck = lock(&self.0);
        let stopped = deck.stop(Some(bus));
        deck.is_attached = deck.status().is_recording;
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
    let catalog = driver::catalog(state);
    if let Some(name) = options.omissions.types.iter().find(|name| catalog.kind_named(name).is_none()) {
        let remedy = suggest(name, catalog.messages.iter().map(|message| &*message.name));
        return Err(BusError::UnknownName { what: "message", name: name.clone(), remedy }.into());
    }
    if options.split.is_some() && !matches!(options.target, Target::File(_)) {
        return Err(RecordError::Unsupported(
            "only a recording to a file can be split; use `Recorder::to_file`",
        ));
    }
    let starts_midway = options.split.is_some() || matches!(options.target, Target::Ring(..));
    match driver::unsaved_part(state) {
        Some(part) if starts_midway && !driver::is_log_only(state) => {
            Err(BusError::NotRestorable { part: part.to_owned() }.into())
        }
        _ => Ok(()),
    }
}
