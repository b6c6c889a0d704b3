//! Turns the confirmed frames of a session into the ticks of a bus.
//!
//! A tick takes over the state that the game itself reached. Simulating the frame again would cost as much as a
//! rollback does, and would hide a desync whose cause does not happen twice.

use std::any::type_name;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use afteraction::adapter::Differ;
use afteraction::bus::Data;
use afteraction::{Bus, Control, Extent, Recorder, fingerprint};
use ggrs::{Config, Frame, GameStateCell, GgrsEvent, GgrsRequest, InputStatus, NULL_FRAME};

use crate::game::{Inputs, Link, Players};
use crate::notes::{MAX_FIELDS, Notes};
use crate::timeline::{FrameInputs, Timeline};
use crate::{Error, PlayerInput, Session};

/// A desync lies at most one interval of checksums back, or a few if reports are lost.
const RECENT_PAST: Duration = Duration::from_secs(20);

/// Two peers' checksums have differed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The frame that GGRS gave. The states came apart at or before it.
    pub frame: Frame,
    /// This peer's recent past. `diff` it with another's.
    pub dump: PathBuf,
}

/// Records one GGRS session, whose game has the state `S` and the input `I`. Tick N of a recording is frame N.
///
/// Dropping it records the last confirmed frames, and closes the bus's recordings. If the game has panicked, it records
/// the predicted frames too, from the tag `unconfirmed` on, so that a replay meets the same panic.
pub struct SessionRecorder<S: Clone + 'static, I: Data + Copy + PartialEq> {
    bus: Bus,
    recorders: Vec<Recorder>,
    recent_past: Recorder,
    timeline: Timeline<S, I>,
    differ: Differ,
    /// The last frame that is final once the game has handled the latest requests.
    settled: Frame,
    has_begun: bool,
    has_failed: bool,
    /// The first frame whose checksums differed.
    desync_frame: Option<Frame>,
    desync: Option<Desync>,
}

