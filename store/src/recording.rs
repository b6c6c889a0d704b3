//! An opened recording: its header, its index and what can be answered from them.

use std::collections::BTreeMap;
use std::ops::{Range, RangeBounds};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use afteraction_core::COMMIT_LABEL;

use afteraction_core::{Snapshot, Step, Value};
use afteraction_format::{
    BlockKind, Crash, FormatError, PREAMBLE_BYTES, RecordingId, Tag, Unpacker, check_preamble,
};

use crate::contents::Contents;
use crate::cursor::TickCursor;
use crate::error::{Result, ticks_text};
use crate::loss::Loss;
use crate::remote;
use crate::source::Source;
use crate::{RangedSource, ring, ring_path, tail};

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
    ///
    /// A ring buffer that was never dumped, because it is still running or was killed, opens under its path too.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let later_ring = ring_path(path);
        if path.is_file() && later_ring.is_dir() {
            tracing::warn!(
                "{later_ring:?} has a later ring buffer than {path:?}; open that folder to read it"
            );
        }
        let (source, tail) = source_and_tail(path)?;
        Self::load(source, &tail)
    }

    /// Opens a recording that is in memory.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::from_source("the recording", bytes)
    }

    /// Opens a recording that lies anywhere else. `name` stands for it in messages.
    pub fn from_source(name: &str, source: impl RangedSource) -> Result<Self> {
        Self::load(Source::new(name.as_ref(), source)?, &[])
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

    /// When it was begun, by the clock of the machine that made it. It is 1970 if that cannot be.
    pub fn created(&self) -> SystemTime {
        UNIX_EPOCH.checked_add(Duration::from_secs(self.0.header.created_unix_s)).unwrap_or(UNIX_EPOCH)
    }

    /// The keys and values that its game or recorder gave it, with the commit among them.
    pub fn labels(&self) -> &BTreeMap<String, String> {
        &self.0.header.labels
    }

    /// The commit that its game was built from, if the game said so.
    pub fn commit(&self) -> Option<&str> {
        self.labels().get(COMMIT_LABEL).map(String::as_str)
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

    /// Whether its process ended without a word, as in an abort or a kill, or is still running.
    pub fn was_killed(&self) -> bool {
        self.0.was_killed()
    }

    /// Its first tick.
    pub fn start(&self) -> u64 {
        self.0.header.start.first_tick
    }

    /// The tick after its last, which is also the number of its last state.
    pub fn end(&self) -> u64 {
        self.0.end().first_tick
    }

    /// The tick from which it has the game's messages. That is its start, unless it is the ring buffer of a game that
    /// cannot be saved: that keeps the inputs and hashes alone of its older ticks.
    pub fn messages_start(&self) -> u64 {
        let start = self.start();
        let Some(later_keyframe) = self.keyframes().find(|&tick| tick > start) else { return start };
        let is_thin = TickCursor::new(self).block(start).is_ok_and(|block| block.info(start).lacks_derived);
        if is_thin { later_keyframe } else { start }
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

    /// The ticks that start from a state which the game [loaded](afteraction_core::Bus::restore).
    pub fn restores(&self) -> impl Iterator<Item = u64> {
        self.0.restores.iter().map(|entry| entry.span.first_tick).filter(|&tick| tick < self.end())
    }

    /// The paths that the game has marked as [private](afteraction_core::Builder::private).
    pub fn private_paths(&self) -> &[String] {
        &self.0.header.privacy.marked
    }

    /// In a copy made for others, the paths at which something was left out.
    pub fn withheld_paths(&self) -> &[String] {
        &self.0.header.privacy.withheld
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
        self.0.keyframe_entry(tick).map(|entry| self.0.keyframe(entry).map(Snapshot::from)).transpose()
    }

    /// What observers noted in some ticks.
    pub fn notes(&self, ticks: impl RangeBounds<u64>) -> Result<Vec<Note>> {
        let ticks = self.clamp(ticks);
        let mut unpacker = Unpacker::default();
        let mut notes = Vec::new();
        for entry in self.0.entries.iter().filter(|entry| entry.kind == BlockKind::NOTES) {
            if entry.span.first_tick < ticks.end && ticks.start < entry.span.end_tick() {
                let all = self.0.decode(entry, |block| unpacker.notes(block))?.into_iter();
                let wanted = all.filter(|(tick, _)| ticks.contains(tick));
                notes.extend(wanted.map(|(tick, note)| Note { tick, name: note.name, value: note.value }));
            }
        }
        Ok(notes)
    }

    pub(crate) fn clamp(&self, ticks: impl RangeBounds<u64>) -> Range<u64> {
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

fn source_and_tail(path: &Path) -> Result<(Source, Vec<u8>)> {
    if remote::is_remote(path) {
        return remote::source_and_tail(path);
    }
    match ring::folder_at(path) {
        Some(folder) => {
            let tail = tail::read(&ring::ring_tail_path(&folder));
            Ok((ring::join_folder(&folder, path)?, tail))
        }
        None => {
            let tail = tail::bytes_beside(path);
            Ok((Source::open(path)?, tail))
        }
    }
}

/// Opens a recording without warnings.
pub fn open_quietly(path: &Path) -> Result<Recording> {
    let (source, tail) = source_and_tail(path)?;
    Ok(Recording(Arc::new(Contents::load(source, &tail)?)))
}
