//! Encodes, compresses and writes one recording, normally on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, Release};

use afteraction_core::driver::{Keyframe, TickLog, panic_message};
use afteraction_format::{Block, BlockKind, Crash, FieldDigests, Packer, PartValues, Subject, Tag, TailTick};
use afteraction_store::RecordError;
use crossbeam_channel::Sender;

use crate::Result;
use crate::detail::BLOCK_TICKS;
use crate::encoder::{Encoder, Extras};
use crate::facts::Facts;
use crate::output::Output;
use crate::status::{Progress, Report};

/// The lengths of window that are tried for field digests, the most telling first.
const WINDOW_LENGTHS: [u64; 6] = [10, 30, 60, 120, 300, BLOCK_TICKS];
/// Digests take the shortest windows that cost at most this share of the ticks and keyframes beside them.
const DIGEST_PERCENT: usize = 7;

/// A tick's log with room for its hashes. It goes to the worker full and comes back empty.
pub(crate) struct Parcel {
    pub log: TickLog,
    pub hashes: Vec<u32>,
    /// Hash 2 of each part that has one, by its index.
    pub order_free: Vec<(usize, u32)>,
}

pub(crate) enum Job {
    Tick { parcel: Parcel, died: bool },
    Dying(TailTick),
    Keyframe(Keyframe),
    Values(PartValues),
    Digests(FieldDigests),
    Tag(Tag),
    Crash(Crash),
    Dump(Option<Sender<Result<PathBuf>>>),
    Close,
}

pub(crate) struct Worker {
    pub encoder: Encoder,
    pub facts: Facts,
    /// Of the ticks and keyframes since the last digests.
    pub undigested_bytes: usize,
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
                self.encoder.add(&mut parcel, died)?;
                parcel.log.clear();
                // The game's side is gone only when the recording is closing.
                let _ = self.empties.send(parcel);
                if self.encoder.is_full() { self.write_ticks() } else { Ok(()) }
            }
            Job::Dying(tick) => self.encoder.add_dying(tick),
            Job::Values(values) => {
                self.facts.learn(Subject::Part(values.part), &values.columns);
                let block = self.packer.pack_part_values(&values);
                self.write(block.map_err(crate::unstorable(values.span.first_tick))?)
            }
            Job::Digests(digests) => self.write_ticks().and_then(|()| self.write_digests(digests)),
            Job::Keyframe(keyframe) => {
                self.write_ticks()?;
                self.facts.learn_keyframe(&keyframe);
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
        let Some((ticks, Extras { notes, covered, order_free })) = self.encoder.take() else { return Ok(()) };
        let span = ticks.span();
        self.facts.learn_messages(&ticks);
        // These come first, so that no kill leaves ticks without them.
        if !order_free.is_empty() {
            let block = self.packer.pack_order_free(span, &order_free);
            self.write(block.map_err(crate::unstorable(span.end_tick() - 1))?)?;
        }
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

    fn write_digests(&mut self, mut digests: FieldDigests) -> Result<()> {
        digests.build = crate::build_fingerprint();
        digests.facts = self.facts.all();
        let allowed = std::mem::take(&mut self.undigested_bytes) * DIGEST_PERCENT / 100;
        let mut pack = |length: u64| {
            let block = self.packer.pack_digests(&digests.coarsened(length)).ok()?;
            (block.bytes.len() <= allowed || length == BLOCK_TICKS).then_some(block)
        };
        let block = match WINDOW_LENGTHS.into_iter().find_map(&mut pack) {
            Some(block) => Ok(block),
            // A state with too many fields for one block still has its hashes.
            None => self.packer.pack_digests(&FieldDigests { parts: Vec::new(), ..digests.clone() }),
        };
        self.write(block.map_err(crate::unstorable(digests.span.first_tick))?)
    }

    fn write(&mut self, block: Block) -> Result<()> {
        if [BlockKind::TICKS, BlockKind::KEYFRAME].contains(&block.frame.kind) {
            self.undigested_bytes += block.bytes.len();
        }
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
