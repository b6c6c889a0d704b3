//! The block with hash 2 of each part that has a hash table in it, whose hash 1 is mere chance.

use std::collections::BTreeMap;

use super::{HASH_SUM_OF_LEAVES, check_hash_id, read_index, tick_count};
use crate::error::{FormatError, Result};
use crate::wire::{Budget, Reader};
use crate::{Block, BlockKind, Packer, Span, Unpacker, numbers};

const NOT_HASHED: u8 = 0;
const AS_BEFORE: u8 = 1;
const FOLLOWS: u8 = 2;

/// Hash 2 of some parts after some ticks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OrderFreeHashes {
    /// By the part's index in the header, each tick with its hash, in order.
    parts: BTreeMap<usize, Vec<(u64, u32)>>,
}

impl OrderFreeHashes {
    /// Adds a hash after a later tick than the part has so far.
    pub fn push(&mut self, part: usize, tick: u64, hash: u32) {
        self.parts.entry(part).or_default().push((tick, hash));
    }

    /// Drops the hashes of the parts that are not wanted.
    pub fn retain_parts(&mut self, is_wanted: impl Fn(usize) -> bool) {
        self.parts.retain(|&part, _| is_wanted(part));
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// A part's hash after a tick.
    pub fn get(&self, part: usize, tick: u64) -> Option<u32> {
        let hashes = self.parts.get(&part)?;
        hashes.binary_search_by_key(&tick, |&(tick, _)| tick).ok().map(|index| hashes[index].1)
    }
}

impl Packer {
    /// The order-free hashes of some ticks.
    pub fn pack_order_free(&mut self, span: Span, hashes: &OrderFreeHashes) -> Result<Block> {
        self.pack(BlockKind::ORDER_FREE, span, |out| {
            out.byte(HASH_SUM_OF_LEAVES);
            out.count(hashes.parts.len());
            for &part in hashes.parts.keys() {
                out.budget.charge_bytes(16 * tick_count(span)?)?;
                let mut fresh = Vec::new();
                let code = |tick| match hashes.get(part, tick) {
                    None => NOT_HASHED,
                    Some(hash) if fresh.last() == Some(&hash) => AS_BEFORE,
                    Some(hash) => {
                        fresh.push(hash);
                        FOLLOWS
                    }
                };
                let codes: Vec<u8> = span.range().map(code).collect();
                out.count(part);
                numbers::write(out, &codes, None)?;
                out.bytes.extend(fresh.iter().flat_map(|hash| hash.to_le_bytes()));
            }
            Ok(())
        })
    }
}

impl Unpacker {
    /// Reads a block of order-free hashes.
    pub fn order_free(&mut self, block: &Block) -> Result<OrderFreeHashes> {
        let payload = self.payload(block)?;
        let input = &mut Reader(&payload);
        let budget = &mut Budget::default();
        let span = block.frame.span;
        check_hash_id(input)?;
        let mut hashes = OrderFreeHashes::default();
        for _ in 0..read_index(input)? {
            budget.charge_bytes(16 * tick_count(span)?)?;
            let part = read_index(input)?;
            let codes: Vec<u8> = numbers::read(input, budget, tick_count(span)?, None)?;
            let mut last = None;
            for (tick, code) in span.range().zip(codes).filter(|&(_, code)| code != NOT_HASHED) {
                if code == FOLLOWS {
                    last = Some(u32::from_le_bytes(input.array()?));
                }
                hashes.push(part, tick, last.ok_or(FormatError::Malformed("a hash repeats nothing"))?);
            }
        }
        Ok(hashes)
    }
}
