//! The game thread's side of one recording, from its first keyframe to its close.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::thread::JoinHandle;
use std::time::SystemTime;

use afteraction_core::driver::{self, Catalog, Directory, Named, TickLog};
use afteraction_core::value::Columns;
use afteraction_core::{State, Value, time};
use afteraction_format::{
    Crash, FileWriter, Header, Packer, RecordingId, Span, TailEncoder, TailInput, TailTick,
};
use afteraction_store::RecordError;
use crossbeam_channel::Receiver;

use crate::Result;
use crate::detail::Detail;
use crate::encoder::Encoder;
use crate::facts::Facts;
use crate::files;
use crate::link::Link;
use crate::options::{RecorderBuilder, Target};
use crate::output::{Output, Ring, SyncedFile};
use crate::status::{Progress, Report};
use crate::tail::TailFile;
use crate::worker::{Job, Parcel, Worker};

/// The architecture and operating system, as headers store them.
pub fn platform() -> String {
    format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS)
}

/// What a header says of the game, which the state does not know.
pub(crate) struct Subject {
    pub game: String,
    pub version: String,
    pub setup: Value,
}

pub(crate) struct Take {
    pub id: RecordingId,
    pub catalog: Arc<Catalog>,
    pub progress: Arc<Progress>,
    pub start: Span,
    pub last_keyframe: u64,
    /// The number of the next tick to run.
    pub tick: u64,
    detail: Detail,
    link: Link,
    empties: Receiver<Parcel>,
    report: Arc<Report>,
    tail: Option<(TailFile, TailEncoder)>,
    /// The tick that is running or ran last, kept for the tail and for a panic that does not unwind.
    latest: TailTick,
    pub is_in_tick: bool,
    keeps_inputs: bool,
}

fn header(options: &RecorderBuilder, subject: &Subject, state: &State) -> Header {
    Header {
        id: afteraction_store::new_id(),
        parent: options.parent,
        game: subject.game.clone(),
        version: subject.version.clone(),
        platform: platform(),
        created_unix_s: SystemTime::UNIX_EPOCH.elapsed().map_or(0, |age| age.as_secs()),
        seed: state.seed(),
        step: state.step_length(),
        start: Span::at(state.tick(), time::nanos(state.time())),
        is_log_only: driver::is_log_only(state),
        omissions: options.omissions.clone(),
        hash_every: options.hash_every,
        parts: driver::catalog(state).parts.iter().map(|part| part.name.to_string()).collect(),
        types: driver::catalog(state).messages.iter().map(|message| message.name.to_string()).collect(),
        setup: subject.setup.clone(),
    }
}

