//! Finds a file's header and blocks: from its index, or else by scanning.

use std::ops::Range;

use afteraction_format::{
    Block, BlockEntry, BlockKind, FRAME_BYTES, FormatError, Frame, Header, PREAMBLE_BYTES, SYNC, Span,
    TRAILER_BYTES, Unpacker, check_preamble, index_offset,
};

use crate::error::{ReplayError, Result};
use crate::source::Source;

pub(crate) struct Layout {
    pub header: Header,
    pub entries: Vec<BlockEntry>,
    pub is_closed: bool,
    /// Whether something is lost after its last tick, which may have been more ticks.
    pub ends_in_damage: bool,
    /// Stretches between two blocks that are not a block, each with the ticks around it.
    pub skipped: Vec<(Range<u64>, FormatError)>,
}

impl Layout {
    pub fn of(source: &Source) -> Result<Self> {
        if source.length == 0 {
            return Err(ReplayError::Empty { path: source.path.clone() });
        }
        let preamble = check_preamble(&source.read(0, PREAMBLE_BYTES as u64)?);
        let unpacker = &mut Unpacker::default();
        let header = block_at(source, PREAMBLE_BYTES as u64)?.and_then(|block| unpacker.header(&block));
        if let (Err(cause), Err(_)) = (&preamble, &header) {
            return Err(source.unreadable(cause.clone()));
        }
        let mut layout = match indexed(source, unpacker)? {
            Some((header, entries)) => {
                Self { header, entries, is_closed: true, ends_in_damage: false, skipped: Vec::new() }
            }
            None => scan(source, header.map_err(|cause| source.unreadable(lost_header(cause)))?)?,
        };
        layout
            .entries
            .iter()
            .try_for_each(|entry| entry.kind.check())
            .map_err(|cause| source.unreadable(cause))?;
        // An intact header proves the format and version, so the bytes before it are merely damaged.
        let start = layout.header.start.first_tick;
        let end = layout.entries.iter().map(|entry| entry.span.end_tick()).fold(start, u64::max);
        layout.skipped.extend(preamble.err().map(|cause| (start..end, cause)));
        Ok(layout)
    }
}

fn lost_header(cause: FormatError) -> FormatError {
    match cause {
        FormatError::Malformed(_) | FormatError::Checksum { .. } => FormatError::Malformed(
            "its header is cut short or damaged, and nothing can be read without it; get another copy",
        ),
        _ => cause,
    }
}

fn block_at(source: &Source, offset: u64) -> Result<std::result::Result<Block, FormatError>> {
    Ok(match Frame::parse(&source.read(offset, FRAME_BYTES as u64)?) {
        Ok(frame) => Block::parse(source.read(offset, FRAME_BYTES as u64 + u64::from(frame.stored_bytes))?),
        Err(cause) => Err(cause),
    })
}

fn indexed(source: &Source, unpacker: &mut Unpacker) -> Result<Option<(Header, Vec<BlockEntry>)>> {
    let trailer = source.read(source.length.saturating_sub(TRAILER_BYTES as u64), TRAILER_BYTES as u64)?;
    let Some(offset) = index_offset(&trailer) else { return Ok(None) };
    let block = block_at(source, offset)?.ok().filter(|block| block.frame.kind == BlockKind::INDEX);
    Ok(block.and_then(|block| unpacker.index(&block, offset).ok()))
}

fn scan(source: &Source, header: Header) -> Result<Layout> {
    let mut reached = header.start.first_tick;
    let mut layout =
        Layout { header, entries: Vec::new(), is_closed: false, ends_in_damage: false, skipped: Vec::new() };
    let mut offset = PREAMBLE_BYTES as u64;
    let mut fault = None;
    // The skipped stretches from this one on have no ticks after them yet.
    let mut first_open = 0;
    while offset < source.length {
        let Frame { kind, span, stored_bytes, .. } =
            match Frame::parse(&source.read(offset, FRAME_BYTES as u64)?) {
                Ok(frame) => frame,
                Err(cause) => {
                    fault.get_or_insert(cause);
                    offset = next_frame(source, offset + 1)?;
                    continue;
                }
            };
        let bytes = FRAME_BYTES as u64 + u64::from(stored_bytes);
        layout.skipped.extend(fault.take().map(|cause| (reached..reached, cause)));
        if [BlockKind::TICKS, BlockKind::KEYFRAME].contains(&kind) {
            for (ticks, _) in &mut layout.skipped[first_open..] {
                ticks.end = span.first_tick.max(reached);
            }
            first_open = layout.skipped.len();
        }
        layout.is_closed = kind == BlockKind::INDEX;
        if layout.is_closed || offset + bytes > source.length {
            break;
        }
        layout.entries.push(BlockEntry { kind, span, offset, bytes });
        reached = if kind == BlockKind::TICKS { Span::end_tick(&span) } else { reached };
        offset += bytes;
    }
    layout.ends_in_damage = first_open < layout.skipped.len();
    Ok(layout)
}

/// The offset of the next intact frame, or else the file's length.
fn next_frame(source: &Source, mut offset: u64) -> Result<u64> {
    const WINDOW: u64 = 4096;
    while offset < source.length {
        let bytes = source.read(offset, WINDOW + FRAME_BYTES as u64)?;
        let is_frame = |bytes: &[u8]| bytes.starts_with(&SYNC) && Frame::parse(bytes).is_ok();
        if let Some(found) = bytes.windows(FRAME_BYTES).position(is_frame) {
            return Ok(offset + found as u64);
        }
        offset += WINDOW;
    }
    Ok(source.length)
}
