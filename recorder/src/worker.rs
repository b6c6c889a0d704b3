//! Encodes, compresses and writes one recording, normally on a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use afteraction_core::events::panic_message;
use afteraction_format::{Block, BlockKind, FieldDigests, Packer, Subject};
use afteraction_store::RecordError;
use crossbeam_channel::Sender;

use crate::detail::BLOCK_TICKS;
use crate::encoder::Encoder;
use crate::error::{Result, unstorable};
use crate::facts::Facts;
use crate::output::Output;
use crate::protocol::{FromWorker, ToWorker};
use crate::status::SharedStatus;

/// The lengths of window that are tried for field digests, the most telling first.
const WINDOW_LENGTHS: [u64; 6] = [10, 30, 60, 120, 300, BLOCK_TICKS];
/// Digests take the shortest windows that cost at most this share of the ticks and keyframes beside them.
const DIGEST_PERCENT: usize = 7;

pub(crate) struct Worker {
    pub encoder: Encoder,
    /// Encodes each tick again, as a ring keeps it when it is old.
    pub thin_encoder: Option<Encoder>,
    pub facts: Facts,
    /// Of the ticks and keyframes since the last digests.
    pub undigested_bytes: usize,
    pub packer: Packer,
    /// Empty once it is closed or has failed.
    pub output: Option<Output>,
    pub answers: Sender<FromWorker>,
    /// What the shared status has counted of this output.
    pub bytes: u64,
    pub shared_status: Arc<SharedStatus>,
}

impl Worker {
    /// Returns false when there is nothing more to do. After a failure the crash tail is left in
    /// place, since it holds inputs that the file does not.
    pub fn run(&mut self, requests: impl IntoIterator<Item = ToWorker>) -> bool {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            requests.into_iter().try_for_each(|request| self.work(request))
        }));
        let panicked =
            |panic: Box<_>| Err(RecordError::Panicked { message: panic_message(&*panic).to_owned() });
        if let Err(error) = outcome.unwrap_or_else(panicked) {
            self.output = None;
            self.shared_status.fail(error);
            self.answer(FromWorker::Failed);
        }
        self.output.is_some()
    }

    fn answer(&self, answer: FromWorker) {
        // The game's side is gone only when the recording is closing.
        let _ = self.answers.send(answer);
    }

    pub fn work(&mut self, request: ToWorker) -> Result<()> {
        match request {
            ToWorker::Tick { log, hashes, died } => {
                log.read(|log| {
                    if self.encoder.is_renamed_by(log) {
                        self.write_ticks()?;
                    }
                    let mut encoders = std::iter::once(&mut self.encoder).chain(&mut self.thin_encoder);
                    encoders.try_for_each(|encoder| encoder.add(log, &hashes, died))
                })?;
                if self.thin_encoder.as_ref().is_some_and(Encoder::is_full) {
                    self.keep_thin_ticks()?;
                }
                if self.encoder.is_full() { self.write_ticks() } else { Ok(()) }
            }
            ToWorker::Unfinished { tick, died } => self.encoder.add_unfinished(tick, died),
            ToWorker::Restore(state, directory) => {
                self.write_ticks()?;
                self.encoder.replace_directory(*directory);
                self.facts.learn_keyframe(&state);
                let block = self.packer.pack_restore(&state).map_err(unstorable(state.tick))?;
                self.write(block).map(|()| self.answer(FromWorker::Restored))
            }
            ToWorker::Values(values) => {
                self.facts.learn(Subject::Part(values.part), &values.columns);
                let block = self.packer.pack_part_values(&values);
                self.write(block.map_err(unstorable(values.span.first_tick))?)
            }
            ToWorker::Digests(digests) => self.write_ticks().and_then(|()| self.write_digests(digests)),
            ToWorker::Keyframe(keyframe) => {
                self.write_ticks()?;
                self.keep_thin_ticks()?;
                self.facts.learn_keyframe(&keyframe);
                let block = self.packer.pack_keyframe(&keyframe).map_err(unstorable(keyframe.tick))?;
                self.write(block)
            }
            ToWorker::Tag(tag) => {
                let block = self.packer.pack_tag(&tag).map_err(unstorable(tag.tick))?;
                self.write(block)
            }
            ToWorker::Crash(crash) => {
                self.write_ticks()?;
                let block = self.packer.pack_crash(&crash).map_err(unstorable(crash.tick))?;
                self.write(block)
            }
            ToWorker::Dump { is_awaited } => self.write_ticks().map(|()| self.dump(is_awaited)),
            ToWorker::Close { is_early } => {
                self.write_ticks()?;
                if is_early {
                    self.mark(BlockKind::LOST_END)?;
                }
                self.close()
            }
        }
    }

    /// Writes a block that says all by its kind.
    pub fn mark(&mut self, kind: BlockKind) -> Result<()> {
        let end = self.encoder.end();
        let block = self.packer.pack_bytes(kind, end, &[]).map_err(unstorable(end.first_tick))?;
        self.write(block)
    }

    fn write_ticks(&mut self) -> Result<()> {
        for block in self.encoder.take_blocks(&mut self.packer, |ticks| self.facts.learn_messages(ticks))? {
            let frame = block.frame;
            self.write(block)?;
            if frame.kind == BlockKind::TICKS {
                self.answer(FromWorker::Stored { until: frame.span.end_tick() });
            }
        }
        Ok(())
    }

    fn keep_thin_ticks(&mut self) -> Result<()> {
        if let (Some(encoder), Some(Output::Ring(ring))) = (&mut self.thin_encoder, &mut self.output) {
            ring.keep_for_the_past(encoder.take_blocks(&mut self.packer, |_| {})?);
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
        self.write(block.map_err(unstorable(digests.span.first_tick))?)
    }

    fn write(&mut self, block: Block) -> Result<()> {
        if [BlockKind::TICKS, BlockKind::KEYFRAME].contains(&block.frame.kind) {
            self.undigested_bytes += block.bytes.len();
        }
        let Some(output) = &mut self.output else { return Ok(()) };
        output.append(block)?;
        let wants_keyframe_after =
            if let Output::Ring(ring) = output { ring.wants_keyframe_after() } else { None };
        let total_bytes = output.bytes();
        self.count_bytes(total_bytes);
        self.answer(FromWorker::Wrote { total_bytes, wants_keyframe_after });
        Ok(())
    }

    fn count_bytes(&mut self, bytes: u64) {
        let mut status = self.shared_status.edit();
        status.bytes = status.bytes + bytes - self.bytes;
        self.bytes = bytes;
    }

    /// A failed dump leaves the ring running.
    fn dump(&mut self, is_awaited: bool) {
        let Some(Output::Ring(ring)) = &mut self.output else { return };
        let dumped = ring.dump();
        self.shared_status.edit().files.extend(dumped.clone());
        match dumped {
            _ if is_awaited => self.answer(FromWorker::Dumped(dumped)),
            Err(error) => self.shared_status.fail(error),
            Ok(path) => tracing::info!("dumped the ring buffer to {path:?}"),
        }
    }

    fn close(&mut self) -> Result<()> {
        let Some(output) = self.output.take() else { return Ok(()) };
        let bytes = output.finish(&mut self.packer)?;
        self.count_bytes(bytes);
        Ok(())
    }
}
