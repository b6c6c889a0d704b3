//! The small blocks: header, tags, crash and notes.

use std::collections::BTreeMap;
use std::fmt;

use afteraction_core::events::Named;
use afteraction_core::limits::MAX_TYPES;
use afteraction_core::registry::Omissions;
use afteraction_core::{Step, Value};
use serde::{Deserialize, Serialize};

use crate::error::{FormatError, Result, within};
use crate::frame::{Block, BlockKind, Packer, Span, Unpacker, VERSION};
use crate::wire::{Budget, Payload, Reader};
use crate::{labelled, values};

/// The only state hash so far.
const HASH_XXH3_FIELDS: u8 = 1;

/// Tells one recording from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RecordingId(pub(crate) [u8; 16]);

impl fmt::Display for RecordingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// An id from bytes that the caller drew at random.
pub fn recording_id(random: [u8; 16]) -> RecordingId {
    RecordingId(random)
}

/// What a recording is of.
#[derive(Clone, Debug, PartialEq)]
pub struct Header {
    /// Its id.
    pub id: RecordingId,
    /// The recording that it was cut from or took over from, and at which tick.
    pub parent: Option<(RecordingId, u64)>,
    /// The game's name.
    pub game: String,
    /// The game's version.
    pub version: String,
    /// The architecture and operating system.
    pub platform: String,
    /// When it was begun, in seconds since 1970.
    pub created_unix_s: u64,
    /// The seed.
    pub seed: u64,
    /// The tick length.
    pub step: Step,
    /// Its first tick and the time then.
    pub start: Span,
    /// Whether the game only published what happened.
    pub is_log_only: bool,
    /// Which messages it leaves out.
    pub omissions: Omissions,
    /// Ticks from one state hash to the next; 0 for none.
    pub hash_every: u32,
    /// The parts that each state hash covers, in order.
    pub parts: Vec<String>,
    /// The message types that the game registered; none for a log imported from elsewhere.
    pub types: Vec<String>,
    /// The setup.
    pub setup: Value,
    /// What it holds that is not for others, or has been rid of.
    pub privacy: Privacy,
    /// The game's own keys and values, and its commit.
    pub labels: BTreeMap<String, String>,
}

/// What a game has marked as private.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Privacy {
    /// The paths that a copy for others leaves out.
    pub marked: Vec<String>,
    /// In such a copy, the paths at which something was left out.
    pub withheld: Vec<String>,
    /// Each path that repeats data of a part or message type, with the name of that. It has a record of its own.
    #[serde(skip)]
    pub copies: Vec<(String, String)>,
}

impl Privacy {
    fn read(input: &mut Reader<'_>) -> Result<Self> {
        let marks = if input.0.is_empty() { Self::default() } else { input.record()? };
        let copies = if input.0.is_empty() { Vec::new() } else { input.record()? };
        Ok(Self { copies, ..marks })
    }
}

#[derive(Serialize, Deserialize)]
struct HeaderRecord {
    id: RecordingId,
    parent: Option<(RecordingId, u64)>,
    game: String,
    version: String,
    platform: String,
    created_unix_s: u64,
    seed: u64,
    fixed_step: Option<(u32, u32)>,
    start_tick: u64,
    start_ns: u64,
    is_log_only: bool,
    inputs_only: bool,
    omitted_types: Vec<String>,
    omitted_actors: Vec<String>,
    hash_algorithm: u8,
    hash_every: u32,
    parts: Vec<String>,
    types: Vec<String>,
}

const TIME_FIELDS: &str = "time_fields";

/// The setup of an imported log, given the whole paths of the fields that its ticks came from.
pub fn setup_of_log(time_fields: Vec<String>) -> Value {
    if time_fields.is_empty() {
        return Value::Unit;
    }
    Value::Struct(vec![(TIME_FIELDS.into(), Value::Seq(time_fields.into_iter().map(Value::Str).collect()))])
}

