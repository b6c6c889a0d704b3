//! The game thread's side of one recording, from its first keyframe to its close.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use afteraction_core::access::Inspect;
use afteraction_core::events::{Named, TickLog};
use afteraction_core::registry::{Catalog, Directory};
use afteraction_core::value::Columns;
use afteraction_core::{State, Value, time};
use afteraction_format::{
    Crash, FileWriter, Header, Packer, RecordingId, Span, TailEncoder, TailInput, TailTick,
};
use afteraction_store::RecordError;
use crossbeam_channel::Receiver;

use crate::detail::Detail;
use crate::encoder::Encoder;
use crate::error::{Result, unstorable};
use crate::facts::Facts;
use crate::files;
use crate::link::Link;
use crate::options::{RecorderBuilder, Target};
use crate::output::{Output, Ring, SyncedFile};
use crate::protocol::{FromWorker, TickRecord, ToWorker};
use crate::status::SharedStatus;
use crate::tail::TailFile;
use crate::worker::Worker;

/// The architecture and operating system, as headers store them.
pub fn platform() -> String {
    format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS)
}

/// What a header says of the game, which the state does not know.
pub(crate) struct GameIdentity {
    pub name: String,
    pub version: String,
    pub setup: Value,
}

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
    progress: Progress,
    pub start: Span,
    pub last_keyframe: u64,
    /// The number of the next tick to run.
    pub tick: u64,
    detail: Detail,
    link: Link,
    answers: Receiver<FromWorker>,
    empties: Vec<TickRecord>,
    dumped: Option<Result<PathBuf>>,
    shared_status: Arc<SharedStatus>,
    tail: Option<(TailFile, TailEncoder)>,
    /// The tick that is running or ran last, kept for the tail and for a panic that does not unwind.
    latest: TailTick,
    pub is_in_tick: bool,
    keeps_inputs: bool,
}

fn header(options: &RecorderBuilder, game: &GameIdentity, state: &State) -> Header {
    Header {
        id: afteraction_store::new_id(),
        parent: options.parent,
        game: game.name.clone(),
        version: game.version.clone(),
        platform: platform(),
        created_unix_s: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs()),
        seed: state.seed(),
        step: state.step_length(),
        start: Span::at(state.tick(), time::nanos(state.time())),
        is_log_only: state.is_log_only(),
        omissions: options.omissions.clone(),
        hash_every: options.hash_every,
        parts: state.catalog().parts.iter().map(|part| part.name.to_string()).collect(),
        types: state.catalog().messages.iter().map(|message| message.name.to_string()).collect(),
        setup: game.setup.clone(),
    }
}

fn open(
    options: &mut RecorderBuilder,
    header: Header,
    packer: &mut Packer,
    shared_status: &SharedStatus,
) -> Result<(Output, Option<PathBuf>)> {
    match &mut options.target {
        Target::File(path) => {
            let earlier_files = shared_status.edit().files.len();
            let (file, path) = match earlier_files {
                0 => (files::create(path, options.overwrite)?, path.clone()),
                _ => files::create_next(path, earlier_files + 1)?,
            };
            let tail_path = file.metadata()?.is_file().then(|| afteraction_store::tail_path(&path));
            shared_status.edit().files.push(path);
            Ok((
                Output::File(FileWriter::new(SyncedFile::new(file, options.sync_every), header, packer)?),
                tail_path,
            ))
        }
        Target::Writer(writer) => {
            let used =
                RecordError::Unsupported("a writer holds one recording; attach a new recorder for the next");
            Ok((Output::Writer(FileWriter::new(writer.take().ok_or(used)?, header, packer)?), None))
        }
        Target::Ring(path, keep) => Ok((Output::Ring(Ring::new(header, path.clone(), *keep)), None)),
    }
}

impl OpenRecording {
    /// The header and first keyframe are written before this returns, so a crash in the very next tick replays.
    pub fn begin(
        options: &mut RecorderBuilder,
        game: &GameIdentity,
        state: &State,
        shared_status: &Arc<SharedStatus>,
    ) -> Result<Self> {
        let header = header(options, game, state);
        let Header { id, start, .. } = header;
        let catalog = state.catalog().clone();
        let keyframe = state.keyframe()?;
        let mut packer = Packer::default();
        let (output, tail_path) = open(options, header, &mut packer, shared_status)?;
        let tail = tail_path.as_ref().map(|path| files::create(path, true)).transpose()?;
        let (answer_sender, answers) = crossbeam_channel::unbounded();
        let mut worker = Worker {
            encoder: Encoder::new(catalog.clone(), Directory::new(state, &options.omissions), start),
            facts: Facts::new(catalog.clone(), options.keeps_state == Some(true)),
            undigested_bytes: 0,
            packer,
            output: Some(output),
            tail_path,
            answers: answer_sender,
            bytes: 0,
            shared_status: shared_status.clone(),
        };
        worker.work(ToWorker::Keyframe(keyframe))?;
        Ok(Self {
            id,
            catalog,
            progress: Progress::default(),
            start,
            last_keyframe: start.first_tick,
            tick: start.first_tick,
            detail: Detail::new(options, state, start),
            link: if options.is_threadless { Link::Inline(Box::new(worker)) } else { Link::spawn(worker)? },
            answers,
            empties: Vec::new(),
            dumped: None,
            shared_status: shared_status.clone(),
            keeps_inputs: tail.is_some() || options.seals_on_any_panic,
            tail: tail.map(|file| (TailFile::new(file), TailEncoder::new(id))),
            latest: TailTick::default(),
            is_in_tick: false,
        })
    }

