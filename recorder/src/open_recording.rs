//! The game thread's side of one recording, from its first keyframe to its close.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use afteraction_core::State;
use afteraction_core::access::Inspect;
use afteraction_core::events::{LentLog, Named, TickLog};
use afteraction_core::limits::MAX_TAG_BYTES;
use afteraction_core::registry::{Catalog, Directory, Omissions};
use afteraction_format::{BlockKind, Crash, Header, Packer, RecordingId, Span, Tag, tag_bytes};
use afteraction_store::RecordError;
use crossbeam_channel::Receiver;

use crate::detail::Detail;
use crate::encoder::Encoder;
use crate::error::Result;
use crate::facts::Facts;
use crate::link::Link;
use crate::opening::{self, GameIdentity, Opened};
use crate::options::RecorderBuilder;
use crate::output::Output;
use crate::protocol::{FromWorker, Hashes, ToWorker};
use crate::status::SharedStatus;
use crate::tail::Tail;
use crate::worker::Worker;

/// What the worker has said of its file so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Ticks before this one are in the file.
    pub written_until: u64,
    pub bytes: u64,
    pub wants_keyframe: bool,
    pub has_failed: bool,
}

pub(crate) struct OpenRecording {
    pub id: RecordingId,
    pub catalog: Arc<Catalog>,
    omissions: Omissions,
    progress: Progress,
    pub start: Span,
    last_keyframe: u64,
    /// The number of the next tick to run.
    pub tick: u64,
    pub is_in_tick: bool,
    bytes_of_tags: usize,
    detail: Detail,
    tail: Tail,
    link: Link,
    answers: Receiver<FromWorker>,
    shared_status: Arc<SharedStatus>,
}

impl OpenRecording {
    /// The header and first keyframe are written before this returns, so a crash in the very next tick replays.
    pub fn begin(
        options: &mut RecorderBuilder,
        game: &GameIdentity,
        state: &State,
        shared_status: &Arc<SharedStatus>,
    ) -> Result<Self> {
        let header = opening::header(options, game, state);
        let Header { id, start, .. } = header;
        let catalog = state.catalog().clone();
        let keyframe = state.keyframe()?;
        let mut packer = Packer::default();
        let Opened { output, tail, is_later_part } =
            opening::open(options, header, &mut packer, shared_status)?;
        let tail = Tail::new(id, state, &options.omissions, tail, options.seals_on_any_panic)?;
        let (answer_sender, answers) = crossbeam_channel::unbounded();
        let keeps_its_past =
            matches!(output, Output::Ring(_)) && state.unsaved_part().is_some() && !state.is_log_only();
        let mut worker = Worker {
            thin_encoder: keeps_its_past.then(|| Encoder::thin(state, start)),
            encoder: Encoder::new(catalog.clone(), Directory::new(state, &options.omissions), start),
            facts: Facts::new(catalog.clone(), options.keeps_state == Some(true)),
            undigested_bytes: 0,
            packer,
            output: Some(output),
            answers: answer_sender,
            bytes: 0,
            shared_status: shared_status.clone(),
        };
        if is_later_part {
            worker.mark(BlockKind::LATER_PART)?;
        }
        worker.work(ToWorker::Keyframe(keyframe))?;
        Ok(Self {
            id,
            catalog,
            omissions: options.omissions.clone(),
            progress: Progress::default(),
            start,
            last_keyframe: start.first_tick,
            tick: start.first_tick,
            is_in_tick: false,
            bytes_of_tags: 0,
            detail: Detail::new(options, state, start),
            tail,
            link: if options.is_threadless { Link::Inline(Box::new(worker)) } else { Link::spawn(worker)? },
            answers,
            shared_status: shared_status.clone(),
        })
    }

    pub fn send(&mut self, request: ToWorker) {
        self.link.send(request, &self.shared_status);
    }

    /// Takes note of progress, and gives back an answer that somebody waits for.
    fn hear(&mut self, answer: FromWorker) -> Option<FromWorker> {
        match answer {
            FromWorker::Wrote { total_bytes, wants_keyframe_after } => {
                self.progress.bytes = total_bytes;
                self.progress.wants_keyframe = wants_keyframe_after == Some(self.last_keyframe);
            }
            FromWorker::Stored { until } => self.progress.written_until = until,
            FromWorker::Failed => self.progress.has_failed = true,
            FromWorker::Dumped(_) | FromWorker::Restored => return Some(answer),
        }
        None
    }

