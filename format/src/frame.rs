//! The start of a file, and the checksummed, compressed frame around every block.

use std::fmt;
use std::ops::Range;

use afteraction_core::limits::MAX_BLOCK_BYTES;
use xxhash_rust::xxh3::xxh3_64;
use zstd::zstd_safe::DCtx;

use crate::compress::{Compressor, zstd_error};
use crate::error::{FormatError, Result, ensure, within};
use crate::wire::{Effort, Payload, Reader};

/// The newest format version, which is the one written.
pub const VERSION: u32 = 2;
/// The first bytes of every recording. The high bit and line ending expose a transfer as text.
pub const MAGIC: [u8; 8] = *b"\x89AAREC\r\n";
/// The length of the magic and the version.
pub const PREAMBLE_BYTES: usize = 12;
/// The first bytes of every block.
pub const SYNC: [u8; 4] = *b"\xa5aa\x5a";
/// The length of a block's frame.
pub const FRAME_BYTES: usize = 60;

const RAW: u8 = 0;
const ZSTD: u8 = 1;

/// Checks the first [`PREAMBLE_BYTES`] of a file.
pub fn check_preamble(bytes: &[u8]) -> Result<()> {
    match bytes.strip_prefix(&MAGIC).and_then(<[u8]>::first_chunk).map(|&version| u32::from_le_bytes(version))
    {
        None | Some(0) => Err(FormatError::Foreign),
        Some(found) if found > VERSION => Err(FormatError::NewerVersion { found, supported: VERSION }),
        Some(_) => Ok(()),
    }
}

/// Four letters that say what a block holds. If the first is a capital, a reader must understand it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockKind(pub [u8; 4]);

#[allow(missing_docs, reason = "the names say it")]
impl BlockKind {
    pub const HEADER: Self = Self(*b"HEAD");
    pub const TICKS: Self = Self(*b"TICK");
    pub const KEYFRAME: Self = Self(*b"KEYF");
    pub const TAG: Self = Self(*b"tags");
    pub const NOTES: Self = Self(*b"note");
    pub const COVERAGE: Self = Self(*b"covr");
    pub const ORDER_FREE: Self = Self(*b"hsh2");
    pub const DIGESTS: Self = Self(*b"flds");
    pub const VALUES: Self = Self(*b"stat");
    pub const CRASH: Self = Self(*b"crsh");
    pub const RESTORE: Self = Self(*b"load");
    pub const LATER_PART: Self = Self(*b"part");
    pub const KILLED: Self = Self(*b"kill");
    pub const LOST_END: Self = Self(*b"lost");
    pub const INDEX: Self = Self(*b"indx");

    /// Refuses a required kind that this build does not know.
    pub fn check(self) -> Result<()> {
        if self.0[0].is_ascii_uppercase() && ![Self::HEADER, Self::TICKS, Self::KEYFRAME].contains(&self) {
            return Err(FormatError::Unsupported { what: format!("blocks of kind {self}") });
        }
        Ok(())
    }
}

impl fmt::Display for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.escape_ascii().fmt(f)
    }
}

impl fmt::Debug for BlockKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The stretch of a run that a block belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// Its first tick.
    pub first_tick: u64,
    /// How many ticks it covers; 0 for a moment.
    pub ticks: u32,
    /// The simulation time at its start.
    pub start_ns: u64,
    /// How much simulation time it covers.
    pub duration_ns: u64,
}

impl Span {
    /// The moment before a tick.
    pub fn at(tick: u64, time_ns: u64) -> Self {
        Self { first_tick: tick, ticks: 0, start_ns: time_ns, duration_ns: 0 }
    }

    /// The tick after its last.
    pub fn end_tick(&self) -> u64 {
        self.first_tick.saturating_add(self.ticks.into())
    }

    /// The simulation time at its end.
    pub fn end_ns(&self) -> u64 {
        self.start_ns.saturating_add(self.duration_ns)
    }

    /// The moment after it.
    pub fn end(&self) -> Self {
        Self::at(self.end_tick(), self.end_ns())
    }

    /// Its ticks.
    pub fn range(&self) -> Range<u64> {
        self.first_tick..self.end_tick()
    }
}

/// What stands before a block's payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// What the block holds.
    pub kind: BlockKind,
    /// Where in the run it belongs.
    pub span: Span,
    /// The length of the payload in the file.
    pub stored_bytes: u32,
    raw_bytes: u32,
    codec: u8,
    checksum: u64,
}

fn check_sum(stored: u64, computed: u64) -> Result<()> {
    if stored == computed { Ok(()) } else { Err(FormatError::Checksum { stored, computed }) }
}

impl Frame {
    fn to_bytes(self) -> Vec<u8> {
        let Span { first_tick, ticks, start_ns, duration_ns } = self.span;
        let mut bytes = [&SYNC[..], &self.kind.0, &[self.codec, 0, 0, 0], &ticks.to_le_bytes()].concat();
        bytes.extend([first_tick, start_ns, duration_ns].iter().flat_map(|field| field.to_le_bytes()));
        bytes.extend([self.raw_bytes, self.stored_bytes].iter().flat_map(|field| field.to_le_bytes()));
        bytes.extend(self.checksum.to_le_bytes());
        bytes.extend((xxh3_64(&bytes) as u32).to_le_bytes());
        bytes
    }

