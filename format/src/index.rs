//! The index that ends a closed file, and the writer that keeps it.

use std::io::{self, Write};

use crate::error::{FormatError, Result};
use crate::frame::{Block, BlockKind, FRAME_BYTES, MAGIC, PREAMBLE_BYTES, Packer, Span, Unpacker, VERSION};
use crate::records::Header;
use crate::wire::Reader;

/// The length of what follows the index: its offset, and a marker.
pub const TRAILER_BYTES: usize = 16;
const END_MARKER: [u8; 8] = *b"AARECEND";

/// Where a block is, and what its frame says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockEntry {
    /// What it holds.
    pub kind: BlockKind,
    /// Where in the run it belongs.
    pub span: Span,
    /// Where in the file it starts.
    pub offset: u64,
    /// Its length, frame included.
    pub bytes: u64,
}

/// The offset of the index, if these last [`TRAILER_BYTES`] of a file are a trailer.
pub fn index_offset(trailer: &[u8]) -> Option<u64> {
    trailer.strip_suffix(&END_MARKER)?.try_into().ok().map(u64::from_le_bytes)
}

impl Unpacker {
    /// Reads the index found at `offset`: a copy of the header, and every block before it.
    pub fn index(&mut self, block: &Block, offset: u64) -> Result<(Header, Vec<BlockEntry>)> {
        let payload = self.payload(block)?;
        let input = &mut Reader(&payload);
        let header = Header::read(&mut input.section()?)?;
        let count = input
            .count((offset / FRAME_BYTES as u64).try_into().unwrap_or(usize::MAX), "blocks for its size")?;
        let mut entries = Vec::new();
        let (mut next_offset, mut previous) = (PREAMBLE_BYTES as u64, Span::default());
        for _ in 0..count {
            let (kind, bytes) = (BlockKind(input.array()?), input.varint()?);
            let span = Span {
                first_tick: previous.end_tick().wrapping_add(input.varint()?),
                ticks: input.varint()? as u32,
                start_ns: previous.end_ns().wrapping_add(input.varint()?),
                duration_ns: input.varint()?,
            };
            entries.push(BlockEntry { kind, span, offset: next_offset, bytes });
            (next_offset, previous) = (next_offset.saturating_add(bytes), span);
        }
        if next_offset != offset {
            return Err(FormatError::Malformed("its index does not add up to its size"));
        }
        Ok((header, entries))
    }
}

/// Appends blocks to a recording, and closes it with an index.
pub struct FileWriter<W> {
    sink: W,
    header: Header,
    entries: Vec<BlockEntry>,
    bytes: u64,
}

impl<W: Write> FileWriter<W> {
    /// Writes the start of a recording.
    pub fn new(mut sink: W, header: Header, packer: &mut Packer) -> io::Result<Self> {
        let block = packer.pack_header(&header).map_err(io::Error::other)?;
        sink.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        let mut writer = Self { sink, header, entries: Vec::new(), bytes: PREAMBLE_BYTES as u64 };
        writer.append(&block)?;
        Ok(writer)
    }

    /// Writes a block.
    pub fn append(&mut self, block: &Block) -> io::Result<()> {
        self.sink.write_all(&block.bytes)?;
        let bytes = block.bytes.len() as u64;
        self.entries.push(BlockEntry {
            kind: block.frame.kind,
            span: block.frame.span,
            offset: self.bytes,
            bytes,
        });
        self.bytes += bytes;
        Ok(())
    }

    /// Its header.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How much has been written.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Where it writes to.
    pub fn sink(&mut self) -> &mut W {
        &mut self.sink
    }

    /// Writes the index, and returns the sink with the file's length.
    pub fn finish(mut self, packer: &mut Packer) -> io::Result<(W, u64)> {
        let index = packer.pack(BlockKind::INDEX, Span::default(), |out| {
            out.section(|out| self.header.write(out))?;
            out.count(self.entries.len());
            let mut previous = Span::default();
            for BlockEntry { kind, span, bytes, .. } in &self.entries {
                out.bytes.extend(kind.0);
                let ticks_skipped = span.first_tick.wrapping_sub(previous.end_tick());
                let time_skipped = span.start_ns.wrapping_sub(previous.end_ns());
                let fields = [*bytes, ticks_skipped, span.ticks.into(), time_skipped, span.duration_ns];
                fields.into_iter().for_each(|field| out.varint(field));
                previous = *span;
            }
            Ok(())
        });
        let end =
            [&index.map_err(io::Error::other)?.bytes[..], &self.bytes.to_le_bytes(), &END_MARKER].concat();
        self.sink.write_all(&end)?;
        self.sink.flush()?;
        Ok((self.sink, self.bytes + end.len() as u64))
    }
}
