//! One recording as the viewer holds it: opened again when it grows, with its damage and a few decoded blocks.

use std::collections::VecDeque;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use afteraction_core::TunedGame;
use afteraction_format::{BlockEntry, BlockKind};
use afteraction_store::{
    self as store, Blocks, Loss, Recording, ReplayError, TickCursor, ring_path, ring_tail_path, tail_path,
};
use anyhow::Result;

use crate::ViewerError;
use crate::answers::find::Search;
use crate::answers::shapes::StoredShapes;
use crate::overview::Overview;
use crate::pacing::lock;
use crate::rests::Rests;
use crate::simulator::Simulators;
use crate::tasks::Tasks;
use crate::trails::Samples;

/// A browser's numbers are exact up to here.
const MAX_TICK: u64 = 1 << 53;
const MAX_CACHED_BLOCKS: usize = 64;
/// About 100 bytes each, decoded.
const MAX_CACHED_MESSAGES: usize = 300_000;

/// The lengths and times of the file and its crash tail.
type Stamp = [Option<(u64, Option<SystemTime>)>; 2];

struct Cached {
    entry: BlockEntry,
    messages: usize,
    cursor: Arc<Mutex<TickCursor>>,
}

pub(crate) struct Source {
    pub path: PathBuf,
    opened: Mutex<(Recording, Stamp)>,
    /// The most recently used is last.
    cache: Mutex<VecDeque<Cached>>,
    pub losses: Mutex<Vec<Loss>>,
    /// Why what is shown may no longer be what the file holds.
    pub problem: Mutex<Option<String>>,
    pub overview: Mutex<Overview>,
    pub trail_samples: Mutex<Samples>,
    pub rests: Tasks<Rests>,
    pub searches: Tasks<Search>,
    pub stored_shapes: Mutex<StoredShapes>,
    /// None without a game, and for a recording that cannot be simulated.
    pub simulators: Option<Simulators>,
    /// None without a game. A log-only recording is played back, and its state is drawn.
    pub drawer: Option<Simulators>,
}

fn stamp(path: &Path) -> Stamp {
    let ring = if path.exists() { path.to_owned() } else { ring_path(path) };
    let tail = if ring.is_dir() { ring_tail_path(&ring) } else { tail_path(path) };
    [path, &tail].map(|path| path.metadata().ok().map(|file| (file.len(), file.modified().ok())))
}

/// Whether a block comes from the crash tail, and so holds only inputs and is yet to be replaced.
pub(crate) fn is_in_tail(entry: &BlockEntry) -> bool {
    entry.bytes == 0
}

/// The blocks that have any of some ticks, each with those ticks.
pub(crate) fn blocks_of(
    recording: &Recording,
    ticks: Range<u64>,
) -> impl DoubleEndedIterator<Item = (&BlockEntry, Range<u64>)> {
    let entries = recording.tick_entries();
    let entries = &entries[entries.partition_point(|entry| entry.span.end_tick() <= ticks.start)..];
    let entries = &entries[..entries.partition_point(|entry| entry.span.first_tick < ticks.end)];
    entries.iter().map(move |entry| {
        (entry, entry.span.first_tick.max(ticks.start)..entry.span.end_tick().min(ticks.end))
    })
}

pub(crate) fn entries_of(
    recording: &Recording,
    kind: BlockKind,
) -> impl DoubleEndedIterator<Item = &BlockEntry> {
    recording.entries().iter().filter(move |entry| entry.kind == kind)
}