    /// Reads and checks the frame at the start of `bytes`.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let mut input = Reader(bytes);
        ensure(input.array()? == SYNC, "it does not start with a sync marker")?;
        let (kind, [codec, ..]) = (BlockKind(input.array()?), input.array::<4>()?);
        let ticks = u32::from_le_bytes(input.array()?);
        let [first_tick, start_ns, duration_ns] =
            [input.array()?, input.array()?, input.array()?].map(u64::from_le_bytes);
        let [raw_bytes, stored_bytes] = [input.array()?, input.array()?].map(u32::from_le_bytes);
        let checksum = u64::from_le_bytes(input.array()?);
        check_sum(
            u32::from_le_bytes(input.array()?).into(),
            xxh3_64(&bytes[..FRAME_BYTES - 4]) & 0xffff_ffff,
        )?;
        within(raw_bytes.max(stored_bytes) as usize, MAX_BLOCK_BYTES, "bytes in one block")?;
        Ok(Self {
            kind,
            span: Span { first_tick, ticks, start_ns, duration_ns },
            stored_bytes,
            raw_bytes,
            codec,
            checksum,
        })
    }
}

/// A block as it stands in a file.
#[derive(Clone, Debug)]
pub struct Block {
    /// Its parsed frame.
    pub frame: Frame,
    /// Its frame and stored payload.
    pub bytes: Vec<u8>,
}

impl Block {
    /// Checks both checksums and the length.
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let frame = Frame::parse(&bytes)?;
        ensure(bytes.len() - FRAME_BYTES == frame.stored_bytes as usize, "its length is not the stated one")?;
        check_sum(frame.checksum, xxh3_64(&bytes[FRAME_BYTES..]))?;
        Ok(Self { frame, bytes })
    }
}

/// Makes blocks, reusing its buffers. The default is quick enough for a running game.
pub struct Packer {
    compressor: Compressor,
    payload: Payload,
}

impl Default for Packer {
    fn default() -> Self {
        Self { compressor: Compressor::default(), payload: Payload::with(Effort::Quick) }
    }
}

impl Packer {
    /// One that takes several times as long, and finds what a log's numbers really are.
    pub fn thorough() -> Self {
        Self { payload: Payload::with(Effort::Thorough), ..Self::default() }
    }

    /// A block with any payload.
    pub fn pack_bytes(&mut self, kind: BlockKind, span: Span, payload: &[u8]) -> Result<Block> {
        self.pack(kind, span, |out| {
            out.bytes.extend_from_slice(payload);
            Ok(())
        })
    }

    pub(crate) fn pack(
        &mut self,
        kind: BlockKind,
        span: Span,
        write: impl FnOnce(&mut Payload) -> Result<()>,
    ) -> Result<Block> {
        self.payload.clear();
        write(&mut self.payload)?;
        let raw_bytes = within(self.payload.bytes.len(), MAX_BLOCK_BYTES, "bytes in one block")?;
        let level = match self.payload.effort {
            // Digests are mostly names, which a slow level packs better, and for so few bytes it is quick enough.
            _ if kind == BlockKind::DIGESTS && raw_bytes < 4096 => 19,
            Effort::Thorough => 6,
            _ => 1,
        };
        let compressed = self.compressor.compress(&self.payload, level)?;
        let (codec, stored) =
            if compressed.len() < raw_bytes { (ZSTD, compressed) } else { (RAW, &self.payload.bytes[..]) };
        let (raw_bytes, stored_bytes) = (raw_bytes as u32, stored.len() as u32);
        let frame = Frame { kind, span, stored_bytes, raw_bytes, codec, checksum: xxh3_64(stored) };
        Ok(Block { frame, bytes: [&frame.to_bytes(), stored].concat() })
    }
}

/// Opens blocks, reusing its buffers.
#[derive(Default)]
pub struct Unpacker {
    zstd: DCtx<'static>,
}

impl Unpacker {
    /// A block's payload. It never grows past the length that the frame states.
    pub fn payload(&mut self, block: &Block) -> Result<Vec<u8>> {
        let stored = &block.bytes[FRAME_BYTES..];
        let mut raw = Vec::with_capacity(block.frame.raw_bytes as usize);
        match block.frame.codec {
            RAW => raw.extend_from_slice(stored),
            ZSTD => _ = self.zstd.decompress(&mut raw, stored).map_err(zstd_error)?,
            codec => return Err(FormatError::Unsupported { what: format!("codec {codec}") }),
        }
        ensure(raw.len() == block.frame.raw_bytes as usize, "it does not decompress to its stated length")?;
        Ok(raw)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_flipped_bit_of_a_block_is_noticed() {
        let block = Packer::default().pack_bytes(BlockKind::NOTES, Span::at(7, 9), b"some payload").unwrap();
        assert_eq!(
            Unpacker::default().payload(&Block::parse(block.bytes.clone()).unwrap()).unwrap(),
            b"some payload"
        );
        for bit in 0..8 * block.bytes.len() {
            let mut bytes = block.bytes.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert!(Block::parse(bytes).is_err(), "bit {bit}");
        }
    }
}