fn open(
    options: &mut RecorderBuilder,
    header: Header,
    packer: &mut Packer,
    report: &Report,
) -> Result<(Output, Option<PathBuf>)> {
    match &mut options.target {
        Target::File(path) => {
            let earlier_files = report.edit().files.len();
            let (file, path) = match earlier_files {
                0 => (files::create(path, options.overwrite)?, path.clone()),
                _ => files::create_next(path, earlier_files + 1)?,
            };
            let tail_path = file.metadata()?.is_file().then(|| afteraction_store::tail_path(&path));
            report.edit().files.push(path);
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

impl Take {
    /// The header and first keyframe are written before this returns, so a crash in the very next tick replays.
    pub fn begin(
        options: &mut RecorderBuilder,
        subject: &Subject,
        state: &State,
        report: &Arc<Report>,
    ) -> Result<Self> {
        let header = header(options, subject, state);
        let (id, start, catalog) = (header.id, header.start, driver::catalog(state).clone());
        let keyframe = driver::keyframe(state)?;
        let mut packer = Packer::default();
        let (output, tail_path) = open(options, header, &mut packer, report)?;
        let tail = tail_path.as_ref().map(|path| files::create(path, true)).transpose()?;
        let (returns, empties) = crossbeam_channel::unbounded();
        let progress = Arc::new(Progress::default());
        let mut worker = Worker {
            encoder: Encoder::new(catalog.clone(), Directory::new(state, &options.omissions), start),
            facts: Facts::new(catalog.clone(), options.keeps_state == Some(true)),
            undigested_bytes: 0,
            packer,
            output: Some(output),
            tail_path,
            empties: returns,
            progress: progress.clone(),
            report: report.clone(),
        };
        worker.work(Job::Keyframe(keyframe))?;
        Ok(Self {
            id,
            catalog,
            progress,
            start,
            last_keyframe: start.first_tick,
            tick: start.first_tick,
            detail: Detail::new(options, state, start),
            link: if options.is_threadless { Link::Inline(Box::new(worker)) } else { Link::spawn(worker)? },
            empties,
            report: report.clone(),
            keeps_inputs: tail.is_some() || options.seals_on_any_panic,
            tail: tail.map(|file| (TailFile::new(file), TailEncoder::new(id))),
            latest: TailTick::default(),
            is_in_tick: false,
        })
    }

    pub fn send(&mut self, job: Job) {
        self.link.send(job, &self.report);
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
        let record = encoder.tick(latest).map_err(crate::unstorable(log.tick))?;
        Ok(file.append(record, log.tick, self.progress.written_until.load(Acquire))?)
    }

    pub fn external(&mut self, external: &Named) -> Result<()> {
        if !(self.is_in_tick && self.keeps_inputs) {
            return Ok(());
        }
        let (tick, call) = (self.latest.tick, self.latest.externals.len());
        self.latest.externals.push(external.clone());
        let Some((file, encoder)) = &mut self.tail else { return Ok(()) };
        let record = encoder.external(tick, call, external).map_err(crate::unstorable(tick))?;
        Ok(file.append(record, tick, self.progress.written_until.load(Acquire))?)
    }

    /// Swaps the log for an empty one. `state` is the one after the tick, unless the tick died.
    pub fn take_log(&mut self, log: &mut TickLog, state: Option<&State>) -> Result<()> {
        let fresh = |_| Parcel { log: log.fresh(), hashes: Vec::new(), order_free: Vec::new() };
        let mut parcel = self.empties.try_recv().unwrap_or_else(fresh);
        parcel.hashes.clear();
        parcel.order_free.clear();
        let full_blocks = match state {
            Some(state) => self.detail.after_tick(state, log.dt_ns, &mut parcel)?,
            None => Vec::new(),
        };
        self.latest.hashes_before.clone_from(&parcel.hashes);
        self.latest.order_free_before.clone_from(&parcel.order_free);
        (self.tick, self.is_in_tick) = (log.tick + 1, false);
        std::mem::swap(log, &mut parcel.log);
        self.send(Job::Tick { parcel, died: state.is_none() });
        full_blocks.into_iter().for_each(|job| self.send(job));
        Ok(())
    }

    fn flush_detail(&mut self) {
        self.detail.flush().into_iter().for_each(|job| self.send(job));
    }

    pub fn keyframe(&mut self, state: &State) -> Result<()> {
        if self.last_keyframe != state.tick() {
            self.last_keyframe = state.tick();
            self.progress.wants_keyframe.store(false, Relaxed);
            self.flush_detail();
            self.send(Job::Keyframe(driver::keyframe(state)?));
        }
        Ok(())
    }

    /// Stores a crash, after the inputs of a tick that is still running.
    pub fn crash(&mut self, crash: Crash) {
        if self.is_in_tick && self.keeps_inputs {
            let dying = std::mem::take(&mut self.latest);
            self.send(Job::Dying(dying));
        }
        self.flush_detail();
        self.send(Job::Crash(crash));
        self.send(Job::Dump(None));
    }

    /// Returns the thread that is finishing the file.
    pub fn close(mut self) -> Option<JoinHandle<()>> {
        self.tail = None;
        self.flush_detail();
        self.send(Job::Close);
        self.link.hang_up()
    }
}