impl Source {
    pub fn open(path: &Path, game: Option<&TunedGame>) -> Result<Self, ViewerError> {
        let stamp = stamp(path);
        let recording = store::open_quietly(path)?;
        let losses = recording.losses().to_vec();
        if recording.end() >= MAX_TICK {
            return Err(ViewerError::TooLate { path: path.to_owned() });
        }
        Ok(Self {
            path: path.to_owned(),
            simulators: game.filter(|_| !recording.is_log_only()).map(Simulators::new),
            drawer: game.filter(|game| game.game().name() == recording.game()).map(Simulators::new),
            opened: Mutex::new((recording, stamp)),
            cache: Mutex::default(),
            losses: Mutex::new(losses),
            problem: Mutex::default(),
            overview: Mutex::default(),
            trail_samples: Mutex::default(),
            rests: Tasks::default(),
            searches: Tasks::default(),
            stored_shapes: Mutex::default(),
        })
    }

    pub fn recording(&self) -> Recording {
        lock(&self.opened).0.clone()
    }

    /// Opens the file again if it has changed, and returns whether it has.
    pub fn refresh(&self) -> bool {
        let (stamp, (known, known_stamp)) = (stamp(&self.path), lock(&self.opened).clone());
        if stamp == known_stamp {
            return false;
        }
        let reopened = store::open_quietly(&self.path);
        let (recording, problem) = match reopened {
            Ok(recording) if recording.id() == known.id() => (recording, None),
            Ok(_) => (known, Some("the file now holds another recording; start `view` again".to_owned())),
            Err(error) => (known, Some(error.to_string())),
        };
        (*lock(&self.opened), *lock(&self.problem)) = ((recording, stamp), problem);
        true
    }

    /// Turns damage into a known loss and nothing.
    pub fn tolerate<T>(
        &self,
        entry: &BlockEntry,
        read: std::result::Result<T, ReplayError>,
    ) -> Result<Option<T>> {
        let note = |error| store::note_loss(&mut lock(&self.losses), store::kind_label(entry.kind), error);
        Ok(read.map(Some).or_else(|error| note(error).map(|()| None))?)
    }

    /// Reads a block that is likely to be wanted again. A damaged one gives nothing.
    pub fn read<T>(
        &self,
        recording: &Recording,
        entry: &BlockEntry,
        read: impl FnOnce(&mut TickCursor) -> std::result::Result<T, ReplayError>,
    ) -> Result<Option<T>> {
        self.scan(&mut lock(&self.cached(recording, entry)), entry, |cursor| {
            self.make_room(entry, cursor.current().messages(entry.span.end_tick() - 1).end);
            read(cursor)
        })
    }

    /// Reads a block in passing, with the caller's own cursor.
    pub fn scan<T>(
        &self,
        cursor: &mut TickCursor,
        entry: &BlockEntry,
        read: impl FnOnce(&mut TickCursor) -> std::result::Result<T, ReplayError>,
    ) -> Result<Option<T>> {
        let entered = cursor.block(entry.span.first_tick).map(drop);
        self.tolerate(entry, entered.and_then(|()| read(cursor)))
    }

    /// The cursor of a block, which the first request to lock it decodes for all that come at once.
    fn cached(&self, recording: &Recording, entry: &BlockEntry) -> Arc<Mutex<TickCursor>> {
        let mut cache = lock(&self.cache);
        let known = cache.iter().position(|cached| cached.entry == *entry).and_then(|at| cache.remove(at));
        let cached = known.unwrap_or_else(|| Cached {
            entry: *entry,
            messages: 0,
            cursor: Arc::new(Mutex::new(TickCursor::new(recording))),
        });
        let cursor = cached.cursor.clone();
        cache.extend((!is_in_tail(entry)).then_some(cached));
        cursor
    }

    fn make_room(&self, entry: &BlockEntry, messages: usize) {
        let mut cache = lock(&self.cache);
        cache
            .iter_mut()
            .filter(|cached| cached.entry == *entry)
            .for_each(|cached| cached.messages = messages);
        while cache.len() > MAX_CACHED_BLOCKS
            || (cache.len() > 1
                && cache.iter().map(|cached| cached.messages).sum::<usize>() > MAX_CACHED_MESSAGES)
        {
            cache.pop_front();
        }
    }
}
