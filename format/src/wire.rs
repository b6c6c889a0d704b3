//! Varints, strings and length-prefixed records, with the budget that bounds a decoded block.
//!
//! Invariant: writing charges the budget exactly as reading does, so a block that was written can be read.

use afteraction_core::limits::{MAX_BLOCK_BYTES, MAX_BLOCK_ITEMS, MAX_NAME_BYTES, MAX_SHAPES};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{FormatError, Result, ensure, within};

/// Bytes of one header, tag or crash record.
const MAX_RECORD_BYTES: usize = 1 << 20;

/// What one block has decoded to so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    bytes: usize,
    pub items: usize,
    shapes: usize,
}

impl Budget {
    /// With room for only so many items, and a shape for every sixteen.
    pub fn of_items(limit: usize) -> Self {
        Self {
            bytes: 0,
            items: MAX_BLOCK_ITEMS.saturating_sub(limit),
            shapes: MAX_SHAPES.saturating_sub(limit / 16),
        }
    }

    pub fn charge_bytes(&mut self, bytes: usize) -> Result<()> {
        self.bytes = within(self.bytes.saturating_add(bytes), MAX_BLOCK_BYTES, "decoded bytes in one block")?;
        Ok(())
    }

    pub fn charge_items(&mut self, items: usize) -> Result<()> {
        self.items = within(self.items.saturating_add(items), MAX_BLOCK_ITEMS, "items in one block")?;
        Ok(())
    }

    /// For a series of records that each have a schema of their own.
    pub fn forget_shapes(&mut self) {
        self.shapes = 0;
    }

    pub fn charge_shapes(&mut self, shapes: usize) -> Result<()> {
        self.shapes = within(self.shapes.saturating_add(shapes), MAX_SHAPES, "schema shapes in one block")?;
        Ok(())
    }
}

/// What a stretch of a payload holds, which decides how it is compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Content {
    /// One byte of each number in a column.
    Plane,
    /// Text, schemas and short columns.
    Mixed,
    /// Bits that are packed already.
    Noise,
}

/// How hard a writer looks for a column's encoding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Only those of format 1, for the few values of a packet or of a tick in the crash tail.
    #[default]
    Least,
    /// It judges by a sample, and keeps up with a game.
    Quick,
    /// It compresses a sample in each likely way.
    Thorough,
}

/// A block's payload on its way to the compressor.
#[derive(Default)]
pub(crate) struct Payload {
    pub bytes: Vec<u8>,
    /// The end of each stretch whose bytes are alike.
    pub cuts: Vec<(usize, Content)>,
    pub budget: Budget,
    pub effort: Effort,
}

impl Payload {
    pub fn with(effort: Effort) -> Self {
        Self { effort, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.cuts.clear();
        self.budget = Budget::default();
    }

    pub fn byte(&mut self, byte: u8) {
        self.bytes.push(byte);
    }

    pub fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    pub fn count(&mut self, count: usize) {
        self.varint(count as u64);
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    pub fn name(&mut self, name: &str) -> Result<()> {
        within(name.len(), MAX_NAME_BYTES, "bytes in a name")?;
        self.blob(name.as_bytes());
        Ok(())
    }

    /// Appends bytes that are alike, apart from their neighbours if there are enough of them.
    pub fn run(&mut self, length: usize, content: Content, append: impl FnOnce(&mut Vec<u8>)) {
        const WORTH_A_TABLE: usize = 512;
        let start = self.bytes.len();
        append(&mut self.bytes);
        if length >= WORTH_A_TABLE {
            if start - self.cuts.last().map_or(0, |cut| cut.0) >= WORTH_A_TABLE / 2 {
                self.cuts.push((start, Content::Mixed));
            }
            self.cuts.push((self.bytes.len(), content));
        }
    }

    /// Writes a section behind its length, so that a reader can pass over it or over its end.
    pub fn section(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.bytes.len();
        self.bytes.extend([0; 4]);
        write(self)?;
        let length = within(self.bytes.len() - start - 4, MAX_BLOCK_BYTES, "bytes in one block")?;
        self.bytes[start..start + 4].copy_from_slice(&(length as u32).to_le_bytes());
        Ok(())
    }

    pub fn record<T: Serialize>(&mut self, record: &T) -> Result<()> {
        let bytes = bincode::serde::encode_to_vec(record, bincode::config::standard());
        let bytes = bytes.map_err(|_| FormatError::Malformed("a record cannot be encoded"))?;
        within(bytes.len(), MAX_RECORD_BYTES, "bytes in a header, tag or crash record")?;
        self.blob(&bytes);
        Ok(())
    }
}

/// The unread rest of a payload.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).ok_or(FormatError::Malformed("it ends in the middle of a value"))
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("the length was just checked"))
    }

    pub fn byte(&mut self) -> Result<u8> {
        Ok(self.array::<1>()?[0])
    }

    pub fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(FormatError::Malformed("a number is too long"))
    }

    pub fn count(&mut self, limit: usize, what: &'static str) -> Result<usize> {
        within(self.varint()?.try_into().unwrap_or(usize::MAX), limit, what)
    }

    pub fn blob(&mut self) -> Result<&'a [u8]> {
        let length = self.count(MAX_BLOCK_BYTES, "bytes in one block")?;
        self.take(length)
    }

    pub fn name(&mut self) -> Result<&'a str> {
        let length = self.count(MAX_NAME_BYTES, "bytes in a name")?;
        std::str::from_utf8(self.take(length)?).map_err(|_| FormatError::Malformed("a name is not UTF-8"))
    }

    pub fn section(&mut self) -> Result<Reader<'a>> {
        let length = u32::from_le_bytes(self.array()?);
        self.take(length as usize).map(Reader)
    }

    /// Fields that a later version appended are passed over.
    pub fn record<T: DeserializeOwned>(&mut self) -> Result<T> {
        let bytes = self.blob()?;
        ensure(bytes.len() <= MAX_RECORD_BYTES, "a header, tag or crash record is larger than 1 MiB")?;
        let config = bincode::config::standard().with_limit::<{ 8 * MAX_RECORD_BYTES }>();
        let decoded = bincode::serde::decode_from_slice(bytes, config);
        decoded.map(|(record, _)| record).map_err(|_| FormatError::Malformed("a record cannot be decoded"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_varint_comes_back_at_each_change_of_its_length() {
        for number in (0..64).flat_map(|bits| [(1u64 << bits) - 1, 1 << bits]).chain([u64::MAX]) {
            let mut out = Payload::default();
            out.varint(number);
            assert_eq!(Reader(&out.bytes).varint().unwrap(), number);
            assert!(Reader(&out.bytes[..out.bytes.len() - 1]).varint().is_err());
        }
    }

    #[test]
    fn an_endless_varint_and_a_count_past_its_limit_are_refused() {
        assert!(Reader(&[0xff; 11]).varint().is_err());
        assert!(matches!(Reader(&[5]).count(4, "things"), Err(FormatError::PastLimit { limit: 4, .. })));
    }
}
