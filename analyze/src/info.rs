//! What a recording holds, and where its bytes went.

use std::collections::BTreeMap;

use afteraction_format::{BlockKind, FRAME_BYTES, FormatError, Packer, Span, TickBlock};
use afteraction_store::{Blocks, Recording, ReplayError, TickCursor, intact, kind_label};
use serde::Serialize;

/// The messages of one type in a recording.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TypeTotals {
    /// How many there are.
    pub messages: u64,
    /// What their values compress to by themselves.
    pub bytes: u64,
}

/// What has to be counted to describe a recording, as `info` does. [`Recording`] itself answers the rest.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RecordingInfo {
    /// `full`, `inputs-only` or `log-only`.
    pub mode: &'static str,
    /// How many messages it has.
    pub messages: u64,
    /// How many inputs it has.
    pub inputs: u64,
    /// By their registered names.
    pub types: BTreeMap<String, TypeTotals>,
    /// The parts of its state.
    pub parts: Vec<String>,
    /// The message types that were left out.
    pub ignored_types: Vec<String>,
    /// The actors and actor types whose messages were left out.
    pub ignored_actors: Vec<String>,
    /// Each damaged block that is not one of ticks, in words.
    pub lost: Vec<String>,
    /// The length of its file.
    pub size: u64,
    /// The bytes that each kind of block takes.
    pub bytes: BTreeMap<&'static str, u64>,
}

impl RecordingInfo {
    /// Reads every block. `counts_all` takes in the bus's own `aa.` messages.
    ///
    /// # Errors
    /// If ticks are damaged, since the counts would be wrong without them.
    pub fn of(recording: &Recording, counts_all: bool) -> Result<Self, ReplayError> {
        let header = recording.header();
        let mut info = Self {
            mode: match (header.is_log_only, header.omissions.inputs_only) {
                (true, _) => "log-only",
                (_, true) => "inputs-only",
                _ => "full",
            },
            parts: header.parts.clone(),
            ignored_types: header.omissions.types.clone(),
            ignored_actors: header.omissions.actors.clone(),
            lost: intact(recording)?.losses().iter().map(ToString::to_string).collect(),
            size: recording.size(),
            ..Self::default()
        };
        let mut cursor = TickCursor::new(recording);
        let mut packer = Packer::default();
        for entry in recording.entries() {
            *info.bytes.entry(kind_label(entry.kind)).or_default() += entry.bytes;
            if entry.kind == BlockKind::TICKS {
                let counted = info.count(cursor.block(entry.span.first_tick)?, &mut packer, counts_all);
                counted
                    .map_err(|cause| ReplayError::Unreadable { path: recording.path().to_owned(), cause })?;
            }
        }
        Ok(info)
    }

    fn count(&mut self, block: &TickBlock, packer: &mut Packer, counts_all: bool) -> Result<(), FormatError> {
        let mut counts = vec![0; block.type_names().len()];
        for index in block.span().range().flat_map(|tick| block.messages(tick)) {
            let slot = block.slot(index);
            counts[usize::from(slot.stream)] += 1;
            self.inputs += u64::from(block.peer(slot).is_some());
        }
        for ((name, count), stream) in block.type_names().zip(counts).zip(0..) {
            if counts_all || !name.starts_with("aa.") {
                let alone =
                    packer.pack_bytes(BlockKind::TICKS, Span::default(), block.packed_bytes(stream))?;
                let totals = self.types.entry(name.to_string()).or_default();
                totals.bytes += (alone.bytes.len() - FRAME_BYTES) as u64;
                totals.messages += count;
                self.messages += count;
            }
        }
        Ok(())
    }
}