    pub fn send(&mut self, request: ToWorker) {
        self.link.send(request, &self.shared_status);
    }

    fn hear(&mut self, answer: FromWorker) {
        match answer {
            FromWorker::Emptied(record) => self.empties.push(record),
            FromWorker::Wrote { total_bytes, wants_keyframe } => {
                self.progress.bytes = total_bytes;
                self.progress.wants_keyframe = wants_keyframe;
            }
            FromWorker::Stored { until } => self.progress.written_until = until,
            FromWorker::Dumped(dumped) => self.dumped = Some(dumped),
            FromWorker::Failed => self.progress.has_failed = true,
        }
    }

    /// Takes in the answers that have come.
    pub fn progress(&mut self) -> Progress {
        while let Ok(answer) = self.answers.try_recv() {
            self.hear(answer);
        }
        self.progress
    }

    /// There is nothing if the worker has failed first.
    pub fn wait_for_dump(&mut self) -> Option<Result<PathBuf>> {
        while self.dumped.is_none() && !self.progress.has_failed {
            let answer = self.answers.recv().ok()?;
            self.hear(answer);
        }
        self.dumped.take()
    }

    pub fn tick_starting(&mut self, log: &TickLog) -> Result<()> {
        self.is_in_tick = true;
        if !self.keeps_inputs {
            return Ok(());
        }
        let latest = &mut self.latest;
        (latest.tick, latest.dt_ns, latest.first_seq) = (log.tick, log.dt_ns, log.first_seq);
        latest.inputs.clear();
        latest.types.clear();
        latest.externals.clear();
        for (entry, offset) in log.entries.iter().zip(0..) {
            let Some(peer) = entry.origin.peer() else { continue };
            let (name, row) = (self.catalog.name_of(entry.kind), entry.row as usize);
            let type_index = latest.types.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                latest.types.push((name.clone(), Columns::default()));
                latest.types.len() - 1
            });
            let packed =
                log.queues[usize::from(entry.kind)].pack(row..row + 1, &mut latest.types[type_index].1);
            packed.map_err(|cause| RecordError::Message { name: name.to_string(), tick: log.tick, cause })?;
            latest.inputs.push(TailInput { type_index, offset, peer, actor: entry.actor() });
        }
        let Some((file, encoder)) = &mut self.tail else { return Ok(()) };
        let record = encoder.tick(latest).map_err(unstorable(log.tick))?;
        Ok(file.append(record, log.tick, self.progress.written_until)?)
    }

    pub fn external(&mut self, external: &Named) -> Result<()> {
        if !(self.is_in_tick && self.keeps_inputs) {
            return Ok(());
        }
        let (tick, call) = (self.latest.tick, self.latest.externals.len());
        self.latest.externals.push(external.clone());
        let Some((file, encoder)) = &mut self.tail else { return Ok(()) };
        let record = encoder.external(tick, call, external).map_err(unstorable(tick))?;
        Ok(file.append(record, tick, self.progress.written_until)?)
    }

    /// Swaps the log for an empty one. `state` is the one after the tick, unless the tick died.
    pub fn take_log(&mut self, log: &mut TickLog, state: Option<&State>) -> Result<()> {
        let fresh = || TickRecord { log: log.fresh(), hashes: Vec::new(), order_free: Vec::new() };
        let mut record = self.empties.pop().unwrap_or_else(fresh);
        record.hashes.clear();
        record.order_free.clear();
        let full_blocks = match state {
            Some(state) => self.detail.after_tick(state, log.dt_ns, &mut record)?,
            None => Vec::new(),
        };
        self.latest.hashes_before.clone_from(&record.hashes);
        self.latest.order_free_before.clone_from(&record.order_free);
        (self.tick, self.is_in_tick) = (log.tick + 1, false);
        std::mem::swap(log, &mut record.log);
        self.send(ToWorker::Tick { record, died: state.is_none() });
        full_blocks.into_iter().for_each(|request| self.send(request));
        Ok(())
    }

    fn flush_detail(&mut self) {
        self.detail.flush().into_iter().for_each(|request| self.send(request));
    }

    pub fn keyframe(&mut self, state: &State) -> Result<()> {
        if self.last_keyframe != state.tick() {
            self.last_keyframe = state.tick();
            self.progress.wants_keyframe = false;
            self.flush_detail();
            self.send(ToWorker::Keyframe(state.keyframe()?));
        }
        Ok(())
    }

    /// Stores a crash, after the inputs of a tick that is still running.
    pub fn crash(&mut self, crash: Crash) {
        if self.is_in_tick && self.keeps_inputs {
            let dying = std::mem::take(&mut self.latest);
            self.send(ToWorker::Dying(dying));
        }
        self.flush_detail();
        self.send(ToWorker::Crash(crash));
        self.send(ToWorker::Dump { is_awaited: false });
    }

    /// Returns the thread that is finishing the file.
    pub fn close(mut self) -> Option<JoinHandle<()>> {
        self.tail = None;
        self.flush_detail();
        self.send(ToWorker::Close);
        self.link.hang_up()
    }
}
