//! Where and how to record.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use afteraction_core::registry::Omissions;
use afteraction_core::{COMMIT_LABEL, time};
use afteraction_format::RecordingId;
use afteraction_store::host::IS_WEB;

use crate::Storage;

/// An amount of recording.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// So much simulation time.
    Time(Duration),
    /// So many compressed bytes.
    Bytes(u64),
}

impl Extent {
    /// Whether a stretch of recording amounts to `1 / divisor` of this.
    pub(crate) fn is_reached(self, duration_ns: u64, bytes: u64, divisor: u64) -> bool {
        match self {
            Self::Time(limit) => duration_ns >= time::nanos(limit) / divisor,
            Self::Bytes(limit) => bytes >= limit / divisor,
        }
    }
}

pub(crate) enum Target {
    File(PathBuf),
    /// Empty once it has been written to.
    Writer(Option<Box<dyn Write + Send>>),
    Ring(PathBuf, Extent),
}

/// The settings of a [`Recorder`](crate::Recorder) that is not yet attached to a bus.
#[must_use = "nothing is recorded until `attach` is called"]
pub struct RecorderBuilder {
    pub(crate) target: Target,
    pub(crate) overwrite: bool,
    pub(crate) starts_idle: bool,
    pub(crate) keyframe_every: u64,
    pub(crate) hash_every: u32,
    pub(crate) keeps_state: Option<bool>,
    pub(crate) keeps_shapes: bool,
    pub(crate) omissions: Omissions,
    pub(crate) split: Option<Extent>,
    pub(crate) is_threadless: bool,
    pub(crate) sync_every: Duration,
    pub(crate) seals_on_any_panic: bool,
    pub(crate) is_in_memory: bool,
    pub(crate) storage: Option<Arc<dyn Storage>>,
    pub(crate) is_independent: bool,
    pub(crate) labels: BTreeMap<String, String>,
    pub(crate) parent: Option<(RecordingId, u64)>,
}

impl RecorderBuilder {
    pub(crate) fn new(target: Target) -> Self {
        Self {
            target,
            overwrite: false,
            starts_idle: false,
            keyframe_every: 600,
            hash_every: 1,
            keeps_state: None,
            keeps_shapes: false,
            omissions: Omissions::default(),
            split: None,
            is_threadless: IS_WEB,
            sync_every: Duration::from_secs(5),
            seals_on_any_panic: cfg!(panic = "abort"),
            is_in_memory: false,
            storage: None,
            is_independent: false,
            labels: BTreeMap::new(),
            parent: None,
        }
    }

    /// Replaces a file of the same name, which is otherwise an error. The later parts of that run go with it.
    pub fn overwrite(self, overwrite: bool) -> Self {
        Self { overwrite, ..self }
    }

    /// Waits for [`Recorder::start`](crate::Recorder::start) or [`Control::Start`](afteraction_core::Control::Start).
    pub fn idle(self) -> Self {
        Self { starts_idle: true, ..self }
    }

    /// Saves the whole state at this interval, 600 ticks by default. A seek runs up to this many
    /// ticks. With 0, only the first and last states and those asked for are saved.
    pub fn keyframe_every(self, ticks: u64) -> Self {
        Self { keyframe_every: ticks, ..self }
    }

    /// Hashes the state at this interval, every tick by default, or never with 0. A divergence that
    /// changes no message is found only at the next hash.
    pub fn hash_every(self, ticks: u32) -> Self {
        Self { hash_every: ticks, ..self }
    }

    /// Also stores the state's values wherever it is hashed, for a recording that is made to be compared.
    ///
    /// Tolerances then apply in every tick, and a difference has both its values. The file grows with how
    /// much of the state changes.
    pub fn keep_state(self, keeps: bool) -> Self {
        Self { keeps_state: Some(keeps), ..self }
    }

    /// Stores the shapes that the game [draws](afteraction_core::State::draw), as notes. The viewer then shows them
    /// without the game.
    pub fn keep_shapes(self, keeps: bool) -> Self {
        Self { keeps_shapes: keeps, ..self }
    }

    /// Stores no derived messages. The file still replays, and hashes still verify it.
    pub fn inputs_only(mut self) -> Self {
        self.omissions.inputs_only = true;
        self
    }

    /// Leaves out derived messages of the type with this name.
    pub fn ignore_type(mut self, name: &str) -> Self {
        self.omissions.types.push(name.to_owned());
        self
    }

    /// Leaves out derived messages about the actor with this stable name, or all actors of the type
    /// with this name.
    pub fn ignore_actor(mut self, name: &str) -> Self {
        self.omissions.actors.push(name.to_owned());
        self
    }

    /// Goes on in a new file, which replays alone, whenever one has reached about this extent.
    /// `run.aarec` is followed by `run_0002.aarec`.
    pub fn split(self, extent: Extent) -> Self {
        Self { split: Some(extent), ..self }
    }

    /// Keeps a ring off the disk until it is dumped. An abort or a kill then loses it.
    pub fn in_memory(self) -> Self {
        Self { is_in_memory: true, ..self }
    }

    /// Keeps a ring and its dumps in a storage, in place of files. Its path is then the name of an entry.
    ///
    /// A run that ends without closing it, as when a tab is closed, becomes `NAME_closed_0001.aarec` when the next such ring
    /// is attached. The last five of those are kept.
    pub fn stored_in(self, storage: impl Storage) -> Self {
        Self { storage: Some(Arc::new(storage)), ..self }
    }

    /// Lets no [`Control`](afteraction_core::Control) start, stop or dump it, for a recorder that is not the game's own.
    pub fn independent(self) -> Self {
        Self { is_independent: true, ..self }
    }

    /// Encodes and writes on the game's thread, as a web build does anyway.
    pub fn threadless(self) -> Self {
        Self { is_threadless: true, ..self }
    }

    /// Has the file reach the disk at this interval of real time, 5 seconds by default. It bounds
    /// what a power cut loses.
    pub fn sync_every(self, interval: Duration) -> Self {
        Self { sync_every: interval, ..self }
    }

    /// Closes the recording, or dumps the ring, as soon as any thread panics.
    ///
    /// It is the default with `panic = "abort"`. Turn it on if a panic hook of yours ends the process.
    /// Otherwise the recording is closed when a panic unwinds through a tick or drops the bus.
    pub fn seal_on_any_panic(self, seals: bool) -> Self {
        Self { seals_on_any_panic: seals, ..self }
    }

    /// Has the recording carry a key and a value, such as the level, beside [the game's own](afteraction_core::Game::label).
    pub fn label(mut self, key: &str, value: impl ToString) -> Self {
        self.labels.insert(key.to_owned(), value.to_string());
        self
    }

    /// Names the recording that this one continues from, and the tick there.
    pub fn parent(self, recording: RecordingId, tick: u64) -> Self {
        Self { parent: Some((recording, tick)), ..self }
    }
}

impl std::fmt::Debug for RecorderBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("RecorderBuilder").finish_non_exhaustive()
    }
}

/// Has a recorder keep the state, unless its user has said otherwise.
pub fn for_comparison(options: RecorderBuilder) -> RecorderBuilder {
    RecorderBuilder { keeps_state: options.keeps_state.or(Some(true)), ..options }
}

/// Gives a replay's recorder the labels of the old recording, unless it has its own. The commit is the new build's.
pub fn inherit_labels(mut options: RecorderBuilder, old: &BTreeMap<String, String>) -> RecorderBuilder {
    for (key, value) in old.iter().filter(|(key, _)| *key != COMMIT_LABEL) {
        options.labels.entry(key.clone()).or_insert_with(|| value.clone());
    }
    options
}
