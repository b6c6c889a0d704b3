//! An opened recording: its header, its index and what can be answered from them.

use std::collections::BTreeSet;
use std::ops::{Range, RangeBounds};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use afteraction_core::driver::{self, Keyframe};
use afteraction_core::text::suggest;
use afteraction_core::{Snapshot, Step, Value, time};
use afteraction_format::{
    Block, BlockEntry, BlockKind, Crash, FormatError, Header, PREAMBLE_BYTES, RecordingId, Span, Tag,
    Unpacker, check_preamble, last_tick_in_tail,
};

use crate::cursor::TickCursor;
use crate::error::{ReplayError, Result, ticks_text};
use crate::layout::Layout;
use crate::salvage::{Loss, kind_label, note_loss};
use crate::source::Source;
use crate::{Position, RecordedMessages, tail};

/// Bytes of all tags' names and descriptions, which are held in memory.
const MAX_TAG_BYTES: usize = 64 << 20;

/// A recording, opened for reading. It needs no game, and clones share one file.
///
/// Opening reads the index and the tags. Other blocks are read, and their checksums checked, when they are needed.
///
/// ```
/// # let game = afteraction::Game::new("count", "1", |&by: &u64, game| _ = game.component("count", 0u64).on(move |count, _: &afteraction::Tick, _| *count += 1 + by));
/// # let folder = tempfile::tempdir()?;
/// # let (path, mut bus) = (folder.path().join("run.aarec"), game.start(0)?);
/// # let recorder = afteraction::Recorder::to_file(&path).attach(&mut bus)?;
/// # (0..600).try_for_each(|_| bus.step())?;
/// # recorder.finish(&bus)?;
/// let recording = afteraction::Recording::open(&path)?;
/// let mut messages = recording.messages(599..);
/// while let Some(mut message) = messages.next_message()? {
///     println!("{} {}", message.envelope().tick, message.value()?);
/// }
/// assert_eq!(recording.duration().as_secs(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Recording(pub(crate) Arc<Contents>);

#[derive(Clone)]
pub(crate) struct Contents {
    pub source: Arc<Source>,
    pub header: Header,
    /// Every block in the order of the file. Those from the crash tail have offsets past its end.
    pub entries: Vec<BlockEntry>,
    pub ticks: Vec<BlockEntry>,
    pub keyframes: Vec<BlockEntry>,
    tail: Vec<Block>,
    tags: Vec<Tag>,
    crash: Option<Crash>,
    pub is_closed: bool,
    /// Whether the run may have gone on past its last tick here.
    pub has_lost_end: bool,
    /// The damaged blocks that have been left out.
    pub losses: Vec<Loss>,
}

/// What an observer noted in one tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Note {
    /// The tick.
    pub tick: u64,
    /// What the observer called it.
    pub name: String,
    /// The value.
    pub value: Value,
}

impl Contents {
    /// Damage that opening runs into costs the blocks that it is in.
    pub fn load(source: Source, tail: &[u8]) -> Result<Self> {
        let Layout { header, entries, is_closed, skipped } = Layout::of(&source)?;
        let mut losses = Vec::new();
        for (ticks, cause) in skipped {
            note_loss(
                &mut losses,
                "block",
                ReplayError::Damaged { path: source.path.clone(), ticks, cause },
            )?;
        }
        let of_kind = |kind| entries.iter().filter(|entry| entry.kind == kind).copied().collect::<Vec<_>>();
        let (ticks, keyframes) = (of_kind(BlockKind::TICKS), of_kind(BlockKind::KEYFRAME));
        let mut contents = Self {
            source: Arc::new(source),
            header,
            entries,
            ticks,
            keyframes,
            tail: Vec::new(),
            tags: Vec::new(),
            crash: None,
            is_closed,
            has_lost_end: !is_closed,
            losses,
        };
        contents.check_order()?;
        contents.read_marks()?;
        if !is_closed && !tail.is_empty() {
            contents.add_tail(tail).or_else(|error| note_loss(&mut contents.losses, "block", error))?;
        }
        Ok(contents)
    }

    fn check_order(&self) -> Result<()> {
        let start = self.header.start.first_tick;
        let ticks_rise = self.ticks.iter().try_fold(start, |reached, entry| {
            (entry.span.first_tick >= reached && entry.span.ticks > 0).then_some(entry.span.end_tick())
        });
        let keyframe_ticks = self.keyframes.iter().map(|entry| entry.span.first_tick);
        if ticks_rise.is_none()
            || !std::iter::once(start).chain(keyframe_ticks).is_sorted()
            || self.end().first_tick >= 1 << 63
        {
            return Err(self
                .source
                .unreadable(FormatError::Malformed("its blocks are out of order; get another copy")));
        }
        Ok(())
    }

