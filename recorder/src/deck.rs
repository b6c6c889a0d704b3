//! Starts, splits and stops recordings, on behalf of the handle, the bus and the panic hook alike.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use afteraction_core::driver::{self, Failure, Named, Tap, TickLog, check_name};
use afteraction_core::{Control, State, time};
use afteraction_format::{crash, tag};
use afteraction_store::RecordError;

use crate::RecorderStatus;
use crate::Result;
use crate::options::{RecorderBuilder, Target};
use crate::panics::{self, Panic};
use crate::status::{Report, lock};
use crate::take::{Subject, Take};
use crate::worker::Job;

const MAX_DESCRIPTION_BYTES: usize = 1 << 16;

pub(crate) struct Deck {
    options: RecorderBuilder,
    subject: Subject,
    report: Arc<Report>,
    take: Option<Take>,
    /// Workers that are still finishing earlier files.
    closing: Vec<JoinHandle<()>>,
    ticks: u64,
    pub is_attached: bool,
}

impl Deck {
    pub fn new(options: RecorderBuilder, subject: Subject) -> Self {
        Self {
            options,
            subject,
            report: Arc::default(),
            take: None,
            closing: Vec::new(),
            ticks: 0,
            is_attached: true,
        }
    }

    pub fn status(&self) -> RecorderStatus {
        let is_recording = self.take.as_ref().is_some_and(|take| !take.progress.has_failed.load(Relaxed));
        RecorderStatus { is_recording, ticks: self.ticks, ..self.report.edit().clone() }
    }

    pub fn start(&mut self, state: &State) -> Result<()> {
        if !self.status().is_recording {
            self.close();
            self.report.edit().error = None;
            self.take = Some(Take::begin(&mut self.options, &self.subject, state, &self.report)?);
        }
        Ok(())
    }

    /// Fails with the reason why the recording ended early, if it did.
    pub fn stop(&mut self, state: Option<&State>) -> Result<RecorderStatus> {
        if let Some(state) = state.filter(|_| self.take.is_some()) {
            self.take_of(state)?;
            self.attempt(|take| take.keyframe(state));
        }
        self.close();
        self.closing.drain(..).for_each(|worker| _ = worker.join());
        let status = self.status();
        status.error.clone().map_or(Ok(status), Err)
    }

    fn close(&mut self) {
        self.closing.retain(|worker| !worker.is_finished());
        self.closing.extend(self.take.take().and_then(Take::close));
    }

    fn take_of(&mut self, state: &State) -> Result<&mut Take> {
        match &mut self.take {
            None => Err(self.report.edit().error.clone().unwrap_or(RecordError::Idle)),
            Some(take) if Arc::ptr_eq(&take.catalog, driver::catalog(state)) && !take.is_in_tick => Ok(take),
            Some(_) => Err(RecordError::Unsupported(
                "pass the bus that is being recorded, between ticks; from a handler, send a `Control`",
            )),
        }
    }

    /// An error here ends the recording, and not the game.
    fn attempt(&mut self, work: impl FnOnce(&mut Take) -> Result<()>) {
        let Some(take) = &mut self.take else { return };
        if take.progress.has_failed.load(Relaxed) {
            self.close();
        } else if let Err(error) = work(take) {
            self.report.fail(error);
            self.close();
        }
    }

    pub fn keyframe(&mut self, state: &State) -> Result<()> {
        self.take_of(state)?.keyframe(state)
    }

    pub fn tag(&mut self, state: &State, name: &str, description: &str, is_derived: bool) -> Result<()> {
        check_name(name)?;
        if description.len() > MAX_DESCRIPTION_BYTES {
            return Err(RecordError::Unsupported(
                "a tag's description is longer than 65,536 bytes; shorten it",
            ));
        }
        self.take_of(state)?.send(Job::Tag(tag(state.tick(), name, description, is_derived)));
        Ok(())
    }

    fn request_dump(
        &mut self,
        state: &State,
        reply: Option<crossbeam_channel::Sender<Result<PathBuf>>>,
    ) -> Result<()> {
        if !matches!(self.options.target, Target::Ring(..)) {
            return Err(RecordError::Unsupported("only a ring buffer can be dumped; use `Recorder::ring`"));
        }
        self.keyframe(state)?;
        self.take_of(state).map(|take| take.send(Job::Dump(reply)))
    }

