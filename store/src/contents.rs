//! What is known of a recording once it is open: its header, its index, its tags and its losses.

use std::collections::BTreeSet;
use std::sync::Arc;

use afteraction_core::limits::MAX_TAG_BYTES;
use afteraction_core::saved::Keyframe;
use afteraction_format::{
    Block, BlockEntry, BlockKind, Crash, FormatError, Header, Span, Tag, Unpacker, last_tick_in_tail,
    tag_bytes,
};

use crate::error::{ReplayError, Result};
use crate::layout::Layout;
use crate::loss::{Loss, kind_label, note_loss};
use crate::source::Source;
use crate::tail;

#[derive(Clone)]
pub(crate) struct Contents {
    pub source: Arc<Source>,
    pub header: Header,
    /// Every block in the order of the file. Those from the crash tail have offsets past its end.
    pub entries: Vec<BlockEntry>,
    pub ticks: Vec<BlockEntry>,
    pub keyframes: Vec<BlockEntry>,
    pub restores: Vec<BlockEntry>,
    tail: Vec<Block>,
    pub tags: Vec<Tag>,
    pub crash: Option<Crash>,
    pub is_closed: bool,
    /// Whether the run may have gone on past its last tick here.
    pub has_lost_end: bool,
    /// The damaged blocks that have been left out.
    pub losses: Vec<Loss>,
}

impl Contents {
    /// Damage that opening runs into costs the blocks that it is in.
    pub fn load(source: Source, tail: &[u8]) -> Result<Self> {
        let Layout { header, entries, is_closed, ends_in_damage, skipped } = Layout::of(&source)?;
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
        let mut restores = of_kind(BlockKind::RESTORE);
        restores.sort_by_key(|entry| entry.span.first_tick);
        let mut contents = Self {
            source: Arc::new(source),
            header,
            entries,
            ticks,
            keyframes,
            restores,
            tail: Vec::new(),
            tags: Vec::new(),
            crash: None,
            is_closed,
            has_lost_end: !is_closed || ends_in_damage,
            losses,
        };
        contents.has_lost_end |= contents.has(BlockKind::LOST_END);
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
        let mut unpacker = Unpacker::default();
        let mut bytes_of_tags = 0;
        let mut damaged = Vec::new();
        let mut past_limit = Vec::new();
        for entry in &self.entries {
            let read = match entry.kind {
                BlockKind::TAG if bytes_of_tags > MAX_TAG_BYTES => {
                    past_limit.push(entry.span.first_tick);
                    Ok(())
                }
                BlockKind::TAG => self.decode(entry, |block| unpacker.tag(block)).map(|tag| {
                    bytes_of_tags += tag_bytes(&tag);
                    self.tags.push(tag);
                }),
                BlockKind::CRASH => {
                    self.decode(entry, |block| unpacker.crash(block)).map(|crash| self.crash = Some(crash))
                }
                _ => Ok(()),
            };
            damaged.extend(read.err().map(|error| (*entry, error)));
        }
        // Tags are held in memory. Those past the limit cost themselves, and not the recording.
        if let Some((&first, &last)) = past_limit.iter().min().zip(past_limit.iter().max()) {
            let cause = FormatError::PastLimit { what: "bytes of tags", limit: MAX_TAG_BYTES }.to_string();
            self.losses.push(Loss { what: "tags", ticks: first..last.saturating_add(1), cause });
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
        for entries in [&mut self.entries, &mut self.ticks, &mut self.keyframes, &mut self.restores] {
            entries.retain(|entry| !offsets.contains(&entry.offset));
        }
        self.has_lost_end |= self.end() != end;
        Ok(())
    }

    fn add_tail(&mut self, bytes: &[u8]) -> Result<()> {
        // Names are a courtesy here; a damaged keyframe is reported by whatever needs it.
        let latest = self.keyframes.last().into_iter().chain(self.restores.last());
        let latest = latest.max_by_key(|entry| entry.span.first_tick);
        let loaded_at =
            latest.filter(|entry| entry.kind == BlockKind::RESTORE).map(|entry| entry.span.first_tick);
        let keyframe = latest.and_then(|entry| self.keyframe(entry).ok());
        let names = keyframe.and_then(|keyframe| keyframe.actor_names().ok()).unwrap_or_default();
        let end = self.end();
        self.tail =
            tail::blocks(bytes, &self.header, end, &names, loaded_at).map_err(self.source.damaged(end))?;
        for (block, offset) in self.tail.iter().zip(self.source.length..) {
            let entry = BlockEntry { kind: block.frame.kind, span: block.frame.span, offset, bytes: 0 };
            self.entries.push(entry);
            self.ticks.extend((entry.kind == BlockKind::TICKS).then_some(entry));
        }
        let end = self.end().first_tick;
        self.has_lost_end = last_tick_in_tail(bytes, self.header.id).is_none_or(|last| last >= end);
        Ok(())
    }

    pub fn has(&self, kind: BlockKind) -> bool {
        self.entries.iter().any(|entry| entry.kind == kind)
    }

    /// Whether its crash tail shows that its process died, or was still running, after its last tick.
    pub fn was_killed(&self) -> bool {
        self.has(BlockKind::KILLED) || !self.is_closed && !self.has_lost_end && self.crash.is_none()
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

    pub fn restore_at(&self, tick: u64) -> Result<Option<Keyframe>> {
        let found = self.restores.binary_search_by_key(&tick, |entry| entry.span.first_tick);
        found.ok().map(|index| self.keyframe(&self.restores[index])).transpose()
    }

    pub fn out_of_range(&self, tick: u64) -> ReplayError {
        ReplayError::OutOfRange { tick, start: self.header.start.first_tick, end: self.end().first_tick }
    }
}