    fn read_marks(&mut self) -> Result<()> {
        let (mut unpacker, mut tag_bytes) = (Unpacker::default(), 0);
        let mut damaged = Vec::new();
        for entry in &self.entries {
            let read = match entry.kind {
                BlockKind::TAG => self.decode(entry, |block| unpacker.tag(block)).map(|tag| {
                    tag_bytes += tag.name.len() + tag.description.len();
                    self.tags.push(tag);
                }),
                BlockKind::CRASH => {
                    self.decode(entry, |block| unpacker.crash(block)).map(|crash| self.crash = Some(crash))
                }
                _ => Ok(()),
            };
            damaged.extend(read.err().map(|error| (*entry, error)));
            if tag_bytes > MAX_TAG_BYTES {
                return Err(self
                    .source
                    .unreadable(FormatError::PastLimit { what: "bytes of tags", limit: MAX_TAG_BYTES }));
            }
        }
        self.tags.sort_by_key(|tag| tag.tick);
        self.leave_out(damaged)
    }

    /// Notes blocks as lost, and goes on as if they were not there. Any error but damage stays one.
    pub fn leave_out(&mut self, damaged: Vec<(BlockEntry, ReplayError)>) -> Result<()> {
        let end = self.end();
        let offsets: BTreeSet<u64> = damaged.iter().map(|(entry, _)| entry.offset).collect();
        for (entry, error) in damaged {
            note_loss(&mut self.losses, kind_label(entry.kind), error)?;
        }
        for entries in [&mut self.entries, &mut self.ticks, &mut self.keyframes] {
            entries.retain(|entry| !offsets.contains(&entry.offset));
        }
        self.has_lost_end |= self.end() != end;
        Ok(())
    }

    fn add_tail(&mut self, bytes: &[u8]) -> Result<()> {
        // Names are a courtesy here; a damaged keyframe is reported by whatever needs it.
        let keyframe = self.keyframes.last().and_then(|entry| self.keyframe(entry).ok());
        let names = keyframe.and_then(|keyframe| keyframe.actor_names().ok()).unwrap_or_default();
        let end = self.end();
        self.tail = tail::blocks(bytes, &self.header, end, &names).map_err(self.source.damaged(end))?;
        for (block, offset) in self.tail.iter().zip(self.source.length..) {
            let entry = BlockEntry { kind: block.frame.kind, span: block.frame.span, offset, bytes: 0 };
            self.entries.push(entry);
            self.ticks.extend((entry.kind == BlockKind::TICKS).then_some(entry));
        }
        let end = self.end().first_tick;
        self.has_lost_end = last_tick_in_tail(bytes, self.header.id).is_none_or(|last| last >= end);
        Ok(())
    }

    pub fn end(&self) -> Span {
        let last =
            |entries: &[BlockEntry]| entries.last().map(|last| (last.span.end_tick(), last.span.end_ns()));
        let end = last(&self.ticks).max(last(&self.keyframes));
        end.map_or(self.header.start, |(tick, time_ns)| Span::at(tick, time_ns))
    }

    pub fn block(&self, entry: &BlockEntry) -> Result<Block> {
        let in_tail =
            entry.offset.checked_sub(self.source.length).and_then(|index| self.tail.get(index as usize));
        in_tail.map_or_else(|| self.source.block(entry), |block| Ok(block.clone()))
    }

    pub fn decode<T>(
        &self,
        entry: &BlockEntry,
        decode: impl FnOnce(&Block) -> std::result::Result<T, FormatError>,
    ) -> Result<T> {
        decode(&self.block(entry)?).map_err(self.source.damaged(entry.span))
    }

    pub fn keyframe(&self, entry: &BlockEntry) -> Result<Keyframe> {
        self.decode(entry, |block| Unpacker::default().keyframe(block))
    }

    /// The last keyframe at or before a tick.
    pub fn keyframe_entry(&self, tick: u64) -> Option<&BlockEntry> {
        self.keyframes[..self.keyframes.partition_point(|entry| entry.span.first_tick <= tick)].last()
    }