    pub fn dump(&mut self, state: &State) -> Result<PathBuf> {
        let (reply, dumped) = crossbeam_channel::bounded(1);
        self.request_dump(state, Some(reply))?;
        dumped.recv().unwrap_or_else(|_| Err(self.report.edit().error.clone().unwrap_or(RecordError::Idle)))
    }

    fn after_tick(&mut self, state: &State, log: &mut TickLog) {
        let (interval, split) = (self.options.keyframe_every, self.options.split);
        let mut continued = None;
        self.ticks += u64::from(self.take.is_some());
        self.attempt(|take| {
            take.take_log(log, Some(state))?;
            let (duration_ns, bytes) =
                (time::nanos(state.time()) - take.start.start_ns, take.progress.bytes.load(Relaxed));
            continued = split
                .filter(|split| split.is_reached(duration_ns, bytes, 1))
                .map(|_| (take.id, state.tick()));
            let is_due = state.tick().is_multiple_of(interval) || take.progress.wants_keyframe.load(Relaxed);
            if is_due || continued.is_some() { take.keyframe(state) } else { Ok(()) }
        });
        if continued.is_some() && self.take.is_some() {
            self.close();
            self.options.parent = continued;
            let next = Take::begin(&mut self.options, &self.subject, state, &self.report);
            self.take = next.map_err(|error| self.report.fail(error)).ok();
        }
    }

    /// Stores a panic that no tick has caught, and closes the recording.
    pub fn seal(&mut self, panic: Panic, state: Option<&State>) {
        self.attempt(|take| {
            state.map_or(Ok(()), |state| take.keyframe(state))?;
            take.crash(crash(take.tick, take.is_in_tick, &panic.message, panic.location));
            Ok(())
        });
        // Any error has been logged, and is kept for the handle.
        let _ = self.stop(None);
    }
}

/// The bus's hold on a deck.
pub(crate) struct Seat(pub Arc<Mutex<Deck>>);

impl Tap for Seat {
    fn is_attached(&self) -> bool {
        lock(&self.0).is_attached
    }

    fn control(&mut self, state: &State, control: Control, is_derived: bool) {
        let mut deck = lock(&self.0);
        let outcome = match &control {
            _ if !deck.is_attached => Ok(()),
            Control::Start => deck.start(state).inspect_err(|error| deck.report.fail(error.clone())),
            _ if deck.take.is_none() => Ok(()),
            Control::Stop => deck.keyframe(state).map(|()| deck.close()),
            Control::Keyframe => deck.keyframe(state),
            Control::Tag { name, description, keyframe } => deck
                .tag(state, name, description, is_derived)
                .and_then(|()| if *keyframe { deck.keyframe(state) } else { Ok(()) }),
            Control::Dump => deck.request_dump(state, None),
            _ => Ok(()),
        };
        if let Err(error) = outcome {
            tracing::warn!("the recorder could not follow a request: {error}");
        }
    }

    fn tick_starting(&mut self, log: &TickLog) {
        lock(&self.0).attempt(|take| take.tick_starting(log));
    }

    fn external(&mut self, external: &Named) {
        lock(&self.0).attempt(|take| take.external(external));
    }

    fn tick_finished(&mut self, state: &State, log: &mut TickLog) {
        lock(&self.0).after_tick(state, log);
    }

    fn tick_failed(&mut self, log: &mut TickLog, failure: Failure<'_>) {
        let crash = match failure {
            Failure::Panic(message) => panics::panic_crash(log.tick, message),
            Failure::Error(error) => crash(log.tick, true, &error.to_string(), None),
        };
        let mut deck = lock(&self.0);
        deck.ticks += u64::from(deck.take.is_some());
        deck.attempt(|take| take.take_log(log, None).map(|()| take.crash(crash)));
        let _ = deck.stop(None);
    }

    fn interrupted(&mut self, state: Option<&State>) {
        let mut deck = lock(&self.0);
        // An observer's panic leaves a tick that has run, but that the recorder has not been given.
        let state = state.filter(|_| deck.take.as_ref().is_some_and(|take| !take.is_in_tick));
        match panics::last_panic().filter(|_| std::thread::panicking()) {
            Some(panic) => deck.seal(panic, state),
            None => _ = deck.stop(state),
        }
    }
}
