//! Tags and clips recordings. Each writes a new file and renames it, so none can lose one.

use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use afteraction_core::limits::MAX_TAG_BYTES;
use afteraction_core::registry::check_name;
use afteraction_format::{
    Block, BlockEntry, BlockKind, FileWriter, FormatError, Header, Packer, TickBlockBuilder, Unpacker, tag,
    tag_bytes,
};

use crate::contents::Contents;
use crate::error::{ReplayError, Result};
use crate::output::write_error;
use crate::{Destination, NewFile, Position, RecordError, Recording, new_id, open_quietly};

/// A new recording made from blocks.
pub struct NewRecording<W: Write = BufWriter<NewFile>> {
    writer: FileWriter<W>,
    packer: Packer,
    path: PathBuf,
}

impl NewRecording {
    /// Begins it.
    pub fn create(destination: &Destination, header: Header) -> Result<Self> {
        Self::begin(BufWriter::new(destination.clone().private().create()?), destination.path(), header)
    }

    /// Begins with all of the recording in a file, whose place it takes when it is finished. Also returns that recording.
    pub fn replacing(path: &Path) -> Result<(Self, Recording)> {
        let refuse_unclosed = |recording: Recording| match recording.is_complete() {
            true => Ok(recording),
            false => Err(ReplayError::Unsupported(
                "this recording was never closed, and may still be growing; `afteraction recover` makes a copy that can be tagged",
            )),
        };
        refuse_unclosed(Recording::open(path)?)?;
        let file = Destination::new(path).overwrite(true).create()?;
        // On Windows the name may be free for a moment, while another edit is moved in.
        if !file.has_locked_the_old_one() {
            return Err(ReplayError::Busy { path: path.to_owned() });
        }
        // Only under the lock is it certain that no other edit is lost.
        let old = refuse_unclosed(open_quietly(path)?)?;
        old.0.refuse_losses()?;
        let mut copy = Self::begin(BufWriter::new(file), path, old.0.header.clone())?;
        old.0.body().try_for_each(|entry| copy.append(&old.0.block(entry)?))?;
        Ok((copy, old))
    }

    /// Closes it and gives it its name.
    pub fn finish(mut self) -> Result<()> {
        let (file, _) = self.writer.finish(&mut self.packer).map_err(write_error(&self.path))?;
        file.into_inner().map_err(|error| write_error(&self.path)(error.into_error()))?.keep()
    }
}

impl NewRecording<Vec<u8>> {
    /// Begins one that goes into no file. `name` stands for it in messages.
    pub fn in_memory(name: &Path, header: Header) -> Result<Self> {
        Self::begin(Vec::new(), name, header)
    }

    /// Closes it.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        Ok(self.writer.finish(&mut self.packer).map_err(write_error(&self.path))?.0)
    }
}

impl<W: Write> NewRecording<W> {
    fn begin(sink: W, path: &Path, header: Header) -> Result<Self> {
        let mut packer = Packer::default();
        let writer = FileWriter::new(sink, header, &mut packer).map_err(write_error(path))?;
        Ok(Self { writer, packer, path: path.to_owned() })
    }

    /// Adds a block that is packed already.
    pub fn append(&mut self, block: &Block) -> Result<()> {
        self.writer.append(block).map_err(write_error(&self.path))
    }

    /// Adds a block.
    pub fn pack(
        &mut self,
        pack: impl FnOnce(&mut Packer) -> std::result::Result<Block, FormatError>,
    ) -> Result<()> {
        let block =
            pack(&mut self.packer).map_err(|cause| write_error(&self.path)(io::Error::other(cause)))?;
        self.append(&block)
    }

    /// Keeps what closing would hide of how a recording that is being copied has ended.
    pub(crate) fn mark_ending(&mut self, old: &Contents) -> Result<()> {
        let endings = [(BlockKind::LOST_END, old.has_lost_end), (BlockKind::KILLED, old.was_killed())];
        for (kind, _) in endings.into_iter().filter(|&(kind, applies)| applies && !old.has(kind)) {
            self.pack(|packer| packer.pack_bytes(kind, old.end(), &[]))?;
        }
        Ok(())
    }

    /// Adds all the blocks of another recording, and how it has ended.
    pub(crate) fn append_all(&mut self, old: &Contents) -> Result<()> {
        old.body().try_for_each(|entry| self.append(&old.block(entry)?))?;
        self.mark_ending(old)
    }
}

impl Contents {
    /// An edit would drop the damaged blocks, and with them the sign that anything was lost.
    pub fn refuse_losses(&self) -> Result<()> {
        let Some(loss) = self.losses.first() else { return Ok(()) };
        let cause = FormatError::Malformed("a block there cannot be read");
        Err(ReplayError::Damaged { path: self.source.path.clone(), ticks: loss.ticks.clone(), cause })
    }