    pub fn keyframe_at(&self, tick: u64) -> Result<Option<Keyframe>> {
        let entry = self.keyframe_entry(tick).filter(|entry| entry.span.first_tick == tick);
        entry.map(|entry| self.keyframe(entry)).transpose()
    }

    pub fn out_of_range(&self, tick: u64) -> ReplayError {
        ReplayError::OutOfRange { tick, start: self.header.start.first_tick, end: self.end().first_tick }
    }
}

/// Logs what a recording is known to lack.
pub fn warn_of_losses(recording: &Recording) {
    let path = &recording.0.source.path;
    if !recording.is_complete() {
        tracing::warn!("{path:?} was never closed; reading what it holds, up to tick {}", recording.end());
    }
    if let Some(gap) = recording.gaps().next() {
        tracing::warn!("{path:?} has lost {} to damage", ticks_text(&gap));
    }
    for loss in recording.losses() {
        tracing::warn!("{path:?} is damaged, and has lost {loss}");
    }
}

impl Recording {
    /// Opens a file, with the crash tail beside it if it was never closed. It may still be being written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let tail = tail::bytes_beside(path.as_ref());
        Self::load(Source::open(path.as_ref())?, &tail)
    }

    /// Opens a recording that is in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::load(Source::in_memory(bytes), &[])
    }

    fn load(source: Source, tail: &[u8]) -> Result<Self> {
        // Only a salvage takes a later version's number for damage.
        if let Err(cause @ FormatError::NewerVersion { .. }) =
            check_preamble(&source.read(0, PREAMBLE_BYTES as u64)?)
        {
            return Err(source.unreadable(cause));
        }
        let recording = Self(Arc::new(Contents::load(source, tail)?));
        warn_of_losses(&recording);
        Ok(recording)
    }

    /// What tells it from every other recording.
    pub fn id(&self) -> RecordingId {
        self.0.header.id
    }

    /// The recording that it was cut from or continues, and the tick there.
    pub fn parent(&self) -> Option<(RecordingId, u64)> {
        self.0.header.parent
    }

    /// The game's name.
    pub fn game(&self) -> &str {
        &self.0.header.game
    }

    /// The game's version.
    pub fn version(&self) -> &str {
        &self.0.header.version
    }

    /// The architecture and operating system that it was made on.
    pub fn platform(&self) -> &str {
        &self.0.header.platform
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.0.header.seed
    }

    /// The setup that the game was built from.
    pub fn setup(&self) -> &Value {
        &self.0.header.setup
    }

    /// The length of a tick.
    pub fn step_length(&self) -> Step {
        self.0.header.step
    }

    /// Whether it can only be played back, not re-simulated.
    pub fn is_log_only(&self) -> bool {
        self.0.header.is_log_only
    }

    /// Whether it was closed. If not, its process died or is still running.
    pub fn is_complete(&self) -> bool {
        self.0.is_closed
    }

    /// Its first tick.
    pub fn start(&self) -> u64 {
        self.0.header.start.first_tick
    }

    /// The tick after its last, which is also the number of its last state.
    pub fn end(&self) -> u64 {
        self.0.end().first_tick
    }

    /// How much simulation time it covers.
    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.0.end().start_ns.saturating_sub(self.0.header.start.start_ns))
    }

    /// Its tags, by tick.
    pub fn tags(&self) -> &[Tag] {
        &self.0.tags
    }

    /// How the run died, if it was seen to.
    pub fn crash(&self) -> Option<&Crash> {
        self.0.crash.as_ref()
    }

    /// The ticks of its keyframes.
    pub fn keyframes(&self) -> impl Iterator<Item = u64> {
        self.0.keyframes.iter().map(|entry| entry.span.first_tick)
    }

    /// The ticks that a recovered recording has lost.
    pub fn gaps(&self) -> impl Iterator<Item = Range<u64>> {
        let spans = || self.0.ticks.iter().map(|entry| entry.span);
        let ends = std::iter::once(self.start()).chain(spans().map(|span| span.end_tick()));
        let starts = spans().map(|span| span.first_tick).chain([self.end()]);
        ends.zip(starts).map(|(end, start)| end..start).filter(|gap| !gap.is_empty())
    }

    /// The damaged blocks that opening ran into, such as tags. It is read as if they were not there.
    pub fn losses(&self) -> &[Loss] {
        &self.0.losses
    }

    /// The last keyframe at or before a tick.
    pub fn snapshot(&self, tick: u64) -> Result<Option<Snapshot>> {
        self.0.keyframe_entry(tick).map(|entry| self.0.keyframe(entry).map(driver::snapshot)).transpose()
    }

    /// The messages of some ticks, in order. Ticks outside the recording have none.
    pub fn messages(&self, ticks: impl RangeBounds<u64>) -> RecordedMessages {
        RecordedMessages::new(self, self.clamp(ticks))
    }

    /// What observers noted in some ticks.
    pub fn notes(&self, ticks: impl RangeBounds<u64>) -> Result<Vec<Note>> {
        let (ticks, mut notes, mut unpacker) = (self.clamp(ticks), Vec::new(), Unpacker::default());
        for entry in self.0.entries.iter().filter(|entry| entry.kind == BlockKind::NOTES) {
            if entry.span.first_tick < ticks.end && ticks.start < entry.span.end_tick() {
                let all = self.0.decode(entry, |block| unpacker.notes(block))?.into_iter();
                let wanted = all.filter(|(tick, _)| ticks.contains(tick));
                notes.extend(wanted.map(|(tick, note)| Note { tick, name: note.name, value: note.value }));
            }
        }
        Ok(notes)
    }

    fn clamp(&self, ticks: impl RangeBounds<u64>) -> Range<u64> {
        use std::ops::Bound::{Excluded, Included, Unbounded};
        let start = match ticks.start_bound() {
            Included(&tick) => tick,
            Excluded(&tick) => tick.saturating_add(1),
            Unbounded => 0,
        };
        let end = match ticks.end_bound() {
            Included(&tick) => tick.saturating_add(1),
            Excluded(&tick) => tick,
            Unbounded => u64::MAX,
        };
        start.max(self.start())..end.min(self.end())
    }

    /// The tick that a position names.
    ///
    /// # Errors
    /// If it is not from [`start`](Self::start) to [`end`](Self::end), or is an unknown tag.
    pub fn tick_at(&self, position: impl Into<Position>) -> Result<u64> {
        let tick = match position.into() {
            Position::Tick(tick) => tick,
            Position::Time(time) => self.tick_containing(time)?,
            Position::Tag(name) => match self.tags().iter().find(|tag| tag.name == name) {
                Some(tag) => tag.tick,
                None => {
                    let remedy = suggest(&name, self.tags().iter().map(|tag| &*tag.name));
                    return Err(ReplayError::UnknownTag { name, remedy });
                }
            },
        };
        if (self.start()..=self.end()).contains(&tick) { Ok(tick) } else { Err(self.0.out_of_range(tick)) }
    }

    fn tick_containing(&self, time: Duration) -> Result<u64> {
        if let Step::Fixed { seconds, ticks } = self.step_length() {
            return Ok(time::tick_containing(seconds, ticks, time));
        }
        let (time_ns, end) = (time::nanos(time), self.0.end());
        if time_ns < self.0.header.start.start_ns {
            return Ok(self.start().saturating_sub(1));
        }
        let Some(entry) = self.0.ticks.iter().find(|entry| time_ns < entry.span.end_ns()) else {
            return Ok(end.first_tick + u64::from(time_ns > end.start_ns));
        };
        let (mut cursor, mut end_ns) = (TickCursor::new(self), entry.span.start_ns);
        let block = cursor.block(entry.span.first_tick)?;
        let contains = |&tick: &u64| {
            end_ns = end_ns.saturating_add(block.info(tick).dt_ns);
            time_ns < end_ns
        };
        Ok(entry.span.range().find(contains).unwrap_or(entry.span.end_tick()))
    }

    /// The simulation time at the start of a tick.
    pub fn time_of(&self, tick: u64) -> Result<Duration> {
        let time_ns = match self.step_length() {
            Step::Fixed { seconds, ticks } => time::start_of_tick_ns(seconds, ticks, tick),
            _ if tick == self.end() => self.0.end().start_ns,
            _ => {
                let mut cursor = TickCursor::new(self);
                let block = cursor.block(tick)?;
                let lengths = (block.span().first_tick..tick).map(|tick| block.info(tick).dt_ns);
                lengths.fold(block.span().start_ns, u64::saturating_add)
            }
        };
        Ok(Duration::from_nanos(time_ns))
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ticks = self.start()..self.end();
        f.debug_struct("Recording")
            .field("path", &self.0.source.path)
            .field("ticks", &ticks)
            .finish_non_exhaustive()
    }
}