impl<S: Clone + 'static, I: Data + Copy + PartialEq> SessionRecorder<S, I> {
    /// Takes a new bus of a [registered](crate::register) game, and keeps the last 20 seconds in memory.
    ///
    /// A desync or a panic writes those to `dump`. It replaces no file: `desync.aarec` is followed by `desync_0002.aarec`.
    pub fn new(mut bus: Bus, dump: impl AsRef<Path>) -> Result<Self, Error> {
        if bus.try_get::<Link<S>>().is_none() || bus.try_get::<Inputs<I>>().is_none() {
            return Err(Error::Unregistered { state: type_name::<S>(), input: type_name::<I>() });
        }
        if bus.tick() > 0 {
            return Err(Error::UsedBus);
        }
        bus.observe(Notes::<I>::new());
        // Only the values of every frame let `diff` name the entity.
        let ring = Recorder::ring(dump, Extent::Time(RECENT_PAST)).in_memory().keep_state(true);
        Ok(Self {
            recent_past: ring.attach(&mut bus)?,
            bus,
            recorders: Vec::new(),
            timeline: Timeline::new(),
            differ: Differ::default(),
            settled: NULL_FRAME,
            has_begun: false,
            has_failed: false,
            desync_frame: None,
            desync: None,
        })
    }

    /// Records the whole session too, such as with `Recorder::to_file("match.aarec")`.
    pub fn with(mut self, output: afteraction::record::RecorderBuilder) -> Result<Self, Error> {
        self.recorders.push(output.attach(&mut self.bus)?);
        Ok(self)
    }

    /// For a game that saves something else than its state into GGRS's cells, such as bytes: `read` gives the state that was saved for a frame.
    #[must_use]
    pub fn reading_saves<C: 'static>(
        mut self,
        read: impl Fn(&GameStateCell<C>, Frame) -> Option<S> + 'static,
    ) -> Self {
        self.timeline.read_save = Box::new(move |cell, frame| read(cell.downcast_ref()?, frame));
        self
    }

    /// The game at the last recorded frame. Tags and other [`Control`]s can be sent to it.
    pub fn bus(&self) -> &Bus {
        &self.bus
    }

    /// The first desync, once it has been dumped.
    pub fn desync(&self) -> Option<&Desync> {
        self.desync.as_ref()
    }

    /// Takes in what `advance_frame` has just returned. Call it before the game handles those requests, with the game's present state.
    ///
    /// # Errors
    /// The recording ends at the first error. The game and its session are untouched.
    pub fn record<T: Config<Input = I>>(
        &mut self,
        session: &impl Session<T>,
        requests: &[GgrsRequest<T>],
        state: &S,
    ) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Err(Error::Ended);
        }
        if !std::mem::replace(&mut self.has_begun, true) {
            self.begin(session, state)?;
        }
        self.timeline.reach(state);
        let loads = requests.iter().filter_map(|request| match request {
            GgrsRequest::LoadGameState { frame, .. } => Some(*frame),
            _ => None,
        });
        let untouched = loads.min().map_or(Frame::MAX, |first| first - 1);
        self.run_through(self.settled.max(session.settled_frame().min(untouched)))?;

        self.timeline.follow(requests)?;
        if self.timeline.present != session.next_frame() {
            return Err(Error::MissedRequests {
                session: session.next_frame(),
                recorded: self.timeline.present,
            });
        }
        self.settled = session.settled_frame();
        self.has_failed = false;
        self.dump_if_due()
    }

    /// Takes note of an event of the session's. At the first `DesyncDetected` it dumps the recent past, and logs where to.
    pub fn on_event<T: Config>(&mut self, event: &GgrsEvent<T>) -> Result<(), Error> {
        if let GgrsEvent::DesyncDetected { frame, .. } = event {
            self.desync_frame.get_or_insert(*frame);
        }
        self.dump_if_due()
    }

    /// Records the last confirmed frames, and closes the recordings.
    ///
    /// # Errors
    /// Whatever ended one of them early, such as a full disk.
    pub fn finish(mut self) -> Result<(), Error> {
        self.record_the_rest()?;
        let recorders = self.recorders.drain(..).chain([self.recent_past.clone()]);
        let outcomes: Vec<_> = recorders.map(|recorder| recorder.finish(&self.bus)).collect();
        Ok(outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))?)
    }

    fn begin<T: Config>(&mut self, session: &impl Session<T>, state: &S) -> Result<(), Error> {
        if session.is_blind_to_desyncs() {
            tracing::warn!(
                "no desync will be dumped, since GGRS does not look for any; use `with_desync_detection_mode`"
            );
        }
        self.timeline.saved_frames = session.saved_frames().try_into().unwrap_or(Frame::MAX);
        (self.bus.get::<Link<S>>().begin)(&self.bus, state)
    }

    fn record_the_rest(&mut self) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_failed, true) {
            return Ok(());
        }
        self.run_through(self.settled)?;
        self.dump_if_due()
    }

    /// Records the frames up to and including one, as far as the session has run them.
    fn run_through(&mut self, last: Frame) -> Result<(), Error> {
        while self.timeline.first <= last.min(self.timeline.present - 1) {
            self.run_frame()?;
        }
        Ok(())
    }

    fn run_frame(&mut self) -> Result<(), Error> {
        let number = self.timeline.first;
        let (frame, reached) = self.timeline.take_first()?;
        self.send_inputs(&frame.inputs)?;

        let link = self.bus.get::<Link<S>>();
        link.reached.replace(reached);
        let wrong_fields = match frame.drawn.as_ref().filter(|_| frame.is_corrected) {
            Some(drawn) => (link.compare)(&mut self.differ, drawn, self.bus.get(), MAX_FIELDS + 1)?,
            None => Vec::new(),
        };
        self.notes().prepare(number, &frame, wrong_fields);
        self.bus.step()?;
        Ok(self.notes().error.take().map_or(Ok(()), Err)?)
    }

    fn notes(&mut self) -> &mut Notes<I> {
        self.bus.observer_mut().expect("`new` added it")
    }

    fn send_inputs(&self, inputs: &FrameInputs<I>) -> Result<(), Error> {
        let players =
            u8::try_from(inputs.len()).map_err(|_| Error::TooManyPlayers { players: inputs.len() })?;
        let held = &self.bus.get::<Inputs<I>>().0;
        if held.len() != inputs.len() {
            self.bus.input(Players(players))?;
        }
        for (player, &(input, status)) in (0..players).zip(inputs) {
            let input = PlayerInput { player, input, is_disconnected: status == InputStatus::Disconnected };
            // The game's own `==` may pass over a field, and takes 0.0 for -0.0.
            let held = held.get(usize::from(player)).map(fingerprint).transpose()?;
            if held != Some(fingerprint(&input)?) {
                self.bus.sender().for_peer(player.into()).send(input)?;
            }
        }
        Ok(())
    }

    /// GGRS may report a frame a moment before it is recorded.
    fn dump_if_due(&mut self) -> Result<(), Error> {
        let is_due =
            |&frame: &Frame| self.desync.is_none() && (frame <= self.timeline.first || self.has_failed);
        if let Some(frame) = self.desync_frame.filter(is_due) {
            let dump = self.recent_past.dump(&self.bus)?;
            tracing::error!(
                "the peers differ at frame {frame}; compare {dump:?} with another's dump, using `diff`"
            );
            self.desync = Some(Desync { frame, dump });
        }
        Ok(())
    }

    fn record_up_to_the_panic(&mut self) -> Result<(), Error> {
        self.run_through(self.settled)?;
        if self.timeline.first < self.timeline.present {
            self.bus.input(Control::tag("unconfirmed"))?;
        }
        self.run_through(Frame::MAX)
    }
}

impl<S: Clone + 'static, I: Data + Copy + PartialEq> Drop for SessionRecorder<S, I> {
    fn drop(&mut self) {
        let recorded = if std::thread::panicking() && !self.has_failed {
            // The frame that panicked is expected to do so again, which the bus records.
            catch_unwind(AssertUnwindSafe(|| self.record_up_to_the_panic())).unwrap_or(Ok(()))
        } else {
            self.record_the_rest()
        };
        if let Err(error) = recorded {
            tracing::error!("the last frames of the session could not be recorded: {error}");
        }
    }
}

impl<S: Clone + 'static, I: Data + Copy + PartialEq> std::fmt::Debug for SessionRecorder<S, I> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SessionRecorder")
            .field("bus", &self.bus)
            .field("desync", &self.desync)
            .finish_non_exhaustive()
    }
}