    /// Takes in the answers that have come.
    pub fn progress(&mut self) -> Progress {
        while let Ok(answer) = self.answers.try_recv() {
            self.hear(answer);
        }
        self.progress
    }

    /// Sends a request, and waits for its answer. There is none if the worker fails first.
    fn ask(&mut self, request: ToWorker) -> Option<FromWorker> {
        self.send(request);
        while !self.progress.has_failed {
            let answer = self.answers.recv().ok()?;
            if let Some(awaited) = self.hear(answer) {
                return Some(awaited);
            }
        }
        None
    }

    pub fn dump(&mut self) -> Option<Result<PathBuf>> {
        match self.ask(ToWorker::Dump { is_awaited: true })? {
            FromWorker::Dumped(dumped) => Some(dumped),
            _ => None,
        }
    }

    /// Stores the state that the next tick starts from. It waits for that, since the crash tail is about to lean on it.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.tail.follow(state, &self.omissions);
        let directory = Box::new(Directory::new(state, &self.omissions));
        self.ask(ToWorker::Restore(state.keyframe()?, directory));
        Ok(())
    }

    pub fn tag(&mut self, tag: Tag) -> Result<()> {
        let bytes = self.bytes_of_tags + tag_bytes(&tag);
        if bytes > MAX_TAG_BYTES {
            return Err(RecordError::TooManyTags);
        }
        self.bytes_of_tags = bytes;
        self.send(ToWorker::Tag(tag));
        Ok(())
    }

    pub fn tick_starting(&mut self, log: &TickLog) -> Result<()> {
        self.is_in_tick = true;
        self.tail.tick_starting(log, self.progress.written_until)
    }

    pub fn external(&mut self, external: &Named) -> Result<()> {
        self.tail.external(external, self.progress.written_until)
    }

    pub fn tick_ran(&mut self, log: &TickLog) -> Result<()> {
        self.tail.tick_ran(log, self.progress.written_until)
    }

    /// `state` is the one after the tick, unless the tick died.
    pub fn take_log(&mut self, log: &LentLog, state: Option<&State>) -> Result<()> {
        let mut hashes = Hashes::default();
        let full_blocks = match state {
            Some(state) => self.detail.after_tick(state, log.dt_ns, &mut hashes)?,
            None => Vec::new(),
        };
        self.tail.remember(&hashes);
        self.tick = log.tick + 1;
        self.is_in_tick = false;
        self.send(ToWorker::Tick { log: log.clone(), hashes, died: state.is_none() });
        full_blocks.into_iter().for_each(|request| self.send(request));
        Ok(())
    }

    fn flush_detail(&mut self) {
        self.detail.flush().into_iter().for_each(|request| self.send(request));
    }

    pub fn keyframe(&mut self, state: &State) -> Result<()> {
        if self.last_keyframe != state.recorded_tick() {
            self.last_keyframe = state.recorded_tick();
            self.progress.wants_keyframe = false;
            self.flush_detail();
            self.send(ToWorker::Keyframe(state.keyframe()?));
        }
        Ok(())
    }

    /// Stores how the run ends, with what is known of a tick that is still running. A ring is dumped.
    pub fn end_run(&mut self, crash: Option<Crash>) {
        if let Some(tick) = self.tail.take_running().filter(|_| self.is_in_tick) {
            self.send(ToWorker::Unfinished { tick, died: crash.is_some() });
        }
        self.flush_detail();
        crash.into_iter().for_each(|crash| self.send(ToWorker::Crash(crash)));
        self.send(ToWorker::Dump { is_awaited: false });
    }

    /// Returns the thread that is finishing the file. `is_early` says that an error has ended the recording, and not the run.
    pub fn close(mut self, is_early: bool) -> Option<JoinHandle<()>> {
        self.tail.close();
        self.flush_detail();
        self.send(ToWorker::Close { is_early });
        self.link.hang_up()
    }
}