impl Header {
    /// In an imported log, the paths that [`setup_of_log`] was given.
    pub fn time_fields(&self) -> Vec<&str> {
        match self.setup.get(TIME_FIELDS) {
            Some(Value::Seq(paths)) => paths.iter().filter_map(Value::as_str).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn write(&self, out: &mut Payload) -> Result<()> {
        let Self { id, parent, game, version, platform, omissions, parts, types, .. } = self.clone();
        // Unlike the one at the start of the file, this version is under a checksum.
        out.varint(VERSION.into());
        out.record(&HeaderRecord {
            id,
            parent,
            game,
            version,
            platform,
            created_unix_s: self.created_unix_s,
            seed: self.seed,
            fixed_step: if let Step::Fixed { seconds, ticks } = self.step {
                Some((seconds, ticks))
            } else {
                None
            },
            start_tick: self.start.first_tick,
            start_ns: self.start.start_ns,
            is_log_only: self.is_log_only,
            inputs_only: omissions.inputs_only,
            omitted_types: omissions.types,
            omitted_actors: omissions.actors,
            hash_algorithm: HASH_XXH3_FIELDS,
            hash_every: self.hash_every,
            parts,
            types,
        })?;
        out.section(|out| values::write_value(out, &self.setup))?;
        // Each of these records is there if it, or one after it, has anything to say.
        let has_labels = !self.labels.is_empty();
        if self.privacy != Privacy::default() || has_labels {
            out.record(&self.privacy)?;
        }
        if !self.privacy.copies.is_empty() || has_labels {
            out.record(&self.privacy.copies)?;
        }
        if has_labels { out.record(&self.labels) } else { Ok(()) }
    }

    pub(crate) fn read(input: &mut Reader<'_>) -> Result<Self> {
        let found = input.varint()?.try_into().unwrap_or(u32::MAX);
        if found > VERSION {
            return Err(FormatError::NewerVersion { found, supported: VERSION });
        }
        let record: HeaderRecord = input.record()?;
        if record.hash_algorithm != HASH_XXH3_FIELDS {
            return Err(FormatError::Unsupported { what: format!("state hash {}", record.hash_algorithm) });
        }
        within(record.parts.len().max(record.types.len()), MAX_TYPES, "parts or message types")?;
        let step = match record.fixed_step {
            Some((0, _) | (_, 0)) => return Err(FormatError::Malformed("its tick length has a zero in it")),
            Some((seconds, ticks)) => Step::Fixed { seconds, ticks },
            None => Step::Variable,
        };
        let (inputs_only, types, actors) = (record.inputs_only, record.omitted_types, record.omitted_actors);
        Ok(Self {
            id: record.id,
            parent: record.parent,
            game: record.game,
            version: record.version,
            platform: record.platform,
            created_unix_s: record.created_unix_s,
            seed: record.seed,
            step,
            start: Span::at(record.start_tick, record.start_ns),
            is_log_only: record.is_log_only,
            omissions: Omissions { inputs_only, types, actors },
            hash_every: record.hash_every,
            parts: record.parts,
            types: record.types,
            setup: values::read_value(&mut input.section()?, &mut Budget::default())?,
            privacy: Privacy::read(input)?,
            labels: if input.0.is_empty() { BTreeMap::new() } else { input.record()? },
        })
    }
}

/// A named moment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tag {
    /// How many ticks had run.
    pub tick: u64,
    /// What `tag:NAME` finds it by.
    pub name: String,
    /// Any text.
    pub description: String,
    /// Whether a handler made it. A replay into a new recording leaves such tags to the game.
    pub is_derived: bool,
}

/// What a tag counts against [`MAX_TAG_BYTES`](afteraction_core::limits::MAX_TAG_BYTES).
pub fn tag_bytes(tag: &Tag) -> usize {
    tag.name.len() + tag.description.len() + 64
}

/// Makes a tag.
pub fn tag(tick: u64, name: &str, description: &str, is_derived: bool) -> Tag {
    Tag { tick, name: name.to_owned(), description: description.to_owned(), is_derived }
}

/// How a run died.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crash {
    /// The tick that was running, or else the next one.
    pub tick: u64,
    /// Whether a tick was running. If not, the game died in other code, which a replay does not run.
    pub in_tick: bool,
    /// The panic's message, or the bus's error.
    pub message: String,
    /// The file, line and column of a panic.
    pub location: Option<String>,
}

/// Makes a crash record, cutting an overlong message short.
pub fn crash(tick: u64, in_tick: bool, message: &str, location: Option<String>) -> Crash {
    Crash { tick, in_tick, message: message[..message.floor_char_boundary(1 << 16)].to_owned(), location }
}

impl Packer {
    /// The header block.
    pub fn pack_header(&mut self, header: &Header) -> Result<Block> {
        self.pack(BlockKind::HEADER, header.start, |out| header.write(out))
    }

    /// A block with one tag.
    pub fn pack_tag(&mut self, tag: &Tag) -> Result<Block> {
        self.pack(BlockKind::TAG, Span::at(tag.tick, 0), |out| out.record(tag))
    }

    /// The crash block.
    pub fn pack_crash(&mut self, crash: &Crash) -> Result<Block> {
        self.pack(BlockKind::CRASH, Span::at(crash.tick, 0), |out| out.record(crash))
    }

    /// The notes of some ticks.
    pub fn pack_notes(&mut self, span: Span, notes: &[(u64, Named)]) -> Result<Block> {
        self.pack(BlockKind::NOTES, span, |out| write_by_tick(out, notes))
    }
}

impl Unpacker {
    /// Reads a header block.
    pub fn header(&mut self, block: &Block) -> Result<Header> {
        Header::read(&mut Reader(&self.payload(block)?))
    }

    /// Reads a tag block.
    pub fn tag(&mut self, block: &Block) -> Result<Tag> {
        Reader(&self.payload(block)?).record()
    }

    /// Reads a crash block.
    pub fn crash(&mut self, block: &Block) -> Result<Crash> {
        Reader(&self.payload(block)?).record()
    }

    /// Reads a block of notes.
    pub fn notes(&mut self, block: &Block) -> Result<Vec<(u64, Named)>> {
        read_by_tick(&mut Reader(&self.payload(block)?), &mut Budget::default())
    }
}

pub(crate) fn write_by_tick(out: &mut Payload, list: &[(u64, Named)]) -> Result<()> {
    labelled::write(out, list.iter().map(|(tick, named)| (*tick, &*named.name, &named.value)))
}

pub(crate) fn read_by_tick(input: &mut Reader<'_>, budget: &mut Budget) -> Result<Vec<(u64, Named)>> {
    let list =
        labelled::read(input, budget, |tick, name, value| (tick, Named { name: name.to_owned(), value }))?;
    crate::error::ensure(list.is_sorted_by_key(|(tick, _)| *tick), "externals or notes are out of order")?;
    Ok(list)
}
