//! Encodes, compresses and writes one recording, normally on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use afteraction_core::driver::{Keyframe, TickLog, panic_message};
use afteraction_format::{Block, Crash, Packer, Tag, TailTick};
use afteraction_store::RecordError;
use crossbeam_channel::Sender;

use crate::Result;
use crate::encoder::{Encoder, Extras};
use crate::output::Output;
use crate::status::{Progress, Report};

/// A tick's log with room for its hashes. It goes to the worker full and comes back empty.
pub(crate) struct Parcel {
    pub log: TickLog,
    pub hashes: Vec<u32>,
}

pub(crate) enum Job {
    Tick { parcel: Parcel, died: bool },
    Dying(TailTick),
    Keyframe(Keyframe),
    Tag(Tag),
    Crash(Crash),
    Dump(Option<Sender<Result<PathBuf>>>),
    Close,
}

pub(crate) struct Worker {
    pub encoder: Encoder,
    pub packer: Packer,
    /// Empty once it is closed or has failed.
    pub output: Option<Output>,
    pub tail_path: Option<PathBuf>,
    pub empties: Sender<Parcel>,
    pub progress: Arc<Progress>,
    pub report: Arc<Report>,
}

impl Worker {
    /// Returns false when there is nothing more to do. After a failure the crash tail is left in
    /// place, since it holds inputs that the file does not.
    pub fn run(&mut self, jobs: impl IntoIterator<Item = Job>) -> bool {
        let outcome = catch_unwind(AssertUnwindSafe(|| jobs.into_iter().try_for_each(|job| self.work(job))));
        let panicked =
            |panic: Box<_>| Err(RecordError::Panicked { message: panic_message(&*panic).to_owned() });
        if let Err(error) = outcome.unwrap_or_else(panicked) {
            self.output = None;
            self.progress.fail(&self.report, error);
        }
        self.output.is_some()
    }

    pub fn work(&mut self, job: Job) -> Result<()> {
        match job {
            Job::Tick { mut parcel, died } => {
                let hashes = Some(&parcel.hashes[..]).filter(|hashes| !hashes.is_empty());
                self.encoder.add(&mut parcel.log, hashes, died)?;
                parcel.log.clear();
                // The game's side is gone only when the recording is closing.
                let _ = self.empties.send(parcel);
                if self.encoder.is_full() { self.write_ticks() } else { Ok(()) }
            }
            Job::Dying(tick) => self.encoder.add_dying(tick),
            Job::Keyframe(keyframe) => {
                self.write_ticks()?;
                let block = self.packer.pack_keyframe(&keyframe).map_err(crate::unstorable(keyframe.tick))?;
                self.write(block)
            }
            Job::Tag(tag) => {
                let block = self.packer.pack_tag(&tag).map_err(crate::unstorable(tag.tick))?;
                self.write(block)
            }
            Job::Crash(crash) => {
                self.write_ticks()?;
                let block = self.packer.pack_crash(&crash).map_err(crate::unstorable(crash.tick))?;
                self.write(block)
            }
            Job::Dump(reply) => self.write_ticks().map(|()| self.dump(reply)),
            Job::Close => self.write_ticks().and_then(|()| self.close()),
        }
    }

    fn write_ticks(&mut self) -> Result<()> {
        let Some((ticks, Extras { notes, covered })) = self.encoder.take() else { return Ok(()) };
        let span = ticks.span();
        let block = self.packer.pack_ticks(&ticks).map_err(crate::unstorable(span.end_tick() - 1))?;
        self.write(block)?;
        self.encoder.reuse(ticks);
        self.progress.written_until.store(span.end_tick(), Release);
        if !notes.is_empty() {
            let block =
                self.packer.pack_notes(span, &notes).map_err(crate::unstorable(span.end_tick() - 1))?;
            self.write(block)?;
        }
        if !covered.is_empty() {
            let block = self.packer.pack_coverage(span, &covered);
            self.write(block.map_err(crate::unstorable(span.end_tick() - 1))?)?;
        }
        Ok(())
    }

    fn write(&mut self, block: Block) -> Result<()> {
        let Some(output) = &mut self.output else { return Ok(()) };
        output.append(block)?;
        self.progress
            .wants_keyframe
            .store(matches!(output, Output::Ring(ring) if ring.wants_keyframe()), Relaxed);
        let bytes = output.bytes();
        self.count_bytes(bytes);
        Ok(())
    }

    fn count_bytes(&self, bytes: u64) {
        let mut status = self.report.edit();
        status.bytes = status.bytes + bytes - self.progress.bytes.swap(bytes, Relaxed);
    }

    /// A failed dump leaves the ring running.
    fn dump(&mut self, reply: Option<Sender<Result<PathBuf>>>) {
        let Some(Output::Ring(ring)) = &self.output else { return };
        let dumped = ring.dump(&mut self.packer);
        self.report.edit().files.extend(dumped.clone());
        match (reply, dumped) {
            (Some(reply), dumped) => _ = reply.send(dumped),
            (None, Err(error)) => self.report.fail(error),
            (None, Ok(path)) => tracing::info!("dumped the ring buffer to {path:?}"),
        }
    }

    fn close(&mut self) -> Result<()> {
        let Some(output) = self.output.take() else { return Ok(()) };
        let bytes = output.finish(&mut self.packer)?;
        self.count_bytes(bytes);
        if let Some(Err(error)) = self.tail_path.as_ref().map(std::fs::remove_file) {
            tracing::warn!("the crash tail is no longer needed, but could not be removed: {error}");
        }
        Ok(())
    }
}
