//! Starts, splits and stops recordings, on behalf of the handle, the bus and the panic hook alike.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, TryLockError};
use std::thread::JoinHandle;
use std::time::Duration;

use afteraction_core::access::{Failure, Inspect, Tap};
use afteraction_core::events::{Named, TickLog};
use afteraction_core::registry::check_name;
use afteraction_core::{Control, State, time};
use afteraction_format::{crash, tag};
use afteraction_store::RecordError;

use crate::RecorderStatus;
use crate::error::Result;
use crate::open_recording::{GameIdentity, OpenRecording};
use crate::options::{RecorderBuilder, Target};
use crate::panics::{self, Panic, Seal};
use crate::protocol::ToWorker;
use crate::status::{SharedStatus, lock};

const MAX_DESCRIPTION_BYTES: usize = 1 << 16;

pub(crate) struct Controller {
    options: RecorderBuilder,
    game: GameIdentity,
    shared_status: Arc<SharedStatus>,
    open: Option<OpenRecording>,
    /// Workers that are still finishing earlier files.
    closing: Vec<JoinHandle<()>>,
    ticks: u64,
    pub is_attached: bool,
}

impl Controller {
    pub fn new(options: RecorderBuilder, game: GameIdentity) -> Self {
        Self {
            options,
            game,
            shared_status: Arc::default(),
            open: None,
            closing: Vec::new(),
            ticks: 0,
            is_attached: true,
        }
    }

    pub fn status(&mut self) -> RecorderStatus {
        let is_recording = self.open.as_mut().is_some_and(|open| !open.progress().has_failed);
        RecorderStatus { is_recording, ticks: self.ticks, ..self.shared_status.edit().clone() }
    }

    pub fn start(&mut self, state: &State) -> Result<()> {
        if !self.status().is_recording {
            self.close();
            self.shared_status.edit().error = None;
            self.open =
                Some(OpenRecording::begin(&mut self.options, &self.game, state, &self.shared_status)?);
        }
        Ok(())
    }

    /// Fails with the reason why the recording ended early, if it did.
    pub fn stop(&mut self, state: Option<&State>) -> Result<RecorderStatus> {
        if let Some(state) = state.filter(|_| self.open.is_some()) {
            self.open_for(state)?;
            self.attempt(|open| open.keyframe(state));
        }
        self.close();
        self.closing.drain(..).for_each(|worker| _ = worker.join());
        let status = self.status();
        status.error.clone().map_or(Ok(status), Err)
    }

    fn close(&mut self) {
        self.closing.retain(|worker| !worker.is_finished());
        self.closing.extend(self.open.take().and_then(OpenRecording::close));
    }

    fn open_for(&mut self, state: &State) -> Result<&mut OpenRecording> {
        match &mut self.open {
            None => Err(self.shared_status.edit().error.clone().unwrap_or(RecordError::Idle)),
            Some(open) if Arc::ptr_eq(&open.catalog, state.catalog()) && !open.is_in_tick => Ok(open),
            Some(_) => Err(RecordError::Unsupported(
                "pass the bus that is being recorded, between ticks; from a handler, send a `Control`",
            )),
        }
    }

    /// An error here ends the recording, and not the game.
    fn attempt(&mut self, work: impl FnOnce(&mut OpenRecording) -> Result<()>) {
        let Some(open) = &mut self.open else { return };
        if open.progress().has_failed {
            self.close();
        } else if let Err(error) = work(open) {
            self.shared_status.fail(error);
            self.close();
        }
    }

    pub fn keyframe(&mut self, state: &State) -> Result<()> {
        self.open_for(state)?.keyframe(state)
    }

    pub fn tag(&mut self, state: &State, name: &str, description: &str, is_derived: bool) -> Result<()> {
        check_name(name)?;
        if description.len() > MAX_DESCRIPTION_BYTES {
            return Err(RecordError::Unsupported(
                "a tag's description is longer than 65,536 bytes; shorten it",
            ));
        }
        self.open_for(state)?.send(ToWorker::Tag(tag(state.tick(), name, description, is_derived)));
        Ok(())
    }

    fn request_dump(&mut self, state: &State, is_awaited: bool) -> Result<()> {
        if !matches!(self.options.target, Target::Ring(..)) {
            return Err(RecordError::Unsupported("only a ring buffer can be dumped; use `Recorder::ring`"));
        }
        self.keyframe(state)?;
        self.open_for(state).map(|open| open.send(ToWorker::Dump { is_awaited }))
    }

