//! Starts, splits and stops recordings, on behalf of the handle, the bus and the panic hook alike.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, TryLockError};
use std::thread::JoinHandle;
use std::time::Duration;

use afteraction_core::access::{Activity, Claim, Inspect};
use afteraction_core::events::LentLog;
use afteraction_core::registry::check_name;
use afteraction_core::{Control, State, time};
use afteraction_format::{Crash, crash, tag};
use afteraction_store::{RecordError, host};

use crate::error::Result;
use crate::open_recording::OpenRecording;
use crate::opening::GameIdentity;
use crate::options::{RecorderBuilder, Target};
use crate::panics::{Panic, Seal};
use crate::protocol::ToWorker;
use crate::status::SharedStatus;
use crate::{RecorderStatus, ring};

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
    /// A crash has ended the recording. If the game gets over it by a restore, the next one begins there.
    resumes_after_restore: bool,
    /// The process has been told to end, so the next tick is the last.
    pub is_told_to_end: bool,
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
            resumes_after_restore: false,
            is_told_to_end: false,
        }
    }

    pub fn status(&mut self) -> RecorderStatus {
        let is_recording = self.open.as_mut().is_some_and(|open| !open.progress().has_failed);
        RecorderStatus { is_recording, ticks: self.ticks, ..self.shared_status.edit().clone() }
    }

    pub fn activity(&self) -> Activity {
        match (self.is_attached, &self.open) {
            (false, _) => Activity::Detached,
            (true, None) => Activity::Idle,
            (true, Some(_)) => Activity::Recording,
        }
    }

    pub fn keeps_shapes(&self) -> bool {
        self.options.keeps_shapes && self.activity() == Activity::Recording
    }

    /// Beside a file, a ring is not stopped or started by a message, since it is there for what nobody expects.
    pub fn claim(&self, control: &Control) -> Claim {
        let is_ring = matches!(self.options.target, Target::Ring(..));
        match control {
            _ if !self.is_attached => Claim::None,
            Control::Start | Control::Stop | Control::Dump if self.options.is_independent => Claim::None,
            Control::Start | Control::Stop if is_ring => Claim::Weak,
            Control::Dump if !is_ring => Claim::Weak,
            _ => Claim::Strong,
        }
    }

    pub fn obey(&mut self, state: &State, control: &Control, is_derived: bool) -> Result<()> {
        match control {
            _ if !self.is_attached => Ok(()),
            Control::Start => self.start(state).inspect_err(|error| self.shared_status.fail(error.clone())),
            _ if self.open.is_none() => Ok(()),
            Control::Stop => self.keyframe(state).map(|()| self.close()),
            Control::Keyframe => self.keyframe(state),
            Control::Tag { name, description, keyframe } => {
                self.tag(state, name, description, is_derived)?;
                if *keyframe { self.keyframe(state) } else { Ok(()) }
            }
            Control::Dump => self.ring(state).map(|ring| ring.send(ToWorker::Dump { is_awaited: false })),
            _ => Ok(()),
        }
    }

    /// Turns the rings that killed runs have left into files.
    pub fn save_leftovers(&self) {
        if let Target::Ring(path, _) = &self.options.target {
            let saved = match &self.options.storage {
                Some(storage) => ring::save_stored_leftovers(&**storage, path),
                None => ring::save_leftovers(path),
            };
            self.shared_status.edit().files.extend(saved);
        }
    }

    pub fn start(&mut self, state: &State) -> Result<()> {
        self.resumes_after_restore = false;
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
        self.resumes_after_restore = false;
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
        self.close_as(false);
    }

    fn close_as(&mut self, is_early: bool) {
        self.closing.retain(|worker| !worker.is_finished());
        self.closing.extend(self.open.take().and_then(|open| open.close(is_early)));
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
    pub fn attempt(&mut self, work: impl FnOnce(&mut OpenRecording) -> Result<()>) {
        let Some(open) = &mut self.open else { return };
        if open.progress().has_failed {
            self.close();
        } else if let Err(error) = work(open) {
            self.shared_status.fail(error);
            self.close_as(true);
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
        self.open_for(state)?.tag(tag(state.recorded_tick(), name, description, is_derived))
    }

    /// The open ring, with the present state in it.
    fn ring(&mut self, state: &State) -> Result<&mut OpenRecording> {
        if !matches!(self.options.target, Target::Ring(..)) {
            return Err(RecordError::Unsupported("only a ring buffer can be dumped; use `Recorder::ring`"));
        }
        self.keyframe(state)?;
        self.open_for(state)
    }

    pub fn dump(&mut self, state: &State) -> Result<PathBuf> {
        let dumped = self.ring(state)?.dump();
        dumped.unwrap_or_else(|| Err(self.shared_status.edit().error.clone().unwrap_or(RecordError::Idle)))
    }

    /// An observer's panic leaves a tick that has run, but that the recorder has not been given.
    pub fn is_between_ticks(&self) -> bool {
        self.open.as_ref().is_some_and(|open| !open.is_in_tick)
    }

    /// The state that is about to be replaced is the last of its stretch.
    pub fn before_restore(&mut self, state: &State) {
        if self.is_between_ticks() {
            self.attempt(|open| open.keyframe(state));
        } else if self.open.is_some() {
            self.end_run(None, None);
            self.resumes_after_restore = true;
        }
    }

    pub fn after_restore(&mut self, state: &State, is_recorded: bool) {
        let can_resume = self.is_attached && !matches!(self.options.target, Target::Writer(_));
        if self.resumes_after_restore
            && can_resume
            && let Err(error) = self.start(state)
        {
            self.shared_status.fail(error);
        }
        if is_recorded {
            self.attempt(|open| open.restore(state));
        }
    }

    pub fn after_tick(&mut self, state: &State, log: &LentLog) {
        let RecorderBuilder { keyframe_every, split, .. } = self.options;
        let tick = state.recorded_tick();
        self.ticks += u64::from(self.open.is_some());
        let mut split_off = None;
        self.attempt(|open| {
            open.take_log(log, Some(state))?;
            let progress = open.progress();
            let duration_ns = time::nanos(state.recorded_time()) - open.start.start_ns;
            if split.is_some_and(|split| split.is_reached(duration_ns, progress.bytes, 1)) {
                split_off = Some((open.id, tick));
            }
            let is_due = tick.is_multiple_of(keyframe_every) || progress.wants_keyframe;
            if is_due || split_off.is_some() { open.keyframe(state) } else { Ok(()) }
        });
        if self.is_told_to_end {
            self.end_run(Some(state), None);
        } else if split_off.is_some() && self.open.is_some() {
            self.close();
            self.options.parent = split_off;
            let next = OpenRecording::begin(&mut self.options, &self.game, state, &self.shared_status);
            self.open = next.map_err(|error| self.shared_status.fail(error)).ok();
        }
    }

    pub fn after_failed_tick(&mut self, log: &LentLog, crash: Crash) {
        let was_open = self.open.is_some();
        self.ticks += u64::from(was_open);
        self.attempt(|open| open.take_log(log, None));
        self.end_run(None, Some(crash));
        self.resumes_after_restore = was_open;
    }

    /// Stores how the run ends, dumps a ring, and waits until all is on the disk.
    pub fn end_run(&mut self, state: Option<&State>, crash: Option<Crash>) {
        self.attempt(|open| {
            state.map_or(Ok(()), |state| open.keyframe(state))?;
            open.end_run(crash);
            Ok(())
        });
        // Any error has been logged, and is kept for the handle.
        let _ = self.stop(None);
    }

    /// Stores a panic that no tick has caught, and closes the recording.
    pub fn seal(&mut self, panic: Panic, state: Option<&State>) {
        let crash =
            self.open.as_ref().map(|open| crash(open.tick, open.is_in_tick, &panic.message, panic.location));
        self.end_run(state, crash);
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
                Err(TryLockError::WouldBlock) => host::pause(Duration::from_millis(1)),
            }
        }
    }
}