    pub fn body(&self) -> impl Iterator<Item = &BlockEntry> {
        self.entries.iter().filter(|entry| entry.kind != BlockKind::HEADER)
    }
}

impl Recording {
    /// A new file for something that is made from this recording, and so must not replace it.
    pub fn destination(&self, path: impl AsRef<Path>) -> Destination {
        let destination = Destination::new(path);
        if self.0.source.is_file { destination.apart_from(&self.0.source.path) } else { destination }
    }

    /// Adds a tag to a closed recording's file, and returns its tick.
    pub fn add_tag(
        path: impl AsRef<Path>,
        at: impl Into<Position>,
        name: &str,
        description: &str,
    ) -> Result<u64> {
        check_name(name)?;
        let (mut copy, recording) = NewRecording::replacing(path.as_ref())?;
        let tick = recording.tick_at(at)?;
        let tag = tag(tick, name, description, false);
        if recording.tags().iter().chain([&tag]).map(tag_bytes).sum::<usize>() > MAX_TAG_BYTES {
            return Err(RecordError::TooManyTags.into());
        }
        drop(recording);
        copy.pack(|packer| packer.pack_tag(&tag))?;
        copy.finish().map(|()| tick)
    }

    /// Writes some ticks to a file that replays alone. It starts at the last keyframe at or before them.
    pub fn clip(&self, ticks: Range<u64>, path: impl AsRef<Path>, overwrite: bool) -> Result<Recording> {
        let contents = &*self.0;
        let end = ticks.end.min(self.end());
        if self.tick_at(ticks.start)? >= end {
            return Err(ReplayError::Unsupported("the clip has no ticks; make it end after it starts"));
        }
        contents.refuse_losses()?;
        let keyframe = contents.keyframe_entry(ticks.start);
        let is_restorable =
            |entry| contents.keyframe(entry).map(|keyframe| keyframe.unsaved_part().is_none());
        let start = match keyframe {
            Some(entry) if self.is_log_only() || is_restorable(entry)? => entry.span,
            None if self.is_log_only() => afteraction_format::Span::at(
                ticks.start,
                afteraction_core::time::nanos(self.time_of(ticks.start)?),
            ),
            _ if ticks.start == self.start() => contents.header.start,
            _ => {
                return Err(ReplayError::Unsupported(
                    "this game's state is not saved, so a clip can only begin at the start",
                ));
            }
        };
        let header = Header {
            id: new_id(),
            parent: Some((self.id(), start.first_tick)),
            start,
            ..contents.header.clone()
        };
        let mut clip = NewRecording::create(&self.destination(path.as_ref()).overwrite(overwrite), header)?;
        let kept = start.first_tick..end;
        let mut unpacker = Unpacker::default();
        for entry in contents.body() {
            let span = entry.span;
            let is_inside = kept.start <= span.first_tick && span.end_tick() <= kept.end;
            let overlaps = span.first_tick < kept.end && kept.start < span.end_tick();
            match entry.kind {
                BlockKind::CRASH if end < self.end() => {}
                BlockKind::LOST_END | BlockKind::KILLED | BlockKind::LATER_PART => {}
                BlockKind::RESTORE if span.first_tick >= end => {}
                _ if is_inside => clip.append(&contents.block(entry)?)?,
                BlockKind::TICKS if overlaps => {
                    let part = contents.decode(entry, |block| {
                        let mut source = unpacker.ticks(block)?;
                        let mut part =
                            TickBlockBuilder::new(if span.first_tick < kept.start { start } else { span });
                        span.range()
                            .filter(|tick| kept.contains(tick))
                            .try_for_each(|tick| part.copy_tick(&mut source, tick))?;
                        Ok(part.finish(|actor| source.name_of(actor).cloned()))
                    })?;
                    clip.pack(|packer| packer.pack_ticks(&part))?;
                }
                BlockKind::NOTES if overlaps => {
                    let mut notes = contents.decode(entry, |block| unpacker.notes(block))?;
                    notes.retain(|(tick, _)| kept.contains(tick));
                    clip.pack(|packer| packer.pack_notes(span, &notes))?;
                }
                BlockKind::COVERAGE if overlaps => {
                    let mut covered = contents.decode(entry, |block| unpacker.coverage(block))?;
                    covered.retain(|covered| kept.contains(&covered.tick));
                    clip.pack(|packer| packer.pack_coverage(span, &covered))?;
                }
                _ if overlaps => clip.append(&contents.block(entry)?)?,
                _ => {}
            }
        }
        if end == self.end() && contents.was_killed() {
            clip.pack(|packer| packer.pack_bytes(BlockKind::KILLED, contents.end(), &[]))?;
        }
        clip.finish()?;
        Self::open(path)
    }
}