    pub fn dump(&mut self, state: &State) -> Result<PathBuf> {
        self.request_dump(state, true)?;
        let dumped = self.open_for(state)?.wait_for_dump();
        dumped.unwrap_or_else(|| Err(self.shared_status.edit().error.clone().unwrap_or(RecordError::Idle)))
    }

    fn after_tick(&mut self, state: &State, log: &mut TickLog) {
        let RecorderBuilder { keyframe_every, split, .. } = self.options;
        self.ticks += u64::from(self.open.is_some());
        let mut split_off = None;
        self.attempt(|open| {
            open.take_log(log, Some(state))?;
            let progress = open.progress();
            let duration_ns = time::nanos(state.time()) - open.start.start_ns;
            if split.is_some_and(|split| split.is_reached(duration_ns, progress.bytes, 1)) {
                split_off = Some((open.id, state.tick()));
            }
            let is_due = state.tick().is_multiple_of(keyframe_every) || progress.wants_keyframe;
            if is_due || split_off.is_some() { open.keyframe(state) } else { Ok(()) }
        });
        if split_off.is_some() && self.open.is_some() {
            self.close();
            self.options.parent = split_off;
            let next = OpenRecording::begin(&mut self.options, &self.game, state, &self.shared_status);
            self.open = next.map_err(|error| self.shared_status.fail(error)).ok();
        }
    }

    /// Stores a panic that no tick has caught, and closes the recording.
    pub fn seal(&mut self, panic: Panic, state: Option<&State>) {
        self.attempt(|open| {
            state.map_or(Ok(()), |state| open.keyframe(state))?;
            open.crash(crash(open.tick, open.is_in_tick, &panic.message, panic.location));
            Ok(())
        });
        // Any error has been logged, and is kept for the handle.
        let _ = self.stop(None);
    }
}

/// The bus's hold on a controller.
pub(crate) struct BusTap(pub Arc<Mutex<Controller>>);

impl Tap for BusTap {
    fn is_attached(&self) -> bool {
        lock(&self.0).is_attached
    }

    fn control(&mut self, state: &State, control: Control, is_derived: bool) {
        let mut controller = lock(&self.0);
        let outcome = match &control {
            _ if !controller.is_attached => Ok(()),
            Control::Start => {
                controller.start(state).inspect_err(|error| controller.shared_status.fail(error.clone()))
            }
            _ if controller.open.is_none() => Ok(()),
            Control::Stop => controller.keyframe(state).map(|()| controller.close()),
            Control::Keyframe => controller.keyframe(state),
            Control::Tag { name, description, keyframe } => controller
                .tag(state, name, description, is_derived)
                .and_then(|()| if *keyframe { controller.keyframe(state) } else { Ok(()) }),
            Control::Dump => controller.request_dump(state, false),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            tracing::warn!("the recorder could not follow a request: {error}");
        }
    }

    fn tick_starting(&mut self, log: &TickLog) {
        lock(&self.0).attempt(|open| open.tick_starting(log));
    }

    fn external(&mut self, external: &Named) {
        lock(&self.0).attempt(|open| open.external(external));
    }

    fn tick_finished(&mut self, state: &State, log: &mut TickLog) {
        lock(&self.0).after_tick(state, log);
    }

    fn tick_failed(&mut self, log: &mut TickLog, failure: Failure<'_>) {
        let crash = match failure {
            Failure::Panic(message) => panics::panic_crash(log.tick, message),
            Failure::Error(error) => crash(log.tick, true, &error.to_string(), None),
        };
        let mut controller = lock(&self.0);
        controller.ticks += u64::from(controller.open.is_some());
        controller.attempt(|open| open.take_log(log, None).map(|()| open.crash(crash)));
        let _ = controller.stop(None);
    }

    fn interrupted(&mut self, state: Option<&State>) {
        let mut controller = lock(&self.0);
        // An observer's panic leaves a tick that has run, but that the recorder has not been given.
        let state = state.filter(|_| controller.open.as_ref().is_some_and(|open| !open.is_in_tick));
        match panics::last_panic().filter(|_| std::thread::panicking()) {
            Some(panic) => controller.seal(panic, state),
            None => _ = controller.stop(state),
        }
    }
}

impl Seal for Mutex<Controller> {
    /// Gives up after a while, since this very thread may hold the lock. The crash tail then remains.
    fn seal(&self, panic: &Panic) {
        for _ in 0..200 {
            match self.try_lock() {
                Ok(mut controller) => return controller.seal(panic.clone(), None),
                Err(TryLockError::Poisoned(controller)) => {
                    return controller.into_inner().seal(panic.clone(), None);
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}
